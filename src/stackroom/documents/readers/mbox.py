"""Mailboxes: one member a message, read as the file streams by."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path

from stackroom.core.elements import Member, Part
from stackroom.documents.source import ReadOptions

# Not every program escapes "From " in a body, so a separator must also have a time of day
# and be followed by a header.
_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From \S+ .*\d:\d\d")
_HEADER = re.compile(rb"[!-9;-~]+:")
_ESCAPED = re.compile(rb">+From ")


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    # Latin-1 keeps every byte, and text mode knows every kind of line ending.
    with path.open(encoding="latin-1", newline="") as file:
        lines = (line.encode("latin-1") for line in file)
        for number, message in enumerate(_messages(lines), 1):
            yield Member(name=f"{number}.eml", data=message)


def _messages(lines: Iterable[bytes]) -> Iterator[bytes]:
    message = bytearray()
    for line, following in pairwise(chain(lines, [b""])):
        if _SEPARATOR.match(line) and _HEADER.match(following):
            if message.strip():
                yield bytes(message)
            message.clear()
        else:
            message += line[1:] if _ESCAPED.match(line) else line
    yield bytes(message)
