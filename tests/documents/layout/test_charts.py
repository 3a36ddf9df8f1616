"""Charts become tables. A value that cannot be told for sure is left out, and reported."""

import io
import math
import re
from itertools import pairwise

import docx
import matplotlib.patheffects
import matplotlib.text
import pytest
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from PIL import Image

from stackroom.core.elements import UNREAD_CHART, Element, Gap
from tests.documents.layout.charts import (
    KINDS,
    PORTS,
    SERIES,
    as_file,
    chart,
    unreadable,
    values_of,
)
from tests.documents.layout.drawing import HEIGHT, prose
from tests.documents.reading import only, records, saved

FORMS = pytest.mark.parametrize("form", ["pdf", "png"])


@pytest.fixture
def drawn(read):
    return lambda figure, form="pdf": read(f"chart.{form}", as_file(figure, form))


def cells(parts):
    return {
        (r[""], name): cell for r in records(parts) for name, cell in r.items() if name and cell
    }


def printed(kind):
    return {key: f"{value}{'%' * (kind == 'pie')}" for key, value in values_of(kind).items()}


def loose_numbers(parts):
    words = " ".join(each.text for each in only(Element, parts) if each.kind != "table")
    return re.findall(r"\b\d{1,3}\b", words)


def is_reported(parts):
    is_marked = any(figure.caption == UNREAD_CHART for figure in only("figure", parts))
    return is_marked and any("chart" in gap.reason for gap in only(Gap, parts))


def box_of(text, parts):
    [row] = [row for row in only("table", parts) if text in row.text.split("\t")]
    start = row.text.index(text)
    [box] = row.words.boxes(start, start + len(text))
    return box


@FORMS
@pytest.mark.parametrize("kind", KINDS)
def test_printed_values_are_tied_to_their_category_and_series(drawn, kind, form):
    parts = drawn(chart(kind), form)
    assert cells(parts) == printed(kind)
    assert {(row.caption, row.ocr) for row in only("table", parts)} == {
        ("Harbour arrivals", form == "png")
    }
    assert loose_numbers(parts) == only(Gap, parts) == []


@pytest.mark.parametrize(
    ("kind", "form"), [*((kind, "pdf") for kind in KINDS), ("stacked", "png"), ("line", "png")]
)
def test_other_values_are_measured_and_say_about(drawn, kind, form):
    parts = drawn(chart(kind, printed=False), form)
    measured = {k: float(re.fullmatch(r"about ([\d.]+)%?", c)[1]) for k, c in cells(parts).items()}
    assert measured == pytest.approx(values_of(kind), abs=1.5)
    assert loose_numbers(parts) == []


@pytest.mark.parametrize(("text", "form"), [("58", "pdf"), ("58", "png"), ("about 58", "pdf")])
def test_a_value_cites_its_own_label_or_else_its_bar(drawn, text, form):
    figure = chart("column", printed=text == "58")
    box = box_of(text, drawn(figure, form))
    figure.draw_without_rendering()
    mark = (figure.axes[0].texts or figure.axes[0].patches)[2]
    left, foot, right, head = (
        mark.get_window_extent().transformed(figure.transFigure.inverted()).extents
    )
    edges = box.left, box.top, box.right, box.bottom
    assert edges == pytest.approx((left, 1 - head, right, 1 - foot), abs=0.02)


def test_a_value_has_the_unit_of_its_axis(drawn):
    figure = chart("column", printed=False)
    figure.axes[0].yaxis.set_major_formatter("£{x:.0f}m")
    assert cells(drawn(figure))["Leith", "Ferries"] == "about £73m"
    figure = chart("column")
    figure.axes[0].yaxis.set_major_formatter("{x:.0f}%")
    assert cells(drawn(figure))["Leith", "Ferries"] == "73%"


@pytest.mark.parametrize(
    ("values", "limits"),
    [([30, -20, 45, -10], None), ([73, 61, 58, 66], (50, 80)), ([3e6, 7e6, 5e6, 2e6], None)],
    ids=["negative", "no zero", "a power of ten"],
)
def test_an_axis_is_followed(drawn, values, limits):
    figure = Figure()
    figure.subplots().bar(PORTS, values)
    figure.axes[0].set_ylim(limits)
    measured = [float(cell.removeprefix("about ")) for cell in cells(drawn(figure)).values()]
    assert measured == pytest.approx(values, rel=0.03)


