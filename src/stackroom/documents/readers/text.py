"""Plain text."""

import re
from collections.abc import Iterator
from pathlib import Path

from stackroom.core.elements import Element, Part
from stackroom.documents.decoding import decode_undeclared, split_lines
from stackroom.documents.source import ReadOptions

# A bullet, a list number, a log's timestamp or a "Label: value" line starts afresh.
_FRESH_START = re.compile(r"[-*•–] |\(?\w{1,2}\) |\d{1,3}\. |\[?\d[\d/-]+[ T]\d\d:|[A-Z][\w-]*: ")
_QUOTE_MARKS = re.compile(r"^(?:>+(?: +|$))+")
_WRAP_WIDTHS = range(45, 133)  # Lines of these lengths may have been broken to fit.


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    text, doubts = decode_undeclared(path.read_bytes())
    yield from text_elements(text)
    yield from doubts


def text_elements(text: str) -> Iterator[Element]:
    previous, previous_depth = "", 0
    for number, raw in enumerate(split_lines(text), 1):
        whole = raw.strip().replace("\t", " ")
        line = _QUOTE_MARKS.sub("", whole)
        depth = whole.count(">") - line.count(">")
        if line:
            # A quoted paragraph keeps its marks where it starts, but not in mid-sentence.
            continues = depth == previous_depth and _is_wrapped(previous, line)
            yield Element(
                kind="text",
                text=line if continues else whole,
                anchors=((0, f"line {number}"),),
                continues=continues,
            )
        previous, previous_depth = line, depth


def _is_wrapped(previous: str, line: str) -> bool:
    if not previous or _FRESH_START.match(line):
        return False
    if line[0].islower():
        return True
    return len(previous) in _WRAP_WIDTHS and not re.match(r"[A-Z][\w-]*: ", previous)
