"""What a chart is read from, whether a PDF drew it or it was traced in a picture."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from stackroom.documents.layout.shapes import Array, Placed, Rect, overlap_x, overlap_y

Colour = tuple[int, ...]  # Red, green and blue, to 255.

WHITE: Colour = (255, 255, 255)
SAME_COLOUR = 14  # In any one channel.


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Label:
    """Words that stand together on one line."""

    text: str
    rect: Rect
    size: float
    colour: Colour = (0, 0, 0)
    bold: bool = False
    is_turned: bool = False
    confidence: int = 100  # As in Token.


@dataclass(frozen=True, eq=False)
class Shape:
    points: Array  # Its outline, or the course of a stroke.
    colour: Colour
    filled: bool

    @classmethod
    def box(cls, rect: Rect, colour: Colour) -> Self:
        left, top, right, bottom = rect
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
        return cls(np.array(corners), colour, True)

    @cached_property
    def rect(self) -> Rect:
        return Rect(*self.points.min(0).tolist(), *self.points.max(0).tolist())

    @cached_property
    def area(self) -> float:
        x, y = self.points.T
        return abs(float(x[:-1] @ y[1:] - y[:-1] @ x[1:] + x[-1] * y[0] - y[-1] * x[0])) / 2

    @property
    def is_box(self) -> bool:
        """Its corners may be rounded."""
        return self.filled and self.area >= 0.9 * self.rect.area


@dataclass(frozen=True, slots=True, kw_only=True)
class Drawing:
    shapes: Sequence[Shape]
    labels: Sequence[Label]
    slack: float  # How far an edge may be from where it was meant to be, in points.
    is_traced: bool = False  # From pixels, so a line's points are not its data points.


def on_end(rect: Rect) -> Rect:
    """Turned so that bars which run to the right stand upright."""
    return Rect(rect.top, -rect.right, rect.bottom, -rect.left)


def middle_x(rect: Placed) -> float:
    return (rect.left + rect.right) / 2


def middle_y(rect: Placed) -> float:
    return (rect.top + rect.bottom) / 2


def distance(one: Placed, other: Placed) -> float:
    return float(np.hypot(min(0, overlap_x(one, other)), min(0, overlap_y(one, other))))


def difference(one: Colour, other: Colour) -> int:
    return max(abs(a - b) for a, b in zip(one, other, strict=True))


def unified(colours: Iterable[Colour]) -> dict[Colour, Colour]:
    """Each colour, with the first that looks the same."""
    found: dict[Colour, Colour] = {}
    for colour in colours:
        alike = (first for first in found.values() if difference(first, colour) <= SAME_COLOUR)
        found[colour] = next(alike, colour)
    return found
