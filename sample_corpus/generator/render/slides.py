"""A PowerPoint deck with speaker's notes and a native chart."""

from datetime import date
from io import BytesIO
from typing import Any

import pptx
import xlsxwriter
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.text import PP_ALIGN
from pptx.presentation import Presentation
from pptx.slide import Slide
from pptx.util import Inches, Pt

from ..model import FICTION_NOTICE, Chart, Deck, long_date
from . import office
from .style import GREY, NAVY, TEAL

# Layouts of python-pptx's default template.
COVER, BULLETS, TITLE_ONLY = 0, 1, 5


def render(deck: Deck) -> bytes:
    presentation = pptx.Presentation()
    cover = _add_slide(presentation, COVER, deck.title)
    _set_body(cover, (deck.subtitle, f"{deck.author}, {long_date(deck.dated)}"))
    footer = cover.shapes.add_textbox(Inches(0.5), Inches(6.9), Inches(9), Inches(0.3))
    footer.text_frame.text = FICTION_NOTICE
    font = footer.text_frame.paragraphs[0].runs[0].font
    font.size, font.color.rgb = Pt(10), _colour(GREY)
    for content in deck.slides:
        if isinstance(content.body, Chart):
            slide = _add_slide(presentation, TITLE_ONLY, content.title)
            _add_chart(slide, content.body, deck.dated)
        else:
            slide = _add_slide(presentation, BULLETS, content.title)
            _set_body(slide, content.body)
        notes = slide.notes_slide.notes_text_frame
        assert notes is not None  # The default notes master has a text placeholder.
        notes.text = content.notes
    return office.save(presentation, deck.title, deck.author, deck.dated)


def _add_slide(presentation: Presentation, layout: int, title: str) -> Slide:
    slide: Slide = presentation.slides.add_slide(presentation.slide_layouts[layout])
    frame = slide.placeholders[0].text_frame
    frame.text = title
    line = frame.paragraphs[0]
    line.alignment = PP_ALIGN.CENTER if layout == COVER else PP_ALIGN.LEFT
    font = line.runs[0].font
    font.size, font.bold, font.color.rgb = Pt(32), True, _colour(NAVY)
    return slide


def _set_body(slide: Slide, lines: tuple[str, ...]) -> None:
    frame = slide.placeholders[1].text_frame
    frame.text = "\n".join(lines)
    for line in frame.paragraphs:
        line.space_after = Pt(12)
        line.runs[0].font.size = Pt(22)


def _add_chart(slide: Slide, content: Chart, dated: date) -> None:
    # python-pptx leaves chart data untyped and misstates what add_chart returns.
    shapes: Any = slide.shapes
    data: Any = CategoryChartData()  # type: ignore[no-untyped-call]
    data.categories = list(content.values)
    data.add_series(content.unit, list(content.values.values()))
    place = (Inches(0.7), Inches(1.6), Inches(8.6), Inches(5.2))
    chart = shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *place, data).chart
    chart.font.size = Pt(14)
    chart.has_legend = chart.value_axis.has_major_gridlines = False
    chart.chart_title.text_frame.text = content.caption
    series = chart.series[0]
    series.data_labels.show_value = True
    series.format.fill.solid()
    series.format.fill.fore_color.rgb = _colour(TEAL)
    chart.part.chart_workbook.update_from_xlsx_blob(_chart_workbook(content, dated))


def _chart_workbook(content: Chart, dated: date) -> bytes:
    """The chart's data, without the current time that python-pptx would stamp on it."""
    output = BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        book.set_properties({"created": office.noon(dated)})
        sheet = book.add_worksheet()
        sheet.write_column("A2", list(content.values))
        sheet.write_column("B1", [content.unit, *content.values.values()])
    return output.getvalue()


def _colour(code: str) -> RGBColor:
    return RGBColor(*bytes.fromhex(code.removeprefix("#")))  # type: ignore[no-untyped-call]
