"""Bytes to text, for every format that does not fix its own encoding."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import chardet
import webencodings

from stackroom.core.elements import Gap
from stackroom.core.errors import InputError, UnreadableError

# Windows's code pages that Python does not know as "cp" and their number.
_CODE_PAGES = {
    10000: "mac_roman",
    10006: "mac_greek",
    10007: "mac_cyrillic",
    10029: "mac_latin2",
    20127: "us-ascii",
    20866: "koi8-r",
    21866: "koi8-u",
    38598: "iso-8859-8",
    51932: "euc-jp",
    51949: "euc-kr",
    54936: "gb18030",
    65001: "utf-8",
    **dict.fromkeys((50220, 50221, 50222), "iso-2022-jp"),
    **{28590 + part: f"iso-8859-{part}" for part in range(1, 16)},
}
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def decode(data: bytes, label: str | None = None) -> str:
    """`label` is the character set that a mail or a web page declares."""
    if (declared := webencodings.lookup(label or "")) and declared.name != "replacement":
        return webencodings.decode(data, declared)[0]
    with suppress(LookupError, ValueError):  # Mail also declares sets that the web has dropped.
        return data.decode(label or "", "replace")
    return decode_undeclared(data)[0]


def decode_undeclared(data: bytes) -> tuple[str, list[Gap]]:
    """The text, and a report where its encoding is little more than a guess."""
    found = chardet.detect(data, max_bytes=len(data) + 1)
    try:
        text = data.decode(found["encoding"] or "utf-8")
    except UnicodeError as error:
        raise UnreadableError(f"The text is damaged ({error}). Save it as UTF-8.") from error
    # Only one-byte encodings pass for each other, and English never gives much confidence.
    is_unusual = len(text) == len(data) and text != data.decode("cp1252", "replace")
    if not is_unusual or found["confidence"] >= chardet.MINIMUM_THRESHOLD:
        return text, []
    reason = (
        f"Its encoding was taken for {found['encoding']} on little evidence, so accents and signs "
        "such as £ may be wrong. Save it as UTF-8."
    )
    return text, [Gap(reason=reason)]


def code_page(number: int) -> str:
    """The codec for a code page, which is how RTF and Outlook declare a character set."""
    name = _CODE_PAGES.get(number, f"cp{number}")
    try:
        codecs.lookup(name)
    except LookupError:
        raise UnreadableError(f"Its code page, {number}, is not known. Save it again.") from None
    return name


def read_text(path: Path) -> str:
    """A file that a command is given to follow, such as a list of passwords."""
    try:
        return decode(path.read_bytes())
    except (OSError, UnreadableError) as error:
        raise InputError(f"Cannot read {path}: {error}") from error


def split_lines(text: str) -> Iterator[str]:
    """Lines as an editor counts them, with their endings. `splitlines` also breaks elsewhere."""
    return (match[0] for match in _LINE.finditer(text))
