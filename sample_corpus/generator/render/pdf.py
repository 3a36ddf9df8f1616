"""Typed PDFs: one or two columns under a full-width title, with running headers."""

from functools import partial
from io import BytesIO
from xml.sax.saxutils import escape

from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    BaseDocTemplate,
    Flowable,
    Frame,
    KeepTogether,
    PageTemplate,
    Paragraph,
    Spacer,
)

from ..model import FICTION_NOTICE, Block, Chart, Diagram, Heading, Paper, Table, long_date
from . import figures, tables
from .style import GREY, NAVY, SANS, SANS_BOLD, SERIF, SERIF_ITALIC, TEAL, register_pdf_fonts

# Lengths are in points.
WIDTH, HEIGHT = A4
MARGIN = 62
GUTTER = 22
TITLE_DEPTH = 86

BODY = ParagraphStyle("body", fontName=SERIF, fontSize=11, leading=15, spaceAfter=7, allowWidows=0)
HEADING = ParagraphStyle(
    "heading",
    fontName=SANS_BOLD,
    fontSize=12,
    leading=15,
    textColor=NAVY,
    spaceBefore=11,
    spaceAfter=5,
    keepWithNext=1,
)
CAPTION = ParagraphStyle(
    "caption", fontName=SERIF_ITALIC, fontSize=10, leading=13, textColor=NAVY, spaceAfter=4
)


def render(paper: Paper) -> bytes:
    register_pdf_fonts()
    output = BytesIO()
    column_width = (WIDTH - 2 * MARGIN - GUTTER * (paper.columns - 1)) / paper.columns
    first = PageTemplate(
        "first",
        _columns(paper.columns, column_width, TITLE_DEPTH),
        onPage=partial(_first_page, paper),
        autoNextPageTemplate="later",
    )
    later = PageTemplate(
        "later", _columns(paper.columns, column_width, 8), onPage=partial(_later_page, paper)
    )
    document = BaseDocTemplate(
        output,
        pagesize=A4,
        pageTemplates=[first, later],
        title=paper.title,
        author=paper.author,
        subject=FICTION_NOTICE,
        initialFontName=SERIF,
        invariant=True,
    )
    document.build([_flowable(block, column_width) for block in paper.blocks])
    return output.getvalue()


def _columns(count: int, width: float, top_gap: float) -> list[Frame]:
    height = HEIGHT - 2 * MARGIN - top_gap
    lefts = (MARGIN + column * (width + GUTTER) for column in range(count))
    return [Frame(left, MARGIN, width, height, leftPadding=0, rightPadding=0) for left in lefts]


def _flowable(block: Block, width: float) -> Flowable:
    match block:
        case str():
            return Paragraph(escape(block), BODY)
        case Heading():
            return Paragraph(escape(block.text), HEADING)
        case Table():
            labels = [_caption(text) for text in (block.caption, block.scale_note) if text]
            return _set_apart(*labels, tables.draw(block, width))
        case Chart():
            return _set_apart(figures.chart(block, width), _caption(block.caption))
        case Diagram():
            return _set_apart(figures.diagram(block, width), _caption(block.caption))


def _caption(text: str) -> Flowable:
    return Paragraph(escape(text), CAPTION)


def _set_apart(*parts: Flowable) -> Flowable:
    return KeepTogether([Spacer(0, 5), *parts, Spacer(0, 10)])


def _first_page(paper: Paper, canvas: Canvas, _: BaseDocTemplate) -> None:
    canvas.setDateFormatter(lambda *_: f"D:{paper.dated:%Y%m%d}120000Z")
    top = HEIGHT - MARGIN
    canvas.setFillColor(TEAL)
    canvas.setFont(SANS_BOLD, 9)
    canvas.drawString(MARGIN, top, paper.author)
    canvas.setFillColor(NAVY)
    canvas.setFont(SANS_BOLD, 17.5)
    canvas.drawString(MARGIN, top - 33, paper.title)
    canvas.setFillColor(GREY)
    canvas.setFont(SANS, 10)
    canvas.drawString(MARGIN, top - 55, f"{paper.subtitle} · {long_date(paper.dated)}")
    canvas.setStrokeColor(TEAL)
    canvas.line(MARGIN, top - 70, WIDTH - MARGIN, top - 70)
    _footer(canvas)


def _later_page(paper: Paper, canvas: Canvas, _: BaseDocTemplate) -> None:
    _margin_line(canvas, HEIGHT - 44, paper.author, paper.title)
    canvas.setStrokeColor(GREY)
    canvas.setLineWidth(0.3)
    canvas.line(MARGIN, HEIGHT - 50, WIDTH - MARGIN, HEIGHT - 50)
    _footer(canvas)


def _footer(canvas: Canvas) -> None:
    _margin_line(canvas, 36, FICTION_NOTICE, f"Page {canvas.getPageNumber()}")


def _margin_line(canvas: Canvas, y: float, left: str, right: str) -> None:
    canvas.setFillColor(GREY)
    canvas.setFont(SANS, 7.5)
    canvas.drawString(MARGIN, y, left)
    canvas.drawRightString(WIDTH - MARGIN, y, right)
