"""Charts of random data, drawn by matplotlib, ReportLab and LibreOffice in several styles."""

import io
import random
import subprocess
from dataclasses import dataclass
from itertools import cycle

import pypdfium2

KINDS = ("column", "bar", "grouped", "stacked", "line", "lines", "pie")
CATEGORIES = (
    ["2017", "2018", "2019", "2020", "2021", "2022", "2023"],
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul"],
    ["North", "South", "East", "West", "Central", "Islands", "Overseas"],
    ["Fuel", "Wages", "Rent", "Repairs", "Travel", "Legal fees", "Insurance"],
    ["Leith", "Tarvin", "Port Ellen", "Oban", "Wick", "Kyle", "Brora"],
)
SERIES = (["Budget", "Actual", "Forecast"], ["Ferries", "Buses", "Trains"], ["Men", "Women", "All"])
MEASURES = ("Tonnes", "Cost (£m)", "Visitors", "Share (%)")
PALETTES = (
    ["#4472c4", "#ed7d31", "#a5a5a5", "#ffc000", "#5b9bd5", "#70ad47"],
    ["#1b9e77", "#d95f02", "#7570b3", "#e7298a", "#66a61e", "#e6ab02"],
    ["#003f5c", "#bc5090", "#ffa600", "#58508d", "#ff6361", "#8ab17d"],
    ["#264653", "#e9c46a", "#e76f51", "#2a9d8f", "#f4a261", "#9c89b8"],
    ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"],
    ["#8dd3c7", "#bebada", "#fb8072", "#80b1d3", "#fdb462", "#b3de69"],
    ["#004586", "#ff420e", "#ffd320", "#579d1c", "#7e0021", "#83caff"],
)


@dataclass(frozen=True)
class Style:
    sheet: str  # matplotlib's.
    palette: int
    font: str
    size: int
    legend: str
    grid: bool
    outlined: bool = False
    inside: bool = False  # Values are printed within their bars.
    slant: int = 0
    ring: bool = False
    dpi: int = 130
    jpeg: bool = False


STYLES = {
    "tuning": (
        Style("default", 0, "Helvetica", 10, "right", grid=False),
        Style("ggplot", 1, "Helvetica", 9, "bottom", grid=True, slant=45, dpi=100, jpeg=True),
        Style("fivethirtyeight", 2, "Times-Roman", 11, "top", grid=True, dpi=110),
        Style("seaborn-v0_8-whitegrid", 3, "Courier", 9, "bottom", True, inside=True, ring=True),
        Style("dark_background", 3, "Helvetica", 8, "right", False, outlined=True, dpi=150),
        Style("bmh", 2, "Times-Roman", 10, "right", grid=True, slant=30, dpi=120, jpeg=True),
    ),
    "held-out": (
        Style("Solarize_Light2", 4, "Helvetica-Bold", 9, "top", grid=True, dpi=140),
        Style("seaborn-v0_8-darkgrid", 5, "Times-Bold", 12, "bottom", True, inside=True, dpi=96),
        Style("tableau-colorblind10", 6, "Courier", 10, "right", False, ring=True, jpeg=True),
        Style("seaborn-v0_8-pastel", 5, "Helvetica", 8, "top", False, outlined=True, slant=60),
    ),
}


@dataclass(frozen=True)
class Spec:
    name: str
    program: str
    kind: str
    style: Style
    is_raster: bool
    is_printed: bool
    categories: list
    series: dict  # A name to its values. A lone series is named by its measure.
    measure: str

    @property
    def span(self):
        """No more than its axis's range."""
        if self.kind == "pie":
            return 100
        sums = map(sum if self.kind == "stacked" else max, zip(*self.series.values(), strict=True))
        least = min(map(min, self.series.values())) if self.kind.startswith("line") else 0
        return max(sums) - least


def specs(part, count, seed):
    chance, styles, kinds = random.Random(f"{part} {seed}"), STYLES[part], cycle(KINDS)
    for n in range(count):
        program, kind = list(DRAW)[n % 3], next(kinds)
        size = chance.randint(4, 5 if kind in ("grouped", "pie") else 7)
        top, places = chance.choice([(9, 1), (60, 0), (90, 1), (800, 0), (7000, 0)])
        many = chance.randint(2, 3) if kind in ("grouped", "stacked", "lines") else 1
        measure = chance.choice(MEASURES[: 3 + (top < 100)])
        series = {
            name: [round(chance.uniform(0.15 * top, top), places or None) for _ in range(size)]
            for name in (chance.choice(SERIES)[:many] if many > 1 else [measure])
        }
        if kind == "pie":
            weights = series[measure]
            shares = [round(100 * each / sum(weights)) for each in weights[1:]]
            series = {"Share": [100 - sum(shares), *shares]}
        labels = chance.choice(CATEGORIES[:2] if kind.startswith("line") else CATEGORIES)[:size]
        style, is_printed = chance.choice(styles), chance.random() < 0.67
        name = f"{n:02}-{program}-{kind}"
        yield Spec(name, program, kind, style, n % 6 >= 3, is_printed, labels, series, measure)


