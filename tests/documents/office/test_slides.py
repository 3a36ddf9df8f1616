import io

import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from stackroom.core import limits
from stackroom.core.elements import Description, Gap
from stackroom.core.errors import UnreadableError
from tests.documents.reading import only, png, records, saved, text_of, unzipped, zipped

PLACE = (0, 0, 10**6, 10**6)


@pytest.fixture(scope="module")
def deck():
    deck = pptx.Presentation()
    first, second = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    first.shapes.title.text, second.shapes.title.text = "Plan", "Traffic"
    first.shapes.add_group_shape().shapes.add_textbox(*PLACE).text = "Grouped"
    first.notes_slide.notes_text_frame.text = "Mention the tide"
    data = CategoryChartData(number_format="0%")
    data.categories = ["Leith", "Oban"]
    data.add_series("Share", [0.25, 0.75])
    chart = second.shapes.add_chart(XL_CHART_TYPE.PIE, *PLACE, data).chart
    chart.chart_title.text_frame.text = "Ships by port"
    for slide in (first, second):
        slide.shapes.add_picture(io.BytesIO(png()), 0, 0)
    return saved(deck)


def test_slides_are_pages_with_notes_and_chart_values(read, deck):
    parts = read("a.pptx", deck)
    assert only(Description, parts)[0].pages == 2
    (notes,) = (element for element in only("text", parts) if "tide" in element.text)
    assert (notes.page, notes.section) == (1, ("Plan", "Notes"))
    assert text_of(parts).startswith("Plan\nGrouped")
    assert records(parts) == [{"": "Leith", "Share": "25%"}, {"": "Oban", "Share": "75%"}]
    assert {(row.page, row.caption) for row in only("table", parts)} == {(2, "Ships by port")}
    assert len(only("figure", parts)) == 1


def test_a_damaged_slide_costs_only_that_slide(read, deck):
    parts = read("a.pptx", zipped(unzipped(deck) | {"ppt/slides/slide1.xml": "<broken"}))
    assert [gap.pages for gap in only(Gap, parts)] == [(1,)]
    assert "Traffic" in text_of(parts)


@pytest.mark.parametrize(
    "limit", ["MAX_PAGES", "MAX_FILE_BYTES", "MAX_ARCHIVE_BYTES", "MAX_ARCHIVE_MEMBERS"]
)
def test_limits(read, deck, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(UnreadableError, match="limit of 1 "):
        read("a.pptx", deck)
