"""Mail messages. Attachments, forwarded messages among them, become members."""

import datetime
import mimetypes
import re
from base64 import b64decode
from collections.abc import Iterator
from email import message_from_bytes
from email.errors import CloseBoundaryNotFoundDefect, HeaderParseError, InvalidBase64LengthDefect
from email.header import decode_header
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from email.message import EmailMessage, Message
from email.policy import default
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any, cast

from stackroom.core.elements import Description, Element, Gap, Member, Part
from stackroom.core.errors import UnreadableError
from stackroom.documents.decoding import decode, split_lines
from stackroom.documents.failures import damaged, parsing
from stackroom.documents.flow import Flow
from stackroom.documents.readers.html import decode_page, html_blocks
from stackroom.documents.readers.rtf import rtf_blocks
from stackroom.documents.readers.text import text_elements
from stackroom.documents.source import ReadOptions
from stackroom.text.dates import find_date

_KIND = "a mail message"
_HEADERS = ("From", "To", "Cc", "Bcc", "Date", "Subject")
_ENCODING = "Content-Transfer-Encoding"
_BODY_TYPES = ("text/plain", "text/html", "text/rtf")
_ENCODED_WORD = r"=\?[^?\s]+\?[bBqQ]\?[^?]*\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?:\s*{_ENCODED_WORD})*")
_SEALED_TYPES = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")

# Headers are kept as written: the strict parsers rewrite or drop what is malformed.
_registry = HeaderRegistry()
for _header in (*_HEADERS, "Sender", "Reply-To", "Message-ID"):
    _registry.map_to_type(_header, cast("Any", UnstructuredHeader))
MAIL_POLICY = default.clone(header_factory=_registry, refold_source="none")


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    data = path.read_bytes()
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):  # Saved again by an editor, as UTF-16.
        data = decode(data).encode()
    if b"\n" not in data:  # Classic Mac OS.
        data = data.replace(b"\r", b"\n")
    with parsing(_KIND):
        message = message_from_bytes(data.lstrip(b"\xef\xbb\xbf \t\r\n"), policy=MAIL_POLICY)
        if not message.keys():
            raise damaged(_KIND, "it has no headers")
        yield from message_parts(message, options)


def message_parts(message: EmailMessage, options: ReadOptions) -> Iterator[Part]:
    headers = {name: _header_text(message, name) for name in _HEADERS}
    date = _date(headers["Date"])
    yield Description(title=headers["Subject"], date=date, date_from="header" if date else None)
    for name, value in headers.items():
        if value:
            yield Element(kind="text", text=f"{name}: {value}", anchors=((0, f"{name} header"),))
    yield from _contents(message, Flow(options))


def _header_text(message: EmailMessage, name: str) -> str:
    values = [raw for key, raw in message.raw_items() if key.lower() == name.lower()]
    return " ".join(", ".join(_decoded(value, message) for value in values).split())


def _decoded(header: str, message: EmailMessage) -> str:
    """The standard library knows fewer names of character sets than mail programs write."""
    if re.search("[\udc80-\udcff]", header):  # Old mail has 8-bit headers, in its body's set.
        labels = filter(None, message.get_charsets())
        header = decode(header.encode(errors="surrogateescape"), next(labels, None))

    def words(match: re.Match[str]) -> str:
        try:
            pieces = decode_header(match[0])
        except HeaderParseError:
            return match[0]
        return "".join(decode(data, label) if label else match[0] for data, label in pieces)

    return _ENCODED_WORDS.sub(words, header)


def _file_name(part: EmailMessage) -> str:
    """Taken from the headers as written, before the standard library decodes them."""
    written = Message()
    for key, raw in part.raw_items():
        written[key] = "".join(_decoded(raw, part).splitlines())
    name = written.get_param("filename", header="Content-Disposition") or written.get_param("name")
    if isinstance(name, tuple):  # RFC 2231.
        return decode(name[2].encode("raw-unicode-escape"), name[0])
    return (name or "").strip()


def _date(text: str) -> datetime.date | None:
    try:
        return parsedate_to_datetime(text).date()
    except (ValueError, OverflowError):
        return find_date(text)


