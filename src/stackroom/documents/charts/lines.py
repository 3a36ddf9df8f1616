"""Reads line charts, at each place that the horizontal axis names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from stackroom.documents.charts.axes import as_it_is, axes_of, find_axes, title_of
from stackroom.documents.charts.categories import anchors_for, rows_below, with_wrapped_lines
from stackroom.documents.charts.chart import UNNAMED, Cell, Chart, Point, tabulated, value_cells
from stackroom.documents.charts.drawing import (
    Colour,
    Drawing,
    Label,
    Shape,
    distance,
    middle_x,
    middle_y,
    unified,
)
from stackroom.documents.charts.labels import number_of, text_of
from stackroom.documents.charts.legends import find_names, lacks_a_series, shades_of
from stackroom.documents.charts.values import Mark, Scale, match_labels, unexplained
from stackroom.documents.layout.shapes import Array, Rect, bounds, overlap_x

_NARROWEST = 50  # Points.
_LABEL_REACH = 1.6  # Ems from a point.
_MOST_LINES = 40


@dataclass(frozen=True, slots=True)
class Lines:
    """Those over the same row of labels."""

    shapes: list[Shape]
    row: list[Label]

    @property
    def rect(self) -> Rect:
        return bounds([shape.rect for shape in self.shapes])


def find_lines(shapes: Sequence[Shape]) -> list[Shape]:
    """Strokes that only ever go on to the right, and are not level."""
    found = []
    for shape in shapes:
        if shape.filled or shape.rect.width < _NARROWEST or shape.rect.height < 1.5:
            continue
        points = shape.points if shape.points[0, 0] < shape.points[-1, 0] else shape.points[::-1]
        steps = np.diff(points, axis=0)
        is_frame = (abs(steps).min(1) < 0.01).all()
        if (steps[:, 0] > -0.01).all() and not is_frame:
            found.append(Shape(points, shape.colour, False))
    return found if len(found) <= _MOST_LINES else []


def group_lines(lines: Sequence[Shape], labels: Sequence[Label]) -> list[Lines]:
    groups: list[Lines] = []
    for line in sorted(lines, key=lambda line: -line.rect.width):
        rows = (row for row in rows_below(line.rect, labels) if _names_places(row))
        if row := next(rows, None):
            own = (g for g in groups if set(row) <= set(g.row) and overlap_x(g.rect, line.rect) > 0)
            if group := next(own, None):
                group.shapes.append(line)
            else:
                groups.append(Lines([line], row))
    return groups


def read_lines(
    lines: Lines, drawing: Drawing, others: Sequence[Rect], *, is_alone: bool
) -> Chart | None:
    plot = lines.rect
    axes = axes_of(plot, find_axes(drawing.labels), others)
    axis = axes[0] if len(axes) == 1 else None
    if _are_stacked_areas(lines, drawing):
        return Chart(rect=plot)
    if axis and lines.row[0].rect.top - axis.rect.bottom > axis.step / axis.slope + 2 * axis.size:
        return Chart(rect=plot)
    used = {label for each in axes for label in each.labels}
    row = [label for label in lines.row if label not in used]
    free = [label for label in drawing.labels if label not in used and label not in row]
    if len(row) < 2:
        return None
    labels = with_wrapped_lines([[label] for label in row], free)
    used.update(label for own in labels for label in own)
    free = [label for label in free if label not in used]

    marks = dict(_marks(lines, row, free, drawing))
    scale = Scale(axis.slope, axis.offset) if axis else None
    span = axis.span if axis else 0
    matched = match_labels(list(marks), 2 * drawing.slack, scale, span, has_base=False)
    cells = value_cells(list(marks), matched, axis, scale)
    if not cells:
        return Chart(rect=plot) if axes or len(unexplained(list(marks), {})) > 3 else None

    used.update(printed.label for printed in matched.values())
    title = axis and title_of(axis, plot, [each for each in free if each not in used], as_it_is)
    used.update([title] if title else [])
    free = [label for label in free if label not in used]
    legend = _legend(lines, drawing, free)
    used.update(label for own in legend.values() for label in own)
    names = {line: text_of(own) for line, own in legend.items()}
    otherwise = UNNAMED if is_alone and len(lines.shapes) == 1 else None
    points: list[Point] = [
        (Cell.of(labels[n]), names.get(line, otherwise), cells[mark])
        for mark, (n, line) in marks.items()
        if mark in cells
    ]
    # Between the labels of its axis, a line may have points of which nothing is kept.
    is_denser = not drawing.is_traced and any(len(s.points) > len(row) + 1 for s in lines.shapes)
    is_whole = (
        {line for _, line in marks.values()} == set(lines.shapes)
        and len(cells) == len(marks)
        and not is_denser
        and not lacks_a_series(legend.values(), drawing, free)
    )
    return tabulated(plot, points, used, title.text if title else "", is_whole=is_whole)


def _names_places(row: Sequence[Label]) -> bool:
    """The values on a level line stand in a row too, but do not rise in even steps."""
    numbers = [number.readings[0][0] for label in row if (number := number_of(label))]
    if len(numbers) < len(row):
        return True
    return len(set(numbers)) == len(numbers) > 2 or all(1000 < n < 2200 for n in numbers)


def _are_stacked_areas(lines: Lines, drawing: Drawing) -> bool:
    """Their edges are at running totals."""
    areas = [shape.rect for shape in drawing.shapes if shape.filled and not shape.is_box]
    edged = [
        line
        for line in lines.shapes
        if any(np.allclose(area[:3], line.rect[:3], atol=4 * drawing.slack) for area in areas)
    ]
    return len(edged) > 1


def _marks(
    lines: Lines, row: Sequence[Label], free: Sequence[Label], drawing: Drawing
) -> Iterator[tuple[Mark, tuple[int, Shape]]]:
    plot = lines.rect
    near = (label for label in free if distance(label.rect, plot) < 3 * label.size)
    numbers = list(filter(None, map(number_of, near)))
    places = min(
        (np.array([anchor(label.rect) for label in row]) for anchor in anchors_for(row)),
        key=lambda xs: abs(xs - plot.left).min() + abs(xs - plot.right).min(),
    )
    leeway = row[0].size * (0.8 if drawing.is_traced or row[0].is_turned else 0.3)
    in_step = [line for line in lines.shapes if _is_in_step(line, places, leeway)]
    for n, (label, place) in enumerate(zip(row, places.tolist(), strict=True)):
        for line in lines.shapes:
            xs, ys = line.points.T
            x = float(xs[abs(xs - place).argmin()])
            if abs(x - place) > leeway or line not in in_step:
                continue  # It has no point here, though it may pass by.
            y = float(np.interp(x, xs, ys))
            point = Rect(x, y, x, y)
            own = [
                p for p in numbers if distance(p.label.rect, point) < _LABEL_REACH * p.label.size
            ]
            own = [p for p in own if abs(places - middle_x(p.label.rect)).argmin() == n]
            own.sort(key=lambda printed: distance(printed.label.rect, point))
            yield (
                Mark(
                    rect=point.grown(label.size / 3),
                    height=-y,
                    near=own,
                    is_crowded=drawing.is_traced,
                ),
                (n, line),
            )


def _is_in_step(line: Shape, places: Array, leeway: float) -> bool:
    """On a time scale, a point may be at a year's label by chance, and belong to another year."""
    xs = line.points[:, 0]
    passed = places[(places > xs[0] - leeway) & (places < xs[-1] + leeway)]
    met = abs(passed[:, None] - xs).min(1) <= leeway
    return bool(met.sum() >= 0.75 * len(met) or np.ptp(np.diff(xs)) < leeway)


def _legend(lines: Lines, drawing: Drawing, free: Sequence[Label]) -> dict[Shape, list[Label]]:
    """By colour, where a line has its own; or by the label at its end."""
    shades = unified(line.colour for line in lines.shapes)
    colours: list[Colour] = [shades[line.colour] for line in lines.shapes]
    markers = {s.rect for s in drawing.shapes if any(_lies_on(s.rect, n) for n in lines.shapes)}
    names = find_names(shades_of(colours), lines.rect, drawing, free, markers)
    found = {}
    for line, colour in zip(lines.shapes, colours, strict=True):
        x, y = line.points[-1].tolist()
        at_end = [
            label
            for label in free
            if 0 < label.rect.left - x < 2 * label.size
            and abs(middle_y(label.rect) - y) < 0.5 * label.size
            and not number_of(label)
        ]
        if colours.count(colour) == 1 and colour in names:
            found[line] = names[colour]
        elif len(at_end) == 1 and not names:
            found[line] = at_end
    return found


def _lies_on(rect: Rect, line: Shape) -> bool:
    if not line.rect.grown(2).holds(rect):
        return False
    return abs(float(np.interp(middle_x(rect), *line.points.T)) - middle_y(rect)) < 2
