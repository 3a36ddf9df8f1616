"""Charts and diagrams for the PDFs, as pixels or as vector drawings with live text."""

from io import BytesIO

from matplotlib.figure import Figure
from reportlab.graphics.charts.barcharts import VerticalBarChart
from reportlab.graphics.shapes import Drawing, Line, Rect, String
from reportlab.lib.colors import HexColor
from reportlab.platypus import Flowable, Image

from ..model import Chart, Diagram
from .style import GREY, MIST, NAVY, SANS, TEAL

# Lengths are in points.
FIGURE_HEIGHT = 165
BOX_WIDTH, BOX_HEIGHT = 72, 30


def chart(content: Chart, width: float) -> Flowable:
    return _raster_chart(content, width) if content.raster else _vector_chart(content, width)


def _raster_chart(content: Chart, width: float) -> Flowable:
    figure = Figure(figsize=(width / 72, FIGURE_HEIGHT / 72), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(list(content.values), list(content.values.values()), color=TEAL, height=0.6)
    axes.bar_label(bars, padding=3, fontsize=8)
    axes.invert_yaxis()
    axes.margins(x=0.15)
    axes.set_xlabel(content.unit, fontsize=8)
    axes.tick_params(labelsize=8)
    axes.spines[["top", "right"]].set_visible(False)
    picture = BytesIO()
    figure.savefig(picture, format="png", dpi=220)
    return Image(picture, width, FIGURE_HEIGHT)


def _vector_chart(content: Chart, width: float) -> Flowable:
    bars = VerticalBarChart()
    bars.x, bars.y, bars.width, bars.height = 26, 22, width - 30, FIGURE_HEIGHT - 44
    bars.data = [list(content.values.values())]
    bars.bars[0].fillColor = HexColor(TEAL)
    bars.bars[0].strokeColor = None
    bars.barLabelFormat = "%g"
    bars.barLabels.nudge = 7
    bars.categoryAxis.categoryNames = list(content.values)
    bars.valueAxis.valueMin = 0
    bars.valueAxis.valueMax = max(content.values.values()) * 1.15
    for labels in (bars.barLabels, bars.categoryAxis.labels, bars.valueAxis.labels):
        labels.fontName, labels.fontSize = SANS, 8
    unit = String(4, FIGURE_HEIGHT - 12, content.unit, fontName=SANS, fontSize=8)
    return Drawing(width, FIGURE_HEIGHT, bars, unit)


def diagram(content: Diagram, width: float) -> Flowable:
    drawing = Drawing(width, FIGURE_HEIGHT)
    middle = FIGURE_HEIGHT / 2
    first, last = 1.9 * BOX_WIDTH, width - BOX_WIDTH / 2
    step = (last - first) / len(content.links)
    drawing.add(Line(first, middle, last, middle, strokeColor=HexColor(NAVY), strokeWidth=2))
    for row, source in enumerate(content.sources):
        y = FIGURE_HEIGHT * (1 - (row + 0.5) / len(content.sources))
        drawing.add(Line(BOX_WIDTH, y, first - BOX_WIDTH / 2, middle, strokeColor=HexColor(GREY)))
        _add_box(drawing, BOX_WIDTH / 2, y, source)
    for place, stage in enumerate(content.stages):
        _add_box(drawing, first + place * step, middle, stage)
    for place, link in enumerate(content.links):
        _add_label(drawing, first + (place + 0.5) * step, middle + 9, link)
    return drawing


def _add_box(drawing: Drawing, x: float, y: float, label: str) -> None:
    corner = (x - BOX_WIDTH / 2, y - BOX_HEIGHT / 2)
    colours = {"fillColor": HexColor(MIST), "strokeColor": HexColor(TEAL)}
    drawing.add(Rect(*corner, BOX_WIDTH, BOX_HEIGHT, rx=4, ry=4, **colours))
    _add_label(drawing, x, y, label)


def _add_label(drawing: Drawing, x: float, y: float, label: str) -> None:
    lines = label.splitlines()
    for row, line in enumerate(lines):
        baseline = y - 3 + 10 * ((len(lines) - 1) / 2 - row)
        drawing.add(String(x, baseline, line, fontName=SANS, fontSize=7.5, textAnchor="middle"))
