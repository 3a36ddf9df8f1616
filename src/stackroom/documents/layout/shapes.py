"""Rectangles, in points from a page's top-left corner, and the ways to look at a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Placed(Protocol):
    @property
    def left(self) -> float: ...
    @property
    def top(self) -> float: ...
    @property
    def right(self) -> float: ...
    @property
    def bottom(self) -> float: ...


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    def grown(self, margin: float) -> "Rect":
        return Rect(
            self.left - margin, self.top - margin, self.right + margin, self.bottom + margin
        )

    def holds(self, other: Placed) -> bool:
        """Whether the middle of `other` is inside."""
        return (
            self.left <= (other.left + other.right) / 2 <= self.right
            and self.top <= (other.top + other.bottom) / 2 <= self.bottom
        )

    def touches(self, other: Placed) -> bool:
        return overlap_x(self, other) >= 0 and overlap_y(self, other) >= 0


def bounds(items: Sequence[Placed]) -> Rect:
    return Rect(
        min([item.left for item in items]),
        min([item.top for item in items]),
        max([item.right for item in items]),
        max([item.bottom for item in items]),
    )


def overlap_x(one: Placed, other: Placed) -> float:
    """The width two things share; if negative, the gap between them."""
    return min(one.right, other.right) - max(one.left, other.left)


def overlap_y(one: Placed, other: Placed) -> float:
    return min(one.bottom, other.bottom) - max(one.top, other.top)


def clusters(rects: Sequence[Rect], reach: float) -> list[Rect]:
    """The bounds of each group of rectangles that lie within `reach` of one another."""
    groups = np.empty((0, 4))
    for rect in sorted(rects, key=lambda rect: -rect.area):
        while True:
            grown = rect.grown(reach)
            near = (groups[:, :2] <= grown[2:]).all(1) & (groups[:, 2:] >= grown[:2]).all(1)
            if not near.any():
                break
            rect = bounds([rect, *map(Rect._make, groups[near].tolist())])
            groups = groups[~near]
        groups = np.vstack((groups, rect))
    return list(map(Rect._make, groups.tolist()))


def transformed(rects: Array, matrix: Array) -> Array:
    """The bounds of each row's rectangle under an affine matrix that acts on rows (x, y, 1)."""
    x, y = rects[:, (0, 2, 0, 2)], rects[:, (1, 1, 3, 3)]
    xs = x * matrix[0, 0] + y * matrix[1, 0] + matrix[2, 0]
    ys = x * matrix[0, 1] + y * matrix[1, 1] + matrix[2, 1]
    return np.column_stack((xs.min(1), ys.min(1), xs.max(1), ys.max(1)))


def on_page(places: Array) -> NDArray[np.bool_]:
    """Which of these rectangles, in fractions of a page, show on it."""
    return np.asarray((places[:, :2] < 1).all(1) & (places[:, 2:] > 0).all(1))


def affine(a: float, b: float, c: float, d: float, e: float, f: float) -> Array:
    """A matrix from the six numbers that PDF writes it with."""
    return np.array([[a, b, 0], [c, d, 0], [e, f, 1]], dtype=np.float64)


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    """A view of a page, turned so that its text is upright. Layout is worked out in a frame."""

    width: float
    height: float
    to_page: Array  # To fractions of the page as displayed.

    @classmethod
    def displayed(cls, width: float, height: float) -> Self:
        return cls(width, height, affine(1 / width, 0, 0, 1 / height, 0, 0))

    def turned(self, degrees: float) -> Self:
        """The view after turning the page clockwise, just large enough to hold it."""
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        turn = affine(cos, sin, -sin, cos, 0, 0)
        left, top, right, bottom = transformed(np.array([[0, 0, self.width, self.height]]), turn)[0]
        turn[2, :2] = -left, -top
        return type(self)(
            float(right - left), float(bottom - top), np.linalg.inv(turn) @ self.to_page
        )

    def places(self, rects: Array) -> Array:
        """Where rectangles of this frame lie on the displayed page."""
        return transformed(rects, self.to_page).clip(0, 1)

    def place(self, rect: Rect) -> Rect:
        return Rect._make(self.places(np.array([rect]))[0].tolist())

    def rects(self, places: Array) -> Array:
        """Where parts of the displayed page lie in this frame."""
        return transformed(places, np.linalg.inv(self.to_page).astype(np.float64))
