"""Bytes to text, for every format that does not fix its own encoding."""

import re
from collections.abc import Iterator

from charset_normalizer import CharsetMatch, from_bytes

from stackroom.core.errors import UnreadableError

# Left to choose among all the encodings it knows, the library reads a fifth of short Western
# texts as Central European, and some UTF-8 as Cyrillic.
_UNICODE = ["ascii", "utf_8", "utf_16", "utf_32"]
_LEGACY = ["cp1252", "cp932"]
_UNMARKED_UTF16 = ["utf_16_le", "utf_16_be"]
_GARBLED = 0.8  # The library's measure of mess. Its own limit, 0.2, refuses a list of prices.
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def decode(data: bytes, declared: str | None = None) -> str:
    """`declared` is the encoding that the text names for itself, which may be wrong."""
    candidates = [*_UNICODE, *_LEGACY, declared or "ascii", *_UNMARKED_UTF16 * (b"\0" in data)]
    match = min(from_bytes(data, cp_isolation=candidates, threshold=10), key=_rank, default=None)
    if match is None or (match.chaos > _GARBLED and match.encoding not in _UNICODE):
        raise UnreadableError(
            "The text is damaged, or is not in UTF-8, UTF-16, Windows-1252 or Shift JIS. "
            "Save it as UTF-8."
        )
    return str(match)


def _rank(match: CharsetMatch) -> int:
    """Valid UTF-8 is no accident. Shift JIS with no two-byte character is: "£" is also a kana."""
    if match.encoding == "utf_8" and match.multi_byte_usage:
        return 0
    return 2 if match.encoding == "cp932" and not match.multi_byte_usage else 1


def split_lines(text: str) -> Iterator[str]:
    """Lines as an editor counts them, with their endings. `splitlines` also breaks elsewhere."""
    return (match[0] for match in _LINE.finditer(text))