def draw(all_specs, folder):
    """The file of each: a PDF, or a picture of that."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = {s: folder / f"{s}.pdf" for s in (spec.name for spec in all_specs)}
    for spec in all_specs:
        if not paths[spec.name].exists():
            DRAW[spec.program](spec, paths[spec.name])
    if decks := [deck for deck in folder.glob("*.pptx") if not deck.with_suffix(".pdf").exists()]:
        profile = f"-env:UserInstallation={(folder / 'profile').absolute().as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", folder]
        subprocess.run([*command, *decks], check=True, capture_output=True)
    for spec in (spec for spec in all_specs if spec.is_raster):
        picture = paths[spec.name].with_suffix(".jpg" if spec.style.jpeg else ".png")
        if not picture.exists():
            page = pypdfium2.PdfDocument(paths[spec.name])[0]
            page.render(scale=spec.style.dpi / 72).to_pil().convert("RGB").save(picture, quality=85)
        paths[spec.name] = picture
    return paths


def _matplotlib(spec, path):
    import matplotlib.style
    from matplotlib.figure import Figure

    style = spec.style
    with matplotlib.style.context([style.sheet, {"font.size": style.size}]):
        figure = Figure(figsize=(6.4, 4.2), layout="constrained")
        axes = figure.subplots()
        axes.set_title("Harbour survey")
        if spec.kind == "pie":
            axes.pie(
                spec.series["Share"],
                labels=None if style.ring else spec.categories,
                autopct="%.0f%%" if spec.is_printed else None,
                pctdistance=0.75,
                wedgeprops={"width": 0.5} if style.ring else None,
            )
            if style.ring:
                figure.legend(spec.categories, loc="outside right center")
        else:
            _plot(spec, axes)
        if len(spec.series) > 1:
            place = {"right": "right upper", "bottom": "lower center", "top": "upper right"}
            columns = 1 if style.legend == "right" else 3
            figure.legend(loc=f"outside {place[style.legend]}", ncols=columns)
        figure.savefig(path)


def _plot(spec, axes):
    style, places = spec.style, range(len(spec.categories))
    feet = [0] * len(places)
    edge = {"edgecolor": "grey"} if style.outlined else {}
    for n, (name, values) in enumerate(spec.series.items()):
        if spec.kind.startswith("line"):
            axes.plot(places, values, marker="o" if style.grid else None, label=name)
            for point in zip(places, values, strict=True) if spec.is_printed else ():
                offset = {"xytext": (0, 6), "textcoords": "offset points", "ha": "center"}
                axes.annotate(f"{point[1]:g}", point, **offset)
            continue
        if spec.kind == "bar":
            bars = axes.barh(places, values, **edge)
        elif spec.kind == "stacked":
            bars = axes.bar(places, values, bottom=feet, label=name, **edge)
            feet = [foot + value for foot, value in zip(feet, values, strict=True)]
        else:
            width = 0.8 / len(spec.series)
            xs = [x - 0.4 + width * (n + 0.5) for x in places]
            bars = axes.bar(xs, values, width, label=name, **edge)
        if spec.is_printed:
            is_inside = style.inside or spec.kind == "stacked"
            axes.bar_label(bars, fmt="%g", label_type="center" if is_inside else "edge")
    if spec.kind == "bar":
        axes.set_yticks(places, spec.categories)
        axes.set_xlabel(spec.measure)
    else:
        side = "right" if style.slant else "center"
        axes.set_xticks(places, spec.categories, rotation=style.slant, ha=side)
        axes.set_ylabel(spec.measure)


def _reportlab(spec, path):
    from reportlab.graphics import renderPDF
    from reportlab.graphics.charts.legends import Legend
    from reportlab.graphics.charts.piecharts import Pie
    from reportlab.graphics.shapes import Drawing, String
    from reportlab.lib.colors import HexColor, black

    style = spec.style
    colours = list(map(HexColor, PALETTES[style.palette]))
    font = {"fontName": style.font, "fontSize": style.size}
    drawing = Drawing(460, 320)
    drawing.add(String(200, 303, "Harbour survey", textAnchor="middle", **font))
    if spec.kind == "pie":
        chart = Pie()
        chart.x, chart.y, chart.width, chart.height = 120, 60, 190, 190
        chart.data = spec.series["Share"]
        pairs = zip(spec.categories, chart.data, strict=True)
        chart.labels = [f"{name} ({share}%)" if spec.is_printed else name for name, share in pairs]
        chart.slices.labelRadius, chart.innerRadiusFraction = 1.3, 0.5 if style.ring else None
        chart.slices.setProperties(font)
        for n, colour in enumerate(colours):
            chart.slices[n].fillColor = colour
    else:
        chart = _reportlab_plot(spec, colours, black if style.outlined else None, font)
    drawing.add(chart)
    if len(spec.series) > 1:
        legend = Legend()
        legend.colorNamePairs, legend.alignment = (
            list(zip(colours, spec.series, strict=False)),
            "right",
        )
        legend.x, legend.y = {"right": (385, 220), "bottom": (100, 22), "top": (100, 295)}[
            style.legend
        ]
        legend.columnMaximum = 3 if style.legend == "right" else 1
        legend.setProperties(font)
        drawing.add(legend)
    renderPDF.drawToFile(drawing, str(path))


def _reportlab_plot(spec, colours, outline, font):
    from reportlab.graphics.charts.barcharts import HorizontalBarChart, VerticalBarChart
    from reportlab.graphics.charts.linecharts import HorizontalLineChart
    from reportlab.lib.colors import lightgrey

    style, is_line = spec.style, spec.kind.startswith("line")
    bars = HorizontalBarChart if spec.kind == "bar" else VerticalBarChart
    chart = HorizontalLineChart() if is_line else bars()
    chart.x, chart.y, chart.width, chart.height = 70, 70, 300, 195
    chart.data, chart.categoryAxis.categoryNames = list(spec.series.values()), spec.categories
    chart.valueAxis.setProperties({"valueMin": 0, "visibleGrid": style.grid})
    chart.valueAxis.gridStrokeColor = lightgrey
    if style.slant and spec.kind != "bar":
        chart.categoryAxis.labels.setProperties({"angle": style.slant, "boxAnchor": "ne"})
    values = chart.lineLabels if is_line else chart.barLabels
    for labels in (values, chart.categoryAxis.labels, chart.valueAxis.labels):
        labels.setProperties(font)
    for n, colour in enumerate(colours[: len(spec.series)]):
        if is_line:
            chart.lines[n].strokeColor, chart.lines[n].strokeWidth = colour, 2
        else:
            chart.bars[n].fillColor, chart.bars[n].strokeColor = colour, outline
    setattr(
        chart, "lineLabelFormat" if is_line else "barLabelFormat", "%g" if spec.is_printed else None
    )
    if spec.kind == "stacked":
        chart.categoryAxis.style = "stacked"
    if not is_line and (style.inside or spec.kind == "stacked"):
        values.boxTarget = "mid"
    elif not is_line:
        values.nudge = 15 if spec.kind == "bar" else 7
    return chart


def _libreoffice(spec, path):
    """A slide with a native chart, which `draw` has LibreOffice print."""
    from pptx import Presentation
    from pptx.chart.data import CategoryChartData
    from pptx.dml.color import RGBColor
    from pptx.enum.chart import XL_CHART_TYPE as Kind
    from pptx.enum.chart import XL_LABEL_POSITION, XL_LEGEND_POSITION
    from pptx.util import Pt

    style, data, deck = spec.style, CategoryChartData(), Presentation()
    data.categories = spec.categories
    for name, values in spec.series.items():
        data.add_series(name, values)
    line = Kind.LINE_MARKERS if style.grid else Kind.LINE
    kinds = {"bar": Kind.BAR_CLUSTERED, "stacked": Kind.COLUMN_STACKED, "line": line, "lines": line}
    kinds["pie"] = Kind.DOUGHNUT if style.ring else Kind.PIE
    deck.slide_width, deck.slide_height = Pt(480), Pt(320)
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    kind = kinds.get(spec.kind, Kind.COLUMN_CLUSTERED)
    chart = shapes.add_chart(kind, Pt(10), Pt(10), Pt(460), Pt(300), data).chart
    chart.font.size, chart.font.name = Pt(style.size), style.font.partition("-")[0]
    chart.chart_title.text_frame.text = "Harbour survey"
    chart.has_legend = len(spec.series) > 1 or spec.kind == "pie"
    if chart.has_legend:
        chart.legend.position = XL_LEGEND_POSITION[style.legend.upper()]
        chart.legend.include_in_layout = False
    if spec.kind != "pie":
        chart.value_axis.has_major_gridlines = style.grid
        chart.value_axis.axis_title.text_frame.text = spec.measure
        chart.plots[0].vary_by_categories = False
    colours = [RGBColor.from_string(each[1:]) for each in PALETTES[style.palette]]
    for series, colour in zip(chart.series, colours, strict=False):
        if kind == line:
            series.format.line.color.rgb, series.smooth = colour, False
        parts = list(series.points) if spec.kind == "pie" else [series] * (kind != line)
        for part, own in zip(parts, colours if spec.kind == "pie" else [colour], strict=False):
            part.format.fill.solid()
            part.format.fill.fore_color.rgb = own
        labels = series.data_labels
        labels.show_value = spec.is_printed and spec.kind != "pie"
        labels.show_percentage = spec.is_printed and spec.kind == "pie"
        if kind == line or (style.inside and spec.kind != "pie"):
            labels.position = XL_LABEL_POSITION.ABOVE if kind == line else XL_LABEL_POSITION.CENTER
    saved = io.BytesIO()
    deck.save(saved)
    path.with_suffix(".pptx").write_bytes(saved.getvalue())


DRAW = {"matplotlib": _matplotlib, "reportlab": _reportlab, "libreoffice": _libreoffice}
