"""Bytes to text, for every format that does not fix its own encoding."""

import re
from collections.abc import Iterator

from charset_normalizer import from_bytes

from stackroom.core.errors import UnreadableError

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def decode(data: bytes) -> str:
    match = from_bytes(data).best()
    if match is None:
        raise UnreadableError("The file is damaged, or is not text in any known encoding.")
    return str(match)


def split_lines(text: str) -> Iterator[str]:
    """Lines as an editor counts them, with their endings. `splitlines` also breaks elsewhere."""
    return (match[0] for match in _LINE.finditer(text))
