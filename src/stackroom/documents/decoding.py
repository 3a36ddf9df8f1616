"""Bytes to text, for every format that does not fix its own encoding."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

import chardet
import webencodings

from stackroom.core.errors import InputError, UnreadableError

# Windows's code pages that Python does not know as "cp" and their number.
_CODE_PAGES = {
    10000: "mac_roman",
    10006: "mac_greek",
    10007: "mac_cyrillic",
    10029: "mac_latin2",
    20127: "ascii",
    20866: "koi8_r",
    21866: "koi8_u",
    38598: "iso8859_8",
    51932: "euc_jp",
    51949: "euc_kr",
    54936: "gb18030",
    **dict.fromkeys((50220, 50221, 50222), "iso2022_jp_ext"),
    **{28590 + part: f"iso8859_{part}" for part in range(1, 16)},
}
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def decode(data: bytes, label: str | None = None) -> str:
    """`label` is the character set that a mail or a web page declares."""
    if declared := webencodings.lookup(label or ""):
        return webencodings.decode(data, declared)[0]
    found = chardet.detect(data, max_bytes=len(data) + 1)
    try:
        return data.decode(found["encoding"] or "utf-8")
    except UnicodeError as error:
        raise UnreadableError(f"The text is damaged ({error}). Save it as UTF-8.") from error


def code_page(number: int) -> str:
    """The codec for a code page, which is how RTF and Outlook declare a character set."""
    try:
        return codecs.lookup(_CODE_PAGES.get(number, f"cp{number}")).name
    except LookupError:
        raise UnreadableError(f"Its code page, {number}, is not known. Save it again.") from None


def read_text(path: Path) -> str:
    """A file that a command is given to follow, such as a list of passwords."""
    try:
        return decode(path.read_bytes())
    except (OSError, UnreadableError) as error:
        raise InputError(f"Cannot read {path}: {error}") from error


def split_lines(text: str) -> Iterator[str]:
    """Lines as an editor counts them, with their endings. `splitlines` also breaks elsewhere."""
    return (match[0] for match in _LINE.finditer(text))
