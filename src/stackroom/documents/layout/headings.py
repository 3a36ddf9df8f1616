"""Tells headings from prose, and keeps the path of those that are open."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from stackroom.documents.layout.blocks import Paragraph
from stackroom.documents.layout.lines import Run
from stackroom.documents.tables.cell_kinds import FIGURE_CAPTION, TABLE_CAPTION
from stackroom.documents.tables.first_rows import SCALE_NOTE

_LONGEST = 200  # Characters.
_DEEPEST = 5
_NUMBERING = re.compile(r"(?:\d\d?|[A-Z](?=\.\d))((?:\.\d\d?)*)\.?\s")


@dataclass(frozen=True, slots=True)
class _Heading:
    text: str
    size: float
    depth: int  # 2 for "3.1", 0 without a number.
    emphasis: int

    def outranks(self, other: "_Heading") -> bool:
        if self.depth and other.depth and self.depth != other.depth:
            return self.depth < other.depth
        if abs(self.size - other.size) > 0.06 * other.size:
            return self.size > other.size
        if self.depth and other.depth:
            return False
        return (self.emphasis, bool(self.depth)) > (other.emphasis, bool(other.depth))


class OpenHeadings:
    def __init__(self) -> None:
        self._open: list[_Heading] = []
        self._sizes: Counter[float] = Counter()
        self.path: tuple[str, ...] = ()

    def weigh(self, runs: Iterable[Run]) -> None:
        """Counts a page towards the size of body type; prose counts for most."""
        for run in runs:
            self._sizes[round(run.size * 2) / 2] += len(run.text) * (5 if run.is_long else 1)

    @property
    def body_size(self) -> float:
        return max(self._sizes, key=self._sizes.__getitem__, default=10)

    def is_heading(self, paragraph: Paragraph) -> bool:
        text = paragraph.text
        if len(text) > _LONGEST or len(paragraph.lines) > 4 or text[0].islower():
            return False
        if (
            2 * sum(map(str.isalpha, text)) < max(4, len(text.replace(" ", "")))
            or text[0] in "(•¢*"
        ):
            return False
        if TABLE_CAPTION.match(text) or FIGURE_CAPTION.match(text) or text[-1] in ",;":
            return False
        is_sentence = text[-1] == "." and len(text.split()) > 8
        size = paragraph.size / self.body_size
        if size > 1.15:
            return not is_sentence
        if is_sentence or size < 0.85 or (len(text) < 40 and SCALE_NOTE.match(text)):
            return False
        is_capitals = text.isupper() and len(paragraph.lines) == 1 and 5 < len(text) < 80
        return paragraph.bold or (is_capitals and not re.search(r"[:\d]\S*\s*\d|: ", text))

    def enter(self, paragraph: Paragraph, text: str) -> None:
        number = _NUMBERING.match(text)
        depth = number[1].count(".") + 1 if number else 0
        heading = _Heading(text, paragraph.size, depth, 2 * paragraph.bold + text.isupper())
        while self._open and not self._open[-1].outranks(heading):
            self._open.pop()
        self._open[_DEEPEST - 1 :] = []
        self._open.append(heading)
        self.path = tuple(heading.text for heading in self._open)
