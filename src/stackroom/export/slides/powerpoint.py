"""PPTX, with placeholders and native tables, so that it can be outlined, edited and restyled."""

import copy
import datetime
import io
import re
from typing import Any

from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.oxml.ns import qn
from pptx.presentation import Presentation
from pptx.util import Pt

from stackroom.export.direction import is_rtl, stretches
from stackroom.export.paper import Line, Run, runs_rtl
from stackroom.export.slides import master
from stackroom.export.slides.layout import laid_out
from stackroom.export.slides.parts import BODY, CELL_SIDE, PlacedPicture, PlacedTable, Slide, Text
from stackroom.export.slides.storyline import Storyline
from stackroom.export.slides.text_size import REMARKS, mark_size, marks, size_of

_COLOURS = {
    "aside": MSO_THEME_COLOR.ACCENT_2,
    "inference": MSO_THEME_COLOR.ACCENT_1,
    "warning": MSO_THEME_COLOR.ACCENT_3,
}
_HEBREW = re.compile("[\u0590-\u05ff]")
_SUPERSCRIPT = "30000"  # Thousandths of a percent above the baseline.
_PROPERTY_CHARACTERS = 255


def render(story: Storyline) -> bytes:
    deck = master.empty_deck()
    about = deck.core_properties
    about.title = story.title[:_PROPERTY_CHARACTERS]
    about.author = about.last_modified_by = about.comments = ""
    about.created = about.modified = datetime.datetime.now(datetime.UTC)
    for number, slide in enumerate(laid_out(story), 1):
        _slide(deck, slide, number)
    data = io.BytesIO()
    deck.save(data)
    return data.getvalue()


def _slide(deck: Presentation, slide: Slide, number: int) -> None:
    layout: Any = deck.slide_layouts.get_by_name(slide.layout)
    drawn: Any = deck.slides.add_slide(layout)
    texts = {
        0: slide.title,
        master.LABEL: slide.label,
        master.BODY: slide.body,
        master.SOURCE: slide.source,
    }
    for placeholder in list(drawn.placeholders):
        if text := texts[placeholder.placeholder_format.idx]:
            _fill(placeholder, text)
        else:  # It would show its prompt to whoever edits the deck.
            placeholder.element.getparent().remove(placeholder.element)
    if slide.layout == "Points" and slide.body and slide.body.area != BODY:
        body = drawn.placeholders[master.BODY]
        body.left, body.top, body.width, body.height = map(Pt, slide.body.area)
    for part in slide.parts:
        match part:
            case Text():
                _text_box(drawn.shapes, part)
            case PlacedTable():
                _table(drawn.shapes, part)
            case PlacedPicture():
                _picture(drawn.shapes, part)
    if slide.layout != "Title":
        _number(drawn.shapes, layout, number)
    if slide.notes:
        _notes(drawn.notes_slide.notes_text_frame, slide.notes)


def _fill(shape: Any, text: Text) -> None:
    frame = shape.text_frame
    for at, line in enumerate(text.lines):
        paragraph = frame.add_paragraph() if at else frame.paragraphs[0]
        if text.gap:
            paragraph.space_after = Pt(text.gap)
        _write(paragraph, line, text.size, rtl=runs_rtl(line))


def _text_box(shapes: Any, text: Text) -> None:
    box = shapes.add_textbox(*map(Pt, text.area))
    frame = box.text_frame
    frame.word_wrap, frame.auto_size = True, MSO_AUTO_SIZE.NONE
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    _fill(box, text)


def _table(shapes: Any, placed: PlacedTable) -> None:
    rows, numeric = placed.table.all_rows, placed.table.numeric
    table = shapes.add_table(len(rows), len(numeric), *map(Pt, placed.area)).table
    table.first_row, table.horz_banding = bool(placed.table.header), False
    table._tbl.tblPr.find(qn("a:tableStyleId")).text = master.TABLE_STYLE
    if placed.rtl:
        table._tbl.tblPr.set("rtl", "1")
    for column, width in zip(table.columns, placed.widths, strict=True):
        column.width = Pt(width)
    for row, lines, height in zip(table.rows, rows, placed.heights, strict=True):
        row.height = Pt(height)
        for cell, line, is_number in zip(row.cells, lines, numeric, strict=True):
            cell.margin_left = cell.margin_right = Pt(CELL_SIDE)
            cell.margin_top = cell.margin_bottom = Pt(placed.padding)
            cell.vertical_anchor = MSO_ANCHOR.TOP
            paragraph = cell.text_frame.paragraphs[0]
            _write(paragraph, line, placed.size, rtl=runs_rtl(line))
            if is_number or placed.rtl:
                paragraph.alignment = PP_ALIGN.RIGHT
            # An empty cell would have the default size, and make its row taller.
            paragraph._p.get_or_add_endParaRPr().set("sz", str(placed.size * 100))


def _picture(shapes: Any, figure: PlacedPicture) -> None:
    picture = shapes.add_picture(io.BytesIO(figure.picture.data), *map(Pt, figure.area))
    picture.element.nvPicPr.cNvPr.set("descr", figure.picture.description)


def _number(shapes: Any, layout: Any, number: int) -> None:
    """python-pptx leaves a layout's slide number off its slides."""
    model = layout.placeholders.get(idx=master.NUMBER)
    shapes.clone_placeholder(model)
    body = shapes[-1].element.get_or_add_txBody()
    body.replace(body.find(qn("a:p")), copy.deepcopy(model.element.txBody.find(qn("a:p"))))
    body.find(f".//{qn('a:t')}").text = str(number)


def _notes(frame: Any, lines: tuple[str, ...]) -> None:
    for at, line in enumerate(lines):
        paragraph = frame.add_paragraph() if at else frame.paragraphs[0]
        _write(paragraph, (Run(line),), 12, rtl=is_rtl(line))


def _write(paragraph: Any, line: Line, size: int, *, rtl: bool) -> None:
    if rtl:
        paragraph.alignment = PP_ALIGN.RIGHT
        paragraph._p.get_or_add_pPr().set("rtl", "1")
    for at, run in enumerate(line):
        for text, leftward in stretches(" " * bool(at) + run.text):
            font = _add(paragraph, text, size_of(run, size))
            if leftward:  # PowerPoint orders digits and punctuation by a run's language.
                font._rPr.set("lang", "he-IL" if _HEBREW.search(text) else "ar-SA")
            if run.style in REMARKS:
                font.bold = run.style == "inference"
                font.color.theme_color = _COLOURS[run.style]
            elif run.style == "strong":
                font.bold = True
        if run.cites:
            font = _add(paragraph, marks(run), mark_size(size))
            font.bold, font.color.theme_color = False, MSO_THEME_COLOR.ACCENT_1
            font._rPr.set("baseline", _SUPERSCRIPT)


def _add(paragraph: Any, text: str, size: int) -> Any:
    run = paragraph.add_run()
    run.text, run.font.size = text, Pt(size)
    return run.font
