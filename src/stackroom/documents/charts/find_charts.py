"""Every chart in a drawing, read or not."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from stackroom.documents.charts.axes import Turn, as_it_is, axes_of, find_axes, has_powers_of_ten
from stackroom.documents.charts.bars import read_bars
from stackroom.documents.charts.chart import Chart
from stackroom.documents.charts.drawing import Drawing, Label, Shape, middle_x
from stackroom.documents.charts.labels import is_amount, number_of
from stackroom.documents.charts.lines import find_lines, group_lines, read_lines
from stackroom.documents.charts.pies import Pie, find_pies, read_pie
from stackroom.documents.charts.stacks import Bars, extent, find_bars
from stackroom.documents.layout.shapes import Rect, clusters, overlap_x, overlap_y

_SURE_TICKS = 4
_LEAST_VALUES = 8
_LETTER = 14  # Points.
_LEAST_LETTERS = 12
_LEAST_PLOT = 900  # Square points.


def find_plots(shapes: Sequence[Shape], slack: float) -> list[Rect]:
    """Where there may be a chart, so that labels are worth recognising."""
    found: list[Shape | Bars | Pie] = [
        *find_lines(shapes),
        *find_bars(shapes, slack),
        *find_pies(shapes),
    ]
    return [each.rect for each in found]


def outlined_regions(drawing: Drawing) -> list[Rect]:
    """Around plots whose labels are not text, but the outlines of letters."""
    letters = [
        shape.rect
        for shape in drawing.shapes
        if shape.filled
        and len(shape.points) > 6
        and max(shape.rect.width, shape.rect.height) < _LETTER
    ]
    # Markers are as small, but all alike.
    if len({(round(rect.width, 1), round(rect.height, 1)) for rect in letters}) < _LEAST_LETTERS:
        return []
    plots = [plot for plot in find_plots(drawing.shapes, drawing.slack) if plot.area > _LEAST_PLOT]
    return [
        region.grown(_LETTER)
        for region in (clusters([*plots, *letters], 2 * _LETTER) if plots else ())
        if any(map(region.holds, plots))
        and sum(map(region.holds, letters)) >= _LEAST_LETTERS
        and sum(region.holds(label.rect) for label in drawing.labels if number_of(label)) < 2
    ]


def find_charts(drawing: Drawing) -> list[Chart]:
    pies = find_pies(drawing.shapes)
    rows = find_bars(drawing.shapes, drawing.slack)
    bars = [panel for row in rows for panel in _panels(row, drawing.labels)]
    lines = group_lines(find_lines(drawing.shapes), drawing.labels)
    plots = [each.rect for each in pies] + [each.rect for each in lines]
    plots += [each.rect for each in bars if len(each.stacks) > 2]

    def others(rect: Rect) -> list[Rect]:
        return [plot for plot in plots if plot != rect]

    def is_alone(rect: Rect) -> bool:
        return not any(_shared(rect, other) > 0.3 for other in others(rect))

    def with_ticks(chart: Chart | None, plot: Rect, turn: Turn) -> Chart | None:
        axes = chart and axes_of(turn(plot), find_axes(drawing.labels, turn), ())
        ticks = [label.rect for axis in axes or () for label in axis.labels]
        return chart and replace(chart, ticks=ticks)

    found = [read_pie(pie, drawing, others(pie.rect)) for pie in pies]
    for each in bars:
        chart = read_bars(each, drawing, others(each.rect), is_alone=is_alone(each.rect))
        found.append(with_ticks(chart, each.rect, each.turn))
    for group in lines:
        chart = read_lines(group, drawing, others(group.rect), is_alone=is_alone(group.rect))
        found.append(with_ticks(chart, group.rect, as_it_is))
    return sorted(filter(None, found), key=lambda chart: (chart.rect.top, chart.rect.left))


def has_axis(labels: Sequence[Label]) -> bool:
    """The sign of a chart of any kind. A column of years, or a countdown, is no such sign."""
    return has_powers_of_ten(labels) or any(
        len(axis.ticks) >= _SURE_TICKS and axis.step != 1 and not axis.ticks[0].number.may_be_a_year
        for axis in find_axes(labels)
    )


def is_mostly_numbers(labels: Sequence[Label]) -> bool:
    """As a chart with no axis is. A diagram's callouts are fewer, or count up."""
    numbers = [n.number.figure for label in labels if is_amount(label) and (n := number_of(label))]
    distinct = set(numbers)
    is_many = len(distinct) >= _LEAST_VALUES and 2 * len(numbers) > len(labels)
    return is_many and max(distinct) - min(distinct) > 1.5 * len(distinct)


def _panels(bars: Bars, labels: Sequence[Label]) -> list[Bars]:
    """Past an axis that stands between two bars, they are on another scale."""
    axes = [a.rect for a in find_axes(labels, bars.turn) if overlap_y(a.rect, bars.plot) > 0]
    cuts = [
        n
        for n, (one, other) in enumerate(pairwise(map(extent, bars.stacks)), 1)
        if any(one.right < middle_x(axis) < other.left for axis in axes)
    ]
    parts = (bars.stacks[start:end] for start, end in pairwise([0, *cuts, len(bars.stacks)]))
    return [replace(bars, stacks=stacks) for stacks in parts if len(stacks) > 1]


def _shared(one: Rect, other: Rect) -> float:
    area = max(0, overlap_x(one, other)) * max(0, overlap_y(one, other))
    return area / max(1, min(one.area, other.area))
