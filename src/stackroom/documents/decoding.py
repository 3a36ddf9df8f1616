"""Bytes to text, for every format that does not fix its own encoding."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import chardet

from stackroom.core.errors import InputError, UnreadableError

# With other one-byte code pages among them, a short Western text's "£" is often read as "Ł".
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp932", "euc-jp", "gb18030", "big5hkscs", "cp949"),
)
# Programs name the older character set and write the newer.
_SUPERSETS = {
    "gb2312": "gb18030",
    "shift_jis": "cp932",
    "ks_c_5601-1987": "cp949",
    "iso-8859-1": "cp1252",
}
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def decode(data: bytes) -> str:
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    try:
        return data.decode(found["encoding"] or "utf-8")
    except UnicodeError as error:
        raise UnreadableError(f"The text is damaged ({error}). Save it as UTF-8.") from error


def read_text(path: Path) -> str:
    """A file that a command is given to follow, such as a list of passwords."""
    try:
        return decode(path.read_bytes())
    except (OSError, UnreadableError) as error:
        raise InputError(f"Cannot read {path}: {error}") from error


def decode_as(data: bytes, charset: str | None) -> str:
    """For mail and web pages, which name their own encoding."""
    with suppress(LookupError, UnicodeError):
        return data.decode(_SUPERSETS.get(charset or "", charset or ""))
    return decode(data)


def split_lines(text: str) -> Iterator[str]:
    """Lines as an editor counts them, with their endings. `splitlines` also breaks elsewhere."""
    return (match[0] for match in _LINE.finditer(text))
