import io

import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFont

from tests.documents.layout.drawing import Reading, prose


def test_a_picture_is_cropped_with_its_caption(page):
    page.paragraph(72, 80, prose("quay"))
    page.picture(Image.new("RGB", (2000, 1000), "red"), 72, 200, 400, 200)
    page.lines(72, 418, ["Figure 1: The north quay as it was seen from", "the sea in spring."])
    page.paragraph(72, 470, prose("crane"))

    before, figure, after = page.read().elements
    crop = Image.open(io.BytesIO(figure.picture))
    assert (before.text, after.text) == (prose("quay"), prose("crane"))
    assert figure.text == "Figure 1: The north quay as it was seen from the sea in spring."
    assert crop.width == pytest.approx(768, abs=1)
    assert crop.getpixel((5, 5)) == pytest.approx((255, 0, 0), abs=5)
    assert (figure.region.left * 612, figure.region.bottom * 792) == pytest.approx((72, 400))


def test_the_words_in_a_picture_are_read(page):
    sign = Image.new("RGB", (900, 300), "white")
    ImageDraw.Draw(sign).text((60, 110), "Danger deep water", "navy", ImageFont.load_default(70))
    page.paragraph(72, 80, prose("quay"))
    page.picture(sign, 72, 200, 450, 150)
    reading = page.read()
    [box] = reading.boxes("Danger deep water")
    assert reading.holding("Danger").kind == "figure" and reading.holding("Danger").ocr
    assert (box.left * 612, box.top * 792) == pytest.approx((102, 262), abs=10)


@pytest.mark.parametrize("kind", ["bar", "barh", "plot"])
@pytest.mark.parametrize("grid", [False, True])
def test_a_vector_chart_keeps_its_words(tmp_path, kind, grid):
    sheet = Figure(figsize=(8.5, 11))
    sheet.text(0.1, 0.9, "The chart below shows how the trade of the port was shared out.")
    axes = sheet.add_axes((0.2, 0.5, 0.6, 0.3), ylabel="Tonnes landed", title="Cargo")
    getattr(axes, kind)(["Coal", "Grain", "Timber"], [3, 7, 5])
    axes.grid(grid)
    sheet.savefig(tmp_path / "chart.pdf")

    reading = Reading(tmp_path / "chart.pdf")
    [figure] = reading.of("figure")
    assert len(reading.texts) == 1
    assert all(word in figure.text for word in ("Cargo", "Grain", "Tonnes landed"))


def test_a_captioned_diagram_of_boxes_is_a_figure(page):
    for left, name in ((100, "Intake"), (250, "Filter"), (400, "Outfall")):
        page.canvas.rect(left, 792 - 240, 90, 40)
        page.text(left + 20, 224, name)
    page.rule(190, 220, 250, 220)
    page.rule(340, 220, 400, 220)
    page.text(100, 265, "Figure 2. The water's path")
    [figure] = page.read().elements
    assert figure.text == "Figure 2. The water's path\nIntake Filter Outfall"


def test_a_logo_is_dropped_but_not_other_pictures_in_one_place(page):
    for number, colour in enumerate(["red", "green", "blue", "yellow"]):
        page.picture(Image.new("RGB", (60, 60), "purple"), 480, 20, 60, 60)
        page.canvas.circle(90, 740, 25)
        page.canvas.circle(90, 740, 20)
        page.paragraph(72, 120, prose(f"berth {number}"))
        page.picture(Image.new("RGB", (60, 60), colour), 72, 300, 80, 80)
        page.next_page()
    assert [round(figure.region.top * 792) for figure in page.read().of("figure")] == [300] * 4


def test_prose_in_a_rounded_box_is_not_a_figure(page):
    page.canvas.roundRect(60, 792 - 180, 480, 100, 10)
    page.paragraph(72, 100, prose("quay"))
    assert [(e.kind, e.text) for e in page.read().elements] == [("text", prose("quay"))]