def _contents(part: EmailMessage, flow: Flow) -> Iterator[Part]:
    kind = part.get_content_type()
    if kind in _SEALED_TYPES:
        yield Gap(reason="The message is sealed with S/MIME or PGP, so its text was not read.")
    elif kind == "multipart/alternative" and part.is_multipart():
        yield from _best_alternative(part, flow)
    elif kind.startswith("multipart/") and part.is_multipart():
        for child in part.iter_parts():
            yield from _contents(cast("EmailMessage", child), flow)
    elif kind.startswith("multipart/") or (
        kind in _BODY_TYPES and not part.is_attachment() and not part.get_filename()
    ):
        yield from _body(part, flow)
    else:
        yield _attachment(part)
    if _has_defect(part, CloseBoundaryNotFoundDefect):
        yield Gap(reason="The message is cut short.")


def _best_alternative(part: EmailMessage, flow: Flow) -> Iterator[Part]:
    """The text of the richest version that has any, and the attachments of all."""
    has_text = False
    for version in reversed(list(part.iter_parts())):
        found = list(_contents(cast("EmailMessage", version), flow))
        yield from (item for item in found if isinstance(item, Member) or not has_text)
        has_text |= any(isinstance(item, Element) and item.kind != "figure" for item in found)


def _has_defect(part: EmailMessage, kind: type[Exception]) -> bool:
    return any(isinstance(defect, kind) for defect in part.defects)


def _payload(part: EmailMessage) -> bytes:
    if encoding := part[_ENCODING]:  # With a stray space after it, it would go undecoded.
        part.replace_header(_ENCODING, encoding.strip())
    return cast("bytes | None", part.get_payload(decode=True)) or b""


def _body(part: EmailMessage, flow: Flow) -> Iterator[Part]:
    data, subtype = _payload(part), part.get_content_subtype()
    try:
        if subtype not in ("html", "rtf"):
            text = decode(data, part.get_content_charset())
            if str(part.get_param("format")).lower() == "flowed":
                text = _unflowed(text, str(part.get_param("delsp")).lower() == "yes")
            yield from text_elements(text)
            return
        blocks = (
            rtf_blocks(data)
            if subtype == "rtf"
            else html_blocks(decode_page(data, part.get_content_charset()))
        )
        yield from flow.parts(block for block in blocks if not isinstance(block, Description))
    except UnreadableError as error:
        yield Gap(reason=f"The message's text was not read: {error}")


def _unflowed(text: str, deletes_space: bool) -> str:
    """Joins the lines that end in a space (RFC 3676). Empty ones keep the lines' numbers."""
    lines: list[str] = []
    start, depth = None, 0  # Of a paragraph that is still open.
    for raw in split_lines(text):
        line = raw.rstrip("\r\n")
        quoted = len(line) - len(line.lstrip(">"))
        words = line[quoted:].removeprefix(" ")
        is_soft = words.endswith(" ") and words != "-- "
        words = words[:-1] if is_soft and deletes_space else words
        if start is not None and quoted == depth and words != "-- ":
            lines[start] += words
            lines.append("")
        else:
            start, depth = len(lines), quoted
            lines.append(f"{'>' * quoted} {words}")
        start = start if is_soft else None
    return "\n".join(lines)


def _attachment(part: EmailMessage) -> Member:
    kind = part.get_content_type()
    name = _file_name(part) or f"attachment{mimetypes.guess_extension(kind) or ''}"
    name = re.split(r"[/\\]", name)[-1] or "attachment"
    if not part.is_multipart():
        data = _payload(part)
        if _has_defect(part, InvalidBase64LengthDefect):
            return Member(name=name, problem="The attachment is damaged or cut short.")
        return Member(name=name, data=data)
    data = b"".join(inner.as_bytes() for inner in cast("list[EmailMessage]", part.get_payload()))
    if part.get(_ENCODING, "").lower() == "base64":  # Against the standard.
        data = b64decode(data + b"==")
    return Member(name=name, data=data)