def test_a_label_that_its_bar_belies_is_not_believed(drawn):
    figure = chart("column")
    figure.axes[0].texts[1].set_text("14")
    parts = drawn(figure)
    assert cells(parts) == {k: v for k, v in printed("column").items() if k[0] != "Oban"}
    assert is_reported(parts) and loose_numbers(parts) == ["14"]


@FORMS
def test_series_with_no_names_are_reported_and_not_guessed(drawn, form):
    parts = drawn(unreadable(), form)
    assert cells(parts) == {} and is_reported(parts)
    assert loose_numbers(parts) == []


@pytest.mark.parametrize("fault", ["logarithmic", "two axes", "areas", "no axis", "scatter"])
def test_what_cannot_be_measured_gives_no_value(drawn, fault):
    figure = Figure()
    axes = figure.subplots()
    if fault == "logarithmic":
        axes.bar(PORTS, [5, 4000, 70, 600], log=True)
        axes.yaxis.set_major_formatter("{x:.0f}")
    elif fault == "two axes":
        axes.bar(PORTS, SERIES["Ferries"])
        axes.twinx().plot(PORTS, [300, 900, 500, 700], color="red")
    elif fault == "areas":
        axes.stackplot(PORTS, *SERIES.values(), labels=SERIES)
        axes.legend()
    elif fault == "no axis":
        axes.stackplot(PORTS, *SERIES.values())
        axes.set_yticks([])
        for n, (lower, upper) in enumerate(zip(*SERIES.values(), strict=True)):
            axes.text(n, lower / 2, lower), axes.text(n, lower + upper / 2, upper)
    else:
        axes.scatter(range(60), [n * n % 83 for n in range(60)], s=200)
    parts = drawn(figure)
    assert cells(parts) == {} and is_reported(parts)


def test_panels_side_by_side_keep_their_own_scales(drawn):
    figure = Figure(figsize=(9, 4), layout="constrained")
    for axes, times in zip(figure.subplots(1, 2), (1, 10), strict=True):
        axes.bar(PORTS, [times * value for value in SERIES["Ferries"]])
        axes.set_title(f"Survey {'AB'[times > 1]}")
    rows = [row for row in only("table", drawn(figure)) if row.text.startswith("Leith")]
    assert [(row.caption, row.text) for row in rows] == [
        ("Survey A", "Leith\tabout 73"),
        ("Survey B", "Leith\tabout 730"),
    ]


def test_labels_that_are_outlines_are_recognised(drawn):
    effects = [matplotlib.patheffects.Normal()]  # With which text is drawn as paths.
    figure = chart("column")
    figure.draw_without_rendering()
    for text in figure.findobj(matplotlib.text.Text):
        text.set_path_effects(effects)
    figure.text(0.01, 0.96, "From the annual report")
    assert cells(drawn(figure)) == printed("column")


def test_a_picture_of_a_chart_is_read_inside_a_pdf(page):
    page.paragraph(72, 80, prose("quay"))
    page.picture(Image.open(io.BytesIO(as_file(chart("column"), "png"))), 72, 200, 448, 294)
    reading = page.read()
    assert cells(reading.parts) == printed("column") and reading.texts == [prose("quay")]
    assert 200 < box_of("73", reading.parts).top * 792 < 250


def test_a_picture_of_a_chart_is_read_inside_a_word_file(read):
    document = docx.Document()
    for figure in chart("column"), unreadable():
        document.add_picture(io.BytesIO(as_file(figure, "png")))
    parts = read("report.docx", saved(document))
    assert cells(parts) == printed("column") and is_reported(parts)
    assert {row.anchors for row in only("table", parts)} == {((0, "figure 1"),)}


def test_a_name_of_two_words_in_monospaced_type_is_whole(drawn):
    figure = chart("bar")
    figure.axes[0].set_yticks(range(4), ["Port Ellen", *PORTS[1:]], family="monospace")
    assert cells(drawn(figure))["Port Ellen", "Ferries"] == "73"


