"""Drawn lines: mended where they were drawn in pieces, and the grids that they form."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from stackroom.documents.layout.page_content import Artwork
from stackroom.documents.layout.shapes import Placed, Rect, clusters, overlap_x, overlap_y

_SLACK = 1.5  # Points by which lines that are meant to meet may miss.


@dataclass(frozen=True, slots=True)
class Ruling:
    across: Sequence[Rect]  # Of no thickness, from the top down.
    down: Sequence[Rect]
    shading: Sequence[Rect]

    @classmethod
    def of(cls, artwork: Artwork) -> Self:
        across = _mended(rule for rule in artwork.rules if rule.width > rule.height)
        down = _mended(_flipped(rule) for rule in artwork.rules if rule.width <= rule.height)
        return cls(across, [_flipped(rule) for rule in down], artwork.panels)

    def within(self, region: Rect) -> Self:
        near = region.grown(2 * _SLACK).touches
        return type(self)(*(list(filter(near, r)) for r in (self.across, self.down, self.shading)))

    def grids(self) -> list[Rect]:
        """Regions in which lines cross, to make at least two rows and two columns."""
        if not self.down:
            return []
        found = []
        for region in clusters([*self.across, *self.down], 2 * _SLACK):
            inner = region.grown(-4 * _SLACK)
            if any(map(inner.touches, self.across)) and any(map(inner.touches, self.down)):
                found.append(region)
        return found

    def between(self, above: Placed, below: Placed) -> bool:
        """Whether a line parts two pieces of text, rather than underlining a word or a sum."""
        top, bottom = (above.top + above.bottom) / 2, (below.top + below.bottom) / 2
        width = above.right - above.left
        return any(top < r.top < bottom and overlap_x(r, above) > 0.9 * width for r in self.across)

    def shaded_apart(self, above: Placed, below: Placed) -> bool:
        return any(p.holds(above) for p in self.shading) != any(
            p.holds(below) for p in self.shading
        )

    def walls(self, text: Placed) -> list[float]:
        """Where vertical lines cross the level of a piece of text."""
        half = (text.bottom - text.top) / 2
        return sorted(rule.left for rule in self.down if overlap_y(rule, text) > half)


def _mended(rules: Iterable[Rect]) -> list[Rect]:
    levels: list[list[Rect]] = []
    for rule in sorted(rules, key=lambda rule: rule.top + rule.bottom):
        y = (rule.top + rule.bottom) / 2
        if not levels or y - levels[-1][0].top > _SLACK:
            levels.append([])
        levels[-1].append(Rect(rule.left, y, rule.right, y))
    mended: list[Rect] = []
    for level in levels:
        y = level[0].top
        first, *rest = sorted(level)
        left, right = first.left, first.right
        for rule in rest:
            if rule.left > right + _SLACK:
                mended.append(Rect(left, y, right, y))
                left = rule.left
            right = max(right, rule.right)
        mended.append(Rect(left, y, right, y))
    return [rule for rule in mended if rule.width > 4]


def _flipped(rect: Rect) -> Rect:
    return Rect(rect.top, rect.left, rect.bottom, rect.right)
