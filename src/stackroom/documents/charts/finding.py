"""Every chart in a drawing, read or not."""

from collections.abc import Sequence

from stackroom.documents.charts.axes import find_axes
from stackroom.documents.charts.bars import read_bars
from stackroom.documents.charts.chart import Chart
from stackroom.documents.charts.drawing import Drawing, Label, Shape
from stackroom.documents.charts.lines import find_lines, group_lines, read_lines
from stackroom.documents.charts.pies import find_pies, read_pie
from stackroom.documents.charts.stacks import find_bars
from stackroom.documents.layout.shapes import Rect, overlap_x, overlap_y

_SURE_TICKS = 4


def has_marks(shapes: Sequence[Shape], slack: float) -> bool:
    """Whether its labels are worth reading."""
    return bool(find_lines(shapes) or find_bars(shapes, slack) or find_pies(shapes))


def find_charts(drawing: Drawing) -> list[Chart]:
    pies = find_pies(drawing.shapes)
    bars = find_bars(drawing.shapes, drawing.slack)
    lines = group_lines(find_lines(drawing.shapes), drawing.labels)
    plots = [each.rect for each in pies] + [each.rect for each in lines]
    plots += [each.rect for each in bars if len(each.stacks) > 2]

    def others(rect: Rect) -> list[Rect]:
        return [plot for plot in plots if plot != rect]

    def is_alone(rect: Rect) -> bool:
        return not any(_shared(rect, other) > 0.3 for other in others(rect))

    found = [read_pie(pie, drawing, others(pie.rect)) for pie in pies]
    found += [read_bars(b, drawing, others(b.rect), is_alone=is_alone(b.rect)) for b in bars]
    found += [read_lines(n, drawing, others(n.rect), is_alone=is_alone(n.rect)) for n in lines]
    return sorted(filter(None, found), key=lambda chart: (chart.rect.top, chart.rect.left))


def has_axis(labels: Sequence[Label]) -> bool:
    """The sign of a chart of any kind. A column of years, or a countdown, is no such sign."""
    return any(
        len(axis.ticks) >= _SURE_TICKS and axis.step != 1 and not axis.ticks[0].number.may_be_a_year
        for axis in find_axes(labels)
    )


def _shared(one: Rect, other: Rect) -> float:
    area = max(0, overlap_x(one, other)) * max(0, overlap_y(one, other))
    return area / max(1, min(one.area, other.area))
