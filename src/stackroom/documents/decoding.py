"""Bytes to text, for every format that does not fix its own encoding."""

import re
from collections.abc import Iterator

from charset_normalizer import from_bytes

from stackroom.core.errors import UnreadableError

# Left to choose among all the encodings it knows, the library reads a fifth of short Western
# texts as Central European, and some UTF-8 as Cyrillic.
_UNDECLARED = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp932"]
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def decode(data: bytes, declared: str | None = None) -> str:
    """`declared` is the encoding that the text names for itself, which may be wrong."""
    matches = from_bytes(data, cp_isolation=[*_UNDECLARED, declared or "ascii"])
    # "£" and "°" are also one-byte kana, but Japanese never comes without two-byte characters.
    match = next((m for m in matches if m.encoding != "cp932" or m.multi_byte_usage), None)
    if match is None:
        raise UnreadableError(
            "The text is damaged, or is not in UTF-8, UTF-16, Windows-1252 or Shift JIS. "
            "Save it as UTF-8."
        )
    return str(match)


def split_lines(text: str) -> Iterator[str]:
    """Lines as an editor counts them, with their endings. `splitlines` also breaks elsewhere."""
    return (match[0] for match in _LINE.finditer(text))
