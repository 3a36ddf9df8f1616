"""Plain text."""

import re
from collections.abc import Iterator
from pathlib import Path

from stackroom.core.elements import Element, Part
from stackroom.documents.decoding import decode, split_lines
from stackroom.documents.source import ReadOptions

# A bullet, a list number, a log's timestamp or a "Label: value" line starts afresh.
_FRESH_START = re.compile(r"[-*•–] |\(?\w{1,2}\) |\d{1,3}\. |\[?\d[\d/-]+[ T]\d\d:|[A-Z][\w-]*: ")
_WRAP_WIDTHS = range(45, 133)  # Lines of these lengths may have been broken to fit.


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    return text_elements(decode(path.read_bytes()))


def text_elements(text: str) -> Iterator[Element]:
    previous = ""
    for number, raw in enumerate(split_lines(text), 1):
        line = raw.strip().replace("\t", " ")
        if line:
            yield Element(
                kind="text",
                text=line,
                anchors=((0, f"line {number}"),),
                continues=_is_wrapped(previous, line),
            )
        previous = line


def _is_wrapped(previous: str, line: str) -> bool:
    if not previous or _FRESH_START.match(line):
        return False
    if line[0].islower():
        return True
    return len(previous) in _WRAP_WIDTHS and not re.match(r"[A-Z][\w-]*: ", previous)
