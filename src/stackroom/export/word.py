"""DOCX, with Word's own styles, so that its navigation pane and a house template both work."""

import datetime
import io
from collections.abc import Sequence
from typing import Any, cast

import docx
from docx.document import Document
from docx.enum.table import WD_TABLE_DIRECTION
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt
from docx.text.paragraph import Paragraph as WordParagraph
from docx.text.run import Run as WordRun
from lxml import etree

from stackroom.export.direction import stretches
from stackroom.export.paper import (
    Block,
    Contents,
    Heading,
    Item,
    Items,
    Line,
    Note,
    Paper,
    Paragraph,
    Picture,
    Run,
    Table,
    runs_rtl,
)
from stackroom.export.word_styles import TEXT_WIDTH, set_up

_ROLES = {
    "body": "Normal",
    "lead": "Lead",
    "notice": "Notice",
    "caption": "Caption",
    "small": "Small",
}
_RUNS = {
    "strong": "Strong",
    "aside": "Aside",
    "inference": "Inference",
    "warning": "Warning",
    "code": "Checksum",
}
_BULLETS = ("List Bullet", "List Bullet 2", "List Bullet 3")
_INDENT_POINTS = 18
_PICTURE_POINTS = 240  # At its tallest.
_POINTS_A_PIXEL = 0.6
_PROPERTY_CHARACTERS = 255


def render(paper: Paper) -> bytes:
    document = docx.Document()
    set_up(document)
    about = document.core_properties
    about.title = paper.title[:_PROPERTY_CHARACTERS]
    about.author, about.comments = "", ""
    about.created = about.modified = datetime.datetime.now(datetime.UTC)
    _write(document.add_paragraph(style="Title"), (Run(paper.title),))
    document.add_paragraph(paper.byline, "Subtitle")
    for at, block in enumerate(paper.blocks):
        _block(document, block, at, paper)
    for note in paper.notes:
        _note(document, note, len(paper.blocks) + note.id)
    data = io.BytesIO()
    document.save(data)
    return data.getvalue()


def _block(document: Document, block: Block, at: int, paper: Paper) -> None:
    match block:
        case Heading():
            heading = document.add_heading(level=1)
            _write(heading, (Run(block.text),))
            _bookmark(heading, f"part_{at}", at)
        case Paragraph():
            paragraph = document.add_paragraph(style=_ROLES[block.role])
            _write(paragraph, block.line)
            if block.anchor:
                _bookmark(paragraph, block.anchor, at)
        case Items():
            if block.title:
                document.add_heading(block.title, 2)
            _items(document, block.items, 0)
        case Table():
            _table(document, block)
            if at + 1 < len(paper.blocks) and isinstance(paper.blocks[at + 1], Table):
                document.add_paragraph(style="Small")  # Word joins tables that touch.
        case Picture():
            _picture(document, block)
        case Contents():
            document.add_paragraph("Contents", "TOC Heading")
            for index, text in paper.headings.items():
                _link(document.add_paragraph(style="Contents Entry"), text, f"part_{index}", None)


def _items(document: Document, items: Sequence[Item], depth: int) -> None:
    for item in items:
        paragraph = document.add_paragraph(style=_BULLETS[min(depth, len(_BULLETS) - 1)])
        if depth >= len(_BULLETS):
            paragraph.paragraph_format.left_indent = Pt(_INDENT_POINTS * (depth + 1))
        _write(paragraph, item.line)
        _items(document, item.children, depth + 1)


def _table(document: Document, table: Table) -> None:
    rows = table.all_rows
    grid = document.add_table(len(rows), len(table.numeric), "Report Table")
    grid.autofit = False
    rtl = table.rtl
    if rtl:
        grid.table_direction = WD_TABLE_DIRECTION.RTL
    widths = [Pt(TEXT_WIDTH.pt * share) for share in table.shares]
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = width
    for row, lines in zip(grid.rows, rows, strict=True):
        row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
        for cell, line, numeric, width in zip(row.cells, lines, table.numeric, widths, strict=True):
            cell.width = width
            paragraph = cell.paragraphs[0]
            paragraph.style = "Table Text"
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if numeric else None
            _write(paragraph, line, rtl=rtl and not numeric)
    if table.header:
        grid.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))


def _picture(document: Document, picture: Picture) -> None:
    scale = min(_POINTS_A_PIXEL, TEXT_WIDTH.pt / picture.width, _PICTURE_POINTS / picture.height)
    paragraph = document.add_paragraph()
    paragraph.paragraph_format.keep_with_next = True
    shape = paragraph.add_run().add_picture(io.BytesIO(picture.data), Pt(picture.width * scale))
    shape._inline.docPr.set("descr", picture.description)


def _note(document: Document, note: Note, number: int) -> None:
    paragraph = document.add_paragraph(f"[{note.id}]\t", "Source")
    paragraph.add_run(note.reference, "Strong").add_break()
    _runs(paragraph, note.captioned, None)
    _bookmark(paragraph, f"source_{note.id}", number)


def _write(paragraph: WordParagraph, line: Line, *, rtl: bool | None = None) -> None:
    """In the direction of its own words, unless one is given."""
    rtl = runs_rtl(line) if rtl is None else rtl
    if rtl:
        properties: Any = paragraph._p.get_or_add_pPr()
        properties.insert_element_before(OxmlElement("w:bidi"), "w:ind", "w:jc")
    for at, run in enumerate(line):
        if at and run.style == "code":
            paragraph.add_run().add_break()
        elif at:
            _run(paragraph, " ", None, rtl=rtl)
        if run.link:
            _link(paragraph, run.text, run.link, _RUNS.get(run.style))
        else:
            _runs(paragraph, run.text, _RUNS.get(run.style))
        for id in run.cites:
            _link(paragraph, f"\N{WORD JOINER}[{id}]", f"source_{id}", "Citation")


def _runs(paragraph: WordParagraph, text: str, style: str | None) -> list[WordRun]:
    return [_run(paragraph, part, style, rtl=rtl) for part, rtl in stretches(text)]


def _run(paragraph: WordParagraph, text: str, style: str | None, *, rtl: bool) -> WordRun:
    run = paragraph.add_run(text, style)
    if rtl:
        run.font.rtl = True
    return run


def _link(paragraph: WordParagraph, text: str, bookmark: str, style: str | None) -> None:
    link = OxmlElement("w:hyperlink", {qn("w:anchor"): bookmark})
    link.extend(run._r for run in _runs(paragraph, text, style))
    _xml(paragraph).append(link)


def _bookmark(paragraph: WordParagraph, name: str, number: int) -> None:
    id = {qn("w:id"): str(number)}
    _xml(paragraph).insert(1, OxmlElement("w:bookmarkStart", {**id, qn("w:name"): name}))
    _xml(paragraph).append(OxmlElement("w:bookmarkEnd", id))


def _xml(paragraph: WordParagraph) -> etree._Element:
    """python-docx has no calls for bookmarks, or for links to them."""
    return cast(etree._Element, paragraph._p)
