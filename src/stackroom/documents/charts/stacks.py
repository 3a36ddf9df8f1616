"""Finds bars: boxes of one thickness that stand side by side on the same line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from stackroom.documents.charts.axes import Turn, as_it_is
from stackroom.documents.charts.drawing import Colour, Shape, middle_x, on_end
from stackroom.documents.layout.shapes import Rect, bounds

_THINNEST = 2.4  # Points. Anything thinner is a rule.
_SHORTEST_CHART = 14
_WIDEST_GAP = 3.2  # Times the usual pitch, within one chart.


@dataclass(frozen=True, slots=True)
class Part:
    rect: Rect  # As turned.
    shape: Shape

    @property
    def colour(self) -> Colour:
        return self.shape.colour


Stack = list[Part]  # From the top. A plain bar is a stack of one.


@dataclass(frozen=True, slots=True, kw_only=True)
class Bars:
    """Seen so that they stand upright."""

    stacks: Sequence[Stack]  # From the left.
    base: float
    turn: Turn

    @property
    def parts(self) -> list[Part]:
        return [part for stack in self.stacks for part in stack]

    @property
    def plot(self) -> Rect:
        return bounds([part.rect for part in self.parts])

    @property
    def rect(self) -> Rect:
        """On the page."""
        return bounds([part.shape.rect for part in self.parts])

    def are_shading(self, slack: float) -> bool:
        """A table is shaded cell by cell in one colour, but a stack's neighbouring parts differ."""
        return 2 * sum(
            any(
                a.colour == b.colour and abs(b.rect.top - a.rect.bottom) <= slack < a.rect.height
                for a, b in pairwise(stack)
            )
            for stack in self.stacks
        ) > len(self.stacks)

    @property
    def are_several(self) -> bool:
        """Enough for a chart that could not be read. Rules and cells stand on one line too."""
        return len({round(extent(stack).height / _THINNEST) for stack in self.stacks} - {0}) > 2


def extent(stack: Stack) -> Rect:
    return bounds([part.rect for part in stack])


def find_bars(shapes: Sequence[Shape], slack: float) -> list[Bars]:
    boxes = [shape for shape in shapes if shape.is_box]
    found = [
        Bars(stacks=row, base=base, turn=turn)
        for turn in (as_it_is, on_end)
        for alike in _of_one_thickness([Part(turn(box.rect), box) for box in boxes], slack)
        for base, standing in _on_one_line(_stacked(alike, slack), slack)
        for row in _side_by_side(standing)
        if _is_varied(row, slack)
    ]
    charts: list[Bars] = []
    taken: set[Shape] = set()
    for bars in sorted(found, key=lambda bars: (-len(bars.stacks), -bars.rect.area)):
        if taken.isdisjoint(own := {part.shape for part in bars.parts}):
            charts.append(bars)
            taken |= own
    return charts


def _of_one_thickness(parts: Sequence[Part], slack: float) -> list[list[Part]]:
    groups: list[list[Part]] = []
    for part in sorted(parts, key=lambda part: part.rect.width):
        if (width := part.rect.width) < _THINNEST:
            continue
        if not groups or width - groups[-1][-1].rect.width > slack + 0.02 * width:
            groups.append([])
        groups[-1].append(part)
    return [group for group in groups if len(group) > 1]


def _stacked(parts: Sequence[Part], slack: float) -> list[Stack]:
    columns: list[list[Part]] = []
    for part in sorted(parts, key=lambda part: middle_x(part.rect)):
        if not columns or middle_x(part.rect) - middle_x(columns[-1][0].rect) > 2 * slack:
            columns.append([])
        columns[-1].append(part)
    stacks: list[Stack] = []
    for column in columns:
        bottom = float("-inf")
        for part in sorted(column, key=lambda part: (part.rect.top, part.rect.bottom)):
            if part.rect.top - bottom > 3 * slack:
                stacks.append([])
            stacks[-1].append(part)
            bottom = max(bottom, part.rect.bottom)
    return stacks


def _on_one_line(stacks: list[Stack], slack: float) -> Iterator[tuple[float, list[Stack]]]:
    """The line that most stacks have an edge on, the lowest of equals; then the rest likewise."""
    while len(stacks) > 1:
        edges = sorted(
            (y, n)
            for n, stack in enumerate(stacks)
            for part in stack
            for y in (part.rect.top, part.rect.bottom)
        )
        best: list[tuple[float, int]] = []
        most = start = 0
        for end, (y, _) in enumerate(edges, 1):
            while y - edges[start][0] > 2.5 * slack:
                start += 1
            if (count := len({n for _, n in edges[start:end]})) >= most:
                most, best = count, edges[start:end]
        if most < 2:
            return
        standing = {n for _, n in best}
        yield median(y for y, _ in best), [stacks[n] for n in sorted(standing)]
        stacks = [stack for n, stack in enumerate(stacks) if n not in standing]


def _side_by_side(stacks: list[Stack]) -> list[list[Stack]]:
    """Charts that stand next to one another share a line."""
    pitches = [middle_x(b[0].rect) - middle_x(a[0].rect) for a, b in pairwise(stacks)]
    widest = _WIDEST_GAP * max(median(pitches), 1.3 * stacks[0][0].rect.width)
    cuts = [n for n, pitch in enumerate(pitches, 1) if pitch > widest]
    return [stacks[start:end] for start, end in pairwise([0, *cuts, len(stacks)])]


def _is_varied(stacks: Sequence[Stack], slack: float) -> bool:
    """A table's shading repeats the same few lengths."""
    lengths = {tuple(round(part.rect.height / slack / 2) for part in stack) for stack in stacks}
    is_long = max(extent(stack).height for stack in stacks) >= _SHORTEST_CHART
    return is_long and len(lengths) >= max(2, min(8, 0.4 * len(stacks)))
