"""Reads pie and ring charts. A slice's share is its part of their area."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stackroom.documents.charts.chart import Cell, Chart, Point, printed_cells, tabulated
from stackroom.documents.charts.drawing import Drawing, Label, Shape, distance, middle_x, middle_y
from stackroom.documents.charts.labels import Printed, block_of, is_amount, number_of, printed_in
from stackroom.documents.charts.legends import find_names, shades_of
from stackroom.documents.charts.values import Mark, Scale, match_labels, unexplained
from stackroom.documents.layout.shapes import Array, Rect, bounds, overlap_x, overlap_y
from stackroom.text.numbers import ABOUT

_LEAST_RADIUS = 20  # Points.
_SAMPLES = 90
_MOST_SEEDS = 24
_LABEL_REACH = 2.2  # Radii. A leader may take a label far out,
_NAME_REACH = 1.5  # but a name with no number must be close.
_WIDEST_LABEL = 4.0  # Radii. A wider one is a line of the prose around the chart.
_NEARER = 0.6  # A label so much nearer to another chart is that one's.
_SIDES = 1, -1  # Over, and under.
_ASIDE = math.radians(25)  # Past its slice's edge.
_SHARE_ERROR = 0.004, 0.012  # Drawn, and traced.


@dataclass(frozen=True, slots=True)
class Pie:
    slices: Sequence[Shape]
    centre: Array
    radius: float

    @property
    def rect(self) -> Rect:
        return bounds([shape.rect for shape in self.slices])

    def share(self, shape: Shape) -> float:
        return shape.area / sum(each.area for each in self.slices)

    def bearing(self, shape: Shape) -> float:
        """Of its middle."""
        x, y = (_sampled(shape) - self.centre).T
        on_rim = np.hypot(x, y) > 0.9 * np.hypot(x, y).max()
        return math.atan2(y[on_rim].mean(), x[on_rim].mean())

    def place(self, rect: Rect, shape: Shape) -> tuple[float, float]:
        """How far out a label is, in radii, and its angle from the middle of a slice."""
        nearest = np.clip(self.centre, rect[:2], rect[2:]) - self.centre
        middle = np.array([middle_x(rect), middle_y(rect)]) - self.centre
        out = float(np.hypot(*nearest)) / self.radius
        # A label outside is set against the rim by its near end.
        x, y = (nearest[0], middle[1]) if out > 0.95 else middle
        return out, abs(math.remainder(math.atan2(y, x) - self.bearing(shape), math.tau))


def find_pies(shapes: Sequence[Shape]) -> list[Pie]:
    free = [shape for shape in shapes if shape.filled and shape.area and not shape.is_box]
    pies = []
    for seed in sorted(free, key=lambda shape: -shape.area)[:_MOST_SEEDS]:
        if seed not in free or max(seed.rect.width, seed.rect.height) < _LEAST_RADIUS:
            continue
        centre, radius = _circle_of(seed)
        disc = Rect(*centre, *centre).grown(1.25 * radius)
        slices = [s for s in free if disc.holds(s.rect) and _is_slice(s, centre, radius)]
        if radius >= _LEAST_RADIUS and len(slices) > 1 and _go_round(slices, centre, radius):
            pies.append(Pie(slices, centre, radius))
            free = [shape for shape in free if shape not in slices]
    return pies


def read_pie(pie: Pie, drawing: Drawing, others: Sequence[Rect]) -> Chart | None:
    free = [
        label
        for label in drawing.labels
        if pie.rect.grown((_LABEL_REACH - 1) * pie.radius).touches(label.rect)
        and label.rect.width < _WIDEST_LABEL * pie.radius
        and not any(
            distance(label.rect, other) <= _NEARER * distance(label.rect, pie.rect)
            for other in others
        )
    ]
    numbers = [printed for label in free for printed in printed_in(label)]
    marks = {
        Mark(
            rect=shape.rect, height=pie.share(shape), near=_numbers_for(shape, pie, numbers)
        ): shape
        for shape in pie.slices
    }
    error = _SHARE_ERROR[drawing.is_traced]
    matched = max(
        match_labels(list(marks), error, Scale(100), 0),
        match_labels(list(marks), error, None, 0),
        key=len,
    )
    shares = [mark.height for mark in marks]
    if not matched and max(shares) - min(shares) < 0.03:
        return None  # A diagram of a cycle.
    cells = printed_cells(matched)
    used = {printed.label for printed in matched.values()}
    belied = unexplained(list(marks), matched)
    # A share is no measure of the amounts that the other labels give.
    if all(printed.number.unit == "%" for printed in matched.values()):
        for mark in marks.keys() - cells.keys():
            if mark not in belied or belied[mark].confidence < 100:
                cells[mark] = Cell(f"{ABOUT}{100 * mark.height:.0f}%", mark.rect)

    colours = [shape.colour for shape in pie.slices]
    spare = [label for label in drawing.labels if label not in used]
    legend = find_names(shades_of(colours), pie.rect, drawing, spare)
    used.update(label for own in legend.values() for label in own)
    words = [label for label in free if label not in used and _may_be_a_name(label)]
    # In a crowd of labels, a number has a name on each side. The other slices tell which is its.
    side = max(
        _SIDES, key=lambda side: sum(bool(_stacked(p, words, side)) for p in matched.values())
    )
    points: list[Point] = []
    for mark, shape in marks.items():
        printed = matched.get(mark)
        own = legend.get(shape.colour) if colours.count(shape.colour) == 1 else None
        if not own and printed and printed.words:
            name: Cell | None = Cell.of([printed.label], printed.words)
        else:
            own = own or _name_on(printed, words, side) or _name_at_rim(shape, pie, words)
            used.update(own)
            name = Cell.of(own) if own else None
        if mark in cells:
            points.append((name, "Share" if "%" in cells[mark].text else "Value", cells[mark]))
    if not matched and sum(bool(name) for name, _, _ in points) < len(marks):
        return Chart(rect=pie.rect) if len(belied) > 1 else None
    return tabulated(pie.rect, points, used, "", is_whole=len(cells) == len(marks))


def _may_be_a_name(label: Label) -> bool:
    """Not an amount, nor what OCR made of one."""
    is_garbled = label.confidence < 100 and not any(map(str.isalpha, label.text))
    return not is_amount(label) and (not is_garbled or bool(number_of(label)))


def _numbers_for(shape: Shape, pie: Pie, numbers: Sequence[Printed]) -> list[Printed]:
    places = {printed: pie.place(printed.label.rect, shape) for printed in numbers}
    widest = math.pi * pie.share(shape)
    near = [p for p, (out, angle) in places.items() if angle < widest + _ASIDE * (out > 0.8)]
    return sorted(near, key=lambda printed: places[printed][1])


def _name_on(printed: Printed | None, words: Sequence[Label], side: int) -> list[Label]:
    label = printed and _stacked(printed, words, side)
    return block_of(label, words) if label else []


def _stacked(printed: Printed, words: Sequence[Label], side: int) -> Label | None:
    """The words set over or under a number."""
    rect, size = printed.label.rect, printed.label.size
    found = (
        label
        for label in words
        if overlap_x(label.rect, rect) > 0.5 * min(rect.width, label.rect.width)
        and -size < overlap_y(label.rect, rect) < 0.5 * size
        and (middle_y(rect) - middle_y(label.rect)) * side > 0
    )
    return max(found, key=lambda label: overlap_y(label.rect, rect), default=None)


def _name_at_rim(shape: Shape, pie: Pie, words: Sequence[Label]) -> list[Label]:
    found = []
    for label in words:
        block = block_of(label, words)
        rect = bounds([line.rect for line in block])
        out, angle = pie.place(rect, shape)
        is_nearest = all(angle <= pie.place(rect, other)[1] for other in pie.slices)
        if out < _NAME_REACH and angle < _ASIDE and is_nearest:
            found.append((angle + out / 2, block))
    return min(found, key=lambda each: each[0])[1] if found else []


def _sampled(shape: Shape) -> Array:
    """Evenly along its outline."""
    points = np.vstack((shape.points, shape.points[:1]))
    along = np.concatenate(([0], np.hypot(*np.diff(points, axis=0).T).cumsum()))
    places = np.linspace(0, along[-1], _SAMPLES, endpoint=False)
    return np.column_stack([np.interp(places, along, each) for each in points.T])


def _circle_of(shape: Shape) -> tuple[Array, float]:
    """The circle through three points of its outline that most of the others lie on."""
    points = _sampled(shape)
    second, third = (np.roll(points, -n * (_SAMPLES // 10), axis=0) - points for n in (1, 2))
    turn = 2 * (second[:, 0] * third[:, 1] - second[:, 1] * third[:, 0])
    spans = third * (second**2).sum(1)[:, None] - second * (third**2).sum(1)[:, None]
    offsets = spans[:, ::-1] * (1, -1) / np.where(abs(turn) < 1e-6, 1e-6, turn)[:, None]
    centres, radii = points + offsets, np.hypot(*offsets.T)
    size = max(shape.rect.width, shape.rect.height)
    on = abs(np.linalg.norm(points - centres[:, None], axis=2) - radii[:, None]) < 0.012 * size
    best = on[(on.sum(1) * (radii < 2 * size)).argmax()]
    terms = np.column_stack((2 * points[best], np.ones(best.sum())))
    x, y, rest = np.linalg.lstsq(terms, (points[best] ** 2).sum(1))[0]
    return np.array([x, y]), math.sqrt(max(0, rest + x * x + y * y))


def _is_slice(shape: Shape, centre: Array, radius: float) -> bool:
    """One that is pulled out reaches a little further. A shadow or a backdrop is a whole disc."""
    out = np.hypot(*(shape.points - centre).T) / max(radius, 1)
    return bool(0.85 < out.max() < 1.25 and out.min() < 0.85)


def _go_round(slices: Sequence[Shape], centre: Array, radius: float) -> bool:
    x, y = (np.vstack([_sampled(shape) for shape in slices]) - centre).T
    on_rim = np.hypot(x, y) > 0.85 * radius
    sectors = set((np.arctan2(y, x)[on_rim] // math.radians(20)).tolist())
    covered = sum(shape.area for shape in slices) / (math.pi * radius**2)
    return len(sectors) >= 18 and 0.25 < covered < 1.1
