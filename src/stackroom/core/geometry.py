"""Where text lies on a page."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

_STEPS = 65_535  # Edges are stored as 16-bit fractions: 0.005 mm on an A4 page.
_EDGES = ("left", "top", "right", "bottom")
_RECORD = np.dtype(
    [("start", "<u4"), ("end", "<u4"), ("line", "<u4"), ("page", "<u2"), ("confidence", "u1")]
    + [(edge, "<u2") for edge in _EDGES]
)

Span = tuple[int, int]  # Characters of a text.


@dataclass(frozen=True, slots=True, kw_only=True)
class Box:
    """Fractions of the page as displayed, from its top-left corner."""

    page: int  # From 1 in file order, not the printed label.
    left: float
    top: float
    right: float
    bottom: float

    def __post_init__(self) -> None:
        if not (self.left <= self.right and self.top <= self.bottom):
            raise ValueError(f"box edges are out of order: {self}")


class Word(NamedTuple):
    """Characters that stand together on a page: a word, half of a hyphenated one, an ideograph."""

    start: int  # Offsets in the element's text.
    end: int
    line: int  # Neighbours with the same number share a box: one number a printed line or cell.
    page: int
    confidence: int  # Per cent, from OCR; 100 for typed text.
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True, slots=True)
class WordBoxes:
    """An element's words in text order, packed as they are stored."""

    packed: bytes = b""

    @classmethod
    def of(cls, words: Iterable[Word]) -> Self:
        table = np.array(list(words), dtype=np.float64).reshape(-1, len(Word._fields))
        records = np.empty(len(table), _RECORD)
        for name, column in zip(Word._fields, table.T, strict=True):
            records[name] = np.rint(column.clip(0, 1) * _STEPS) if name in _EDGES else column
        return cls(records.tobytes())

    def __bool__(self) -> bool:
        return bool(self.packed)

    def followed_by(self, other: Self, offset: int) -> Self:
        """Append the words of a text that now starts at `offset`."""
        moved = other._records().copy()
        moved["start"] += offset
        moved["end"] += offset
        moved["line"] += self._records()["line"].max(initial=0) + 1
        return type(self)(self.packed + moved.tobytes())

    def boxes(self, start: int, end: int) -> tuple[Box, ...]:
        """One box for each line or cell that the characters `start` to `end` touch."""
        found = []
        words = map(Word._make, self._within(start, end).tolist())
        for (page, _), group in groupby(words, key=lambda word: (word.page, word.line)):
            line = list(group)
            found.append(
                Box(
                    page=page,
                    left=round(min(word.left for word in line) / _STEPS, 4),
                    top=round(min(word.top for word in line) / _STEPS, 4),
                    right=round(max(word.right for word in line) / _STEPS, 4),
                    bottom=round(max(word.bottom for word in line) / _STEPS, 4),
                )
            )
        return tuple(found)

    def confidence(self, start: int, end: int) -> float | None:
        """The mean confidence of those characters' words, from 0 to 1."""
        words = self._within(start, end)
        return round(float(words["confidence"].mean()) / 100, 2) if len(words) else None

    def line_starts(self) -> list[int]:
        """The offsets at which a printed line begins, after the first."""
        words = self._records()
        return [int(start) for start in words["start"][1:][np.diff(words["line"]) != 0]]

    def page_breaks(self) -> list[int]:
        """Offsets at which the text moves on to another page."""
        records = self._records()
        turns = records["page"][1:] != records["page"][:-1]
        return [int(start) for start in records["start"][1:][turns]]

    def _records(self) -> NDArray[np.void]:
        return np.frombuffer(self.packed, _RECORD)

    def _within(self, start: int, end: int) -> NDArray[np.void]:
        records = self._records()
        return records[(records["end"] > start) & (records["start"] < end)]
