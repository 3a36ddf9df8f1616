"""Outlook's MSG files ([MS-OXMSG]), rebuilt as ordinary mail and read as such."""

import datetime
import hashlib
import struct
from collections.abc import Iterator
from email.message import EmailMessage
from email.parser import HeaderParser
from email.utils import format_datetime
from enum import IntEnum
from pathlib import Path

import olefile
from compressed_rtf import decompress

from stackroom.core.elements import Gap, Part
from stackroom.documents.decoding import code_page
from stackroom.documents.failures import damaged, parsing
from stackroom.documents.readers.mail import MAIL_POLICY, message_parts
from stackroom.documents.source import ReadOptions

_KIND = "an Outlook message"
_PROPERTIES = "__properties_version1.0"
_EMBEDDED_MESSAGE = "__substg1.0_3701000D"
_FILE_TIME_EPOCH = datetime.datetime(1601, 1, 1, tzinfo=datetime.UTC)
_UTF_16 = 1200  # Its strings are wide, so it has no code page for narrow ones.
_RECIPIENT_HEADERS = {1: "To", 2: "Cc", 3: "Bcc"}


class _Tag(IntEnum):
    SUBJECT = 0x0037
    SENT = 0x0039
    TRANSPORT_HEADERS = 0x007D
    RECIPIENT_TYPE = 0x0C15
    SENDER_NAME = 0x0C1A
    SENDER_ADDRESS = 0x0C1F
    DELIVERED = 0x0E06
    BODY = 0x1000
    RTF_BODY = 0x1009
    HTML_BODY = 0x1013
    NAME = 0x3001
    ADDRESS = 0x3003
    ATTACHMENT_DATA = 0x3701
    SHORT_FILE_NAME = 0x3704
    FILE_NAME = 0x3707
    SMTP_ADDRESS = 0x39FE
    HTML_CODE_PAGE = 0x3FDE
    CODE_PAGE = 0x3FFD
    SENDER_SMTP_ADDRESS = 0x5D01


class _Item:
    """The properties of a message, a recipient or an attachment."""

    def __init__(
        self, file: "olefile.OleFileIO[str]", folder: str, charset: str = "cp1252"
    ) -> None:
        self._file = file
        self._folder = folder
        table = self._stream(_PROPERTIES)
        # After a header whose length varies, each property takes 16 bytes.
        rows = struct.iter_unpack("<2xH4xQ", table[len(table) % 16 if folder else 32 :])
        self.numbers: dict[int, int] = dict(rows)
        self._charset = self.charset(_Tag.CODE_PAGE) or charset

    def data(self, tag: _Tag) -> bytes:
        return self._stream(f"__substg1.0_{tag:04X}0102")

    def text(self, *tags: _Tag) -> str:
        """The first of these properties that is set."""
        for tag in tags:
            wide, narrow = (self._stream(f"__substg1.0_{tag:04X}001{kind}") for kind in "FE")
            if text := wide.decode("utf-16-le", "replace") or narrow.decode(
                self._charset, "replace"
            ):
                return text.rstrip("\0")
        return ""

    def charset(self, tag: _Tag) -> str | None:
        page = self.numbers.get(tag, 0) & 0xFFFFFFFF
        return code_page(page) if page not in (0, _UTF_16) else None

    def children(self, prefix: str) -> list["_Item"]:
        folders = ("/".join(path) for path in self._file.listdir(streams=False, storages=True))
        return [
            _Item(self._file, f"{folder}/", self._charset)
            for folder in sorted(folders)
            if folder.startswith(self._folder + prefix) and "/" not in folder[len(self._folder) :]
        ]

    def _stream(self, name: str) -> bytes:
        path = self._folder + name
        return self._file.openstream(path).read() if self._file.exists(path) else b""


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    with parsing(_KIND), olefile.OleFileIO(str(path)) as file:
        if not file.exists(_PROPERTIES):
            raise damaged(_KIND, "it has no properties")
        gaps: list[Gap] = []
        yield from message_parts(_message(_Item(file, ""), gaps), options)
        yield from gaps


def _message(item: _Item, gaps: list[Gap]) -> EmailMessage:
    message = EmailMessage(MAIL_POLICY)
    for name, value in _headers(item).items():
        if value:
            message[name] = " ".join(value.split())
    _set_body(message, item)
    for attachment in item.children("__attach_"):
        name = attachment.text(_Tag.FILE_NAME, _Tag.SHORT_FILE_NAME, _Tag.NAME) or "attachment"
        name = " ".join(name.split())
        inner = attachment.children(_EMBEDDED_MESSAGE)
        if data := attachment.data(_Tag.ATTACHMENT_DATA):
            message.add_attachment(data, "application", "octet-stream", filename=name)
        elif inner and inner[0].numbers:
            message.add_attachment(_message(inner[0], gaps), filename=f"{name}.eml")
        else:
            gaps.append(Gap(reason=f"The attachment {name} is empty, a link or an OLE object."))
    if message.is_multipart():  # A random boundary would give the same message different bytes.
        message.set_boundary(
            f"=_{hashlib.sha256(b''.join(map(bytes, message.iter_parts()))).hexdigest()}"
        )
    return message


def _headers(item: _Item) -> dict[str, str]:
    address = item.text(_Tag.SENDER_SMTP_ADDRESS, _Tag.SENDER_ADDRESS)
    headers = {"From": _person(item.text(_Tag.SENDER_NAME), address)}
    for recipient in item.children("__recip_"):
        name = _RECIPIENT_HEADERS.get(recipient.numbers.get(_Tag.RECIPIENT_TYPE, 1) & 3, "To")
        person = _person(recipient.text(_Tag.NAME), recipient.text(_Tag.SMTP_ADDRESS, _Tag.ADDRESS))
        headers[name] = f"{headers[name]}, {person}" if name in headers else person
    if ticks := item.numbers.get(_Tag.SENT) or item.numbers.get(_Tag.DELIVERED):
        sent = _FILE_TIME_EPOCH + datetime.timedelta(seconds=ticks // 10**7)
        headers["Date"] = format_datetime(sent)
    # The headers as they were received give the date in the sender's own time zone.
    received = HeaderParser().parsestr(item.text(_Tag.TRANSPORT_HEADERS))
    headers["Date"] = received["Date"] or headers.get("Date", "")
    for name in ("From", "To", "Cc"):
        headers[name] = headers.get(name) or received[name] or ""
    return headers | {"Subject": item.text(_Tag.SUBJECT)}


def _person(name: str, address: str) -> str:
    """Exchange's internal addresses, which have no "@", mean nothing to a reader."""
    if "@" not in address or name == address:
        return name or address
    return f"{name} <{address}>".strip()


def _set_body(message: EmailMessage, item: _Item) -> None:
    if html := item.data(_Tag.HTML_BODY):
        message.set_content(html, "text", "html")
        message.set_param("charset", item.charset(_Tag.HTML_CODE_PAGE) or "utf-8")
    elif page := item.text(_Tag.HTML_BODY):
        message.set_content(page, "html")
    elif (text := item.text(_Tag.BODY)).strip() or not item.data(_Tag.RTF_BODY):
        message.set_content(text)
    else:
        message.set_content(decompress(item.data(_Tag.RTF_BODY)), "text", "rtf")