def test_a_table_that_is_shaded_cell_by_cell_is_no_chart(page):
    rows = [[f"Item {n}", f"{317 * n + 40:,}", f"{251 * n * n + 9:,}"] for n in range(1, 10)]
    page.canvas.setFillColorRGB(0.8, 0.9, 1)
    for n in range(0, len(rows), 2):
        edges = [70, 330 - 6 * n, 345, 403, 412 + 3 * n, 483]
        for left, right in pairwise(edges):
            page.canvas.rect(left, HEIGHT - 204 - 14 * n, right - left, 14, stroke=0, fill=1)
    page.canvas.setFillColorRGB(0, 0, 0)
    page.rows(186, [["", "2023", "2024"], *rows])
    reading = page.read()
    assert (reading.rows[-9:], reading.gaps, reading.of("figure")) == (rows, [], [])


@pytest.mark.parametrize("kind", ["line", "stacked"])
def test_a_series_that_only_the_legend_shows_is_reported(drawn, kind):
    figure = chart(kind, printed=False)
    figure.axes[0].bar([], [], label="Yachts")
    figure.legends.clear()
    handles, names = figure.axes[0].get_legend_handles_labels()
    figure.legend([*handles[:2], Patch(color="green")], names, loc="outside right upper")
    parts = drawn(figure, "png")
    assert {series for _, series in cells(parts)} == {"Ferries", "Trawlers"}
    assert is_reported(parts)


def pie_with_names_over_shares(shares, **style):
    figure = Figure(figsize=(6.4, 4.2))
    axes = figure.subplots()
    slices, _ = axes.pie(shares, startangle=-20)
    for port, share, wedge in zip(PORTS, shares, slices, strict=True):
        angle = math.radians((wedge.theta1 + wedge.theta2) / 2)
        place = 1.35 * math.cos(angle), 1.3 * math.sin(angle)
        for text, up, look in (port, 5, {"size": 7}), (f"{share}%", -5, style):
            axes.annotate(
                text,
                place,
                (0, up),
                textcoords="offset points",
                ha="center",
                va="center",
                annotation_clip=False,
                **look,
            )
    return figure


def test_a_pale_decimal_point_is_read(drawn):
    shares = [27.2, 40.4, 20.5, 11.9]
    figure = pie_with_names_over_shares(shares, size=7, color="0.6")
    found = {row[""]: row["Share"] for row in records(drawn(figure, "png")) if "Share" in row}
    assert found == {port: f"{n}%" for port, n in zip(PORTS, shares, strict=True)}


def test_a_share_between_two_names_takes_the_one_on_the_usual_side(drawn):
    shares = [5, 6, 49, 40]
    found = cells(drawn(pie_with_names_over_shares(shares, size=7)))
    assert found == {(port, "Share"): f"{n}%" for port, n in zip(PORTS, shares, strict=True)}


def test_a_line_is_not_named_where_the_legend_has_its_colour_twice(drawn):
    figure = chart("line")
    figure.axes[0].axhline(50, color="C0", linestyle="--", label="Quota")
    figure.legends.clear()
    figure.legend(*(each[::-1] for each in figure.axes[0].get_legend_handles_labels()), ncols=3)
    parts = drawn(figure)
    assert ({series for _, series in cells(parts)}, is_reported(parts)) == ({"Trawlers"}, True)


def test_the_one_series_that_is_left_takes_the_one_name_that_is_left(drawn):
    figure = chart("grouped")
    figure.legends[0].get_patches()[1].set_facecolor("#ffd9b0")
    assert cells(drawn(figure)) == printed("grouped")


@FORMS
def test_a_stacks_parts_are_named_by_the_words_beside_them(drawn, form):
    figure = chart("stacked")
    figure.legends.clear()
    axes = figure.axes[0]
    axes.set_xlim(-0.5, 4.2)
    for name, height in ("Ferries", 13), ("Trawlers", 70):
        axes.text(3.26, height, name, va="center")
    assert cells(drawn(figure, form)) == printed("stacked")
