"""Writes the same formatted paragraphs, and the same table, in every format."""

import io
from dataclasses import dataclass
from email.message import EmailMessage
from html import escape

import docx
import pptx
import xlsxwriter
import xlwt
from reportlab.pdfgen.canvas import Canvas

from tests.documents.reading import saved, zipped


@dataclass(frozen=True)
class Run:
    text: str
    look: str = ""  # One of LOOKS.


LOOKS = ("struck", "hidden", "white", "raised", "lowered", "symbol", "bold")


def write_docx(paragraphs, *, by_style=False):
    document = docx.Document()
    styles = {look: document.styles.add_style(look, 2) for look in LOOKS}
    for look, style in styles.items():
        _word_font(style.font, look)
    for runs in paragraphs:
        paragraph = document.add_paragraph()
        for run in runs:
            added = paragraph.add_run(run.text, styles.get(run.look) if by_style else None)
            _word_font(added.font, "" if by_style else run.look)
    return saved(document)


def _word_font(font, look):
    names = {"struck": "strike", "raised": "superscript", "lowered": "subscript"}
    if look == "symbol":
        font.name = "Symbol"
    elif look == "white":
        font.color.rgb = docx.shared.RGBColor(255, 255, 255)
    elif look:
        setattr(font, names.get(look, look), True)


_OPEN_STYLES = {
    "struck": 'text-line-through-style="solid"',
    "hidden": 'display="none"',
    "white": 'color="#ffffff"',
    "raised": 'text-position="super 58%"',
    "lowered": 'text-position="-33% 58%"',
    "symbol": 'font-name="Symbol"',
    "bold": 'font-weight="bold"',
}


def open_document(body, kind="text", **more):
    """Its automatic styles only inherit from those that it shares."""
    shared = "".join(
        f'<style family="text" name="{look}"><text-properties {properties}/></style>'
        for look, properties in _OPEN_STYLES.items()
    )
    own = "".join(f'<style family="text" name="T{x}" parent-style-name="{x}"/>' for x in LOOKS)
    content = f"<automatic-styles>{own}</automatic-styles><body>{body}</body>"
    members = {
        "mimetype": f"application/vnd.oasis.opendocument.{kind}",
        "styles.xml": f"<document><styles>{shared}</styles></document>",
        "content.xml": f'<document xmlns:d="urn:drawing:1.0">{content}</document>',
    }
    return zipped(members | more)


def _open_paragraph(runs):
    spans = (f'<span style-name="T{run.look}">{escape(run.text)}</span>' for run in runs)
    return f"<p>{''.join(spans)}</p>"


def write_odt(paragraphs):
    return open_document("".join(map(_open_paragraph, paragraphs)))


def write_ods(paragraphs):
    rows = (
        f"<table-row><table-cell>{_open_paragraph(p)}</table-cell></table-row>" for p in paragraphs
    )
    return open_document(f'<table name="S">{"".join(rows)}</table>', "spreadsheet")


def write_rtf(paragraphs):
    codes = (r"\strike", r"\v", r"\cf1", r"\super", r"\sub", r"\f1", r"\b")
    words = dict(zip(LOOKS, codes, strict=True)) | {"": r"\i0"}
    head = r"{\fonttbl{\f0 Times;}{\f1\fcharset2{\*\panose 0505}Symbol;}}"
    head += r"{\colortbl;\red255\green255\blue255;}"
    body = ("".join(f"{{{words[r.look]} {r.text}}}" for r in runs) for runs in paragraphs)
    return r"{\rtf1\ansi\deff0" + head + r"\par ".join(body) + "}"


_CSS = {
    "struck": "text-decoration: red line-through",
    "hidden": "display: none",
    "white": "color: #fff",
    "raised": "vertical-align: super",
    "lowered": "vertical-align: sub",
    "symbol": "font-family: 'Symbol', serif",
    "bold": "font-weight: 700",
}
_TAGS = {
    "struck": "del",
    "hidden": "span hidden",
    "white": 'font color="white"',
    "raised": "sup",
    "lowered": "sub",
    "symbol": 'font face="Symbol"',
    "bold": "b",
}
_SHEET = "".join(f"p .{look} {{{css}}}" for look, css in _CSS.items())


def _marked_up(runs, way):
    def tagged(run):
        tag = {
            "tags": _TAGS.get(run.look, "i"),
            "inline": f'span style="{_CSS.get(run.look, "")}"',
            "classes": f'span class="{run.look}"',
        }[way]
        return f"<{tag}>{escape(run.text)}</{tag.split()[0]}>"

    return "".join(map(tagged, runs))


def write_html(paragraphs, way="tags", head=f"<style>{_SHEET}</style>"):
    body = "".join(f"<p>{_marked_up(runs, way)}</p>" for runs in paragraphs)
    return f"<html><head>{head}</head><body>{body}</body></html>"


def write_epub(paragraphs):
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
            "book.opf": '<package><manifest><item id="a" href="text/a.xhtml"/></manifest>'
            '<spine><itemref idref="a"/></spine></package>',
            "text/a.xhtml": write_html(
                paragraphs, "classes", '<link rel="stylesheet" href="../a.css"/>'
            ),
            "a.css": _SHEET,
        }
    )


def write_mail(paragraphs):
    message = EmailMessage()
    message.set_content(write_html(paragraphs, "inline"), "html")
    return bytes(message)


def write_markdown(paragraphs):
    return "\n\n".join(_marked_up(runs, "tags") for runs in paragraphs)


def write_pptx(paragraphs):
    attributes = {
        "struck": {"strike": "sngStrike"},
        "raised": {"baseline": "30000"},
        "lowered": {"baseline": "-25000"},
        "bold": {"b": "1"},
    }
    deck = pptx.Presentation()
    frame = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9).text_frame
    for runs in paragraphs:
        paragraph = frame.add_paragraph()
        for run in runs:
            added = paragraph.add_run()
            added.text, added.font.name = run.text, "Symbol" if run.look == "symbol" else None
            added.font._element.attrib.update(attributes.get(run.look, {}))
            if run.look == "white":
                added.font.color.rgb = pptx.dml.color.RGBColor(255, 255, 255)
    return saved(deck)


def workbook(fill):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        fill(book, book.add_worksheet("S"))
    return file.getvalue()


def write_xlsx(paragraphs):
    fonts = {
        "struck": {"font_strikeout": True},
        "white": {"font_color": "white"},
        "raised": {"font_script": 1},
        "lowered": {"font_script": 2},
        "symbol": {"font_name": "Symbol"},
        "bold": {"bold": True},
    }

    def fill(book, sheet):
        for row, runs in enumerate(paragraphs):
            pieces = [(book.add_format(fonts.get(run.look, {})), run.text) for run in runs]
            sheet.write_rich_string(row, 0, *(each for piece in pieces for each in piece))

    return workbook(fill)


def write_xls(paragraphs):
    fonts = {
        "struck": "struck_out on",
        "white": "colour white",
        "raised": "escapement superscript",
        "lowered": "escapement subscript",
        "symbol": "name Symbol",
        "bold": "bold on",
    }
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    for row, runs in enumerate(paragraphs):
        pieces = [(run.text, xlwt.easyfont(fonts.get(run.look, "italic on"))) for run in runs]
        sheet.write_rich_text(row, 0, pieces)
    return saved(book)


def write_pdf(paragraphs, *, by_annotation=False, turned=False):
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(1200, 1200))
    canvas.setPageRotation(90 * turned)
    for number, runs in enumerate(paragraphs):
        x, y = 72, 1000 - 40 * number
        for run in runs:
            font = {"symbol": "Symbol", "bold": "Helvetica-Bold"}.get(run.look, "Helvetica")
            size, rise = {"raised": (7, 4), "lowered": (7, -2)}.get(run.look, (11, 0))
            shown = run.text.replace("m", "\xb5") if run.look == "symbol" else run.text
            canvas.setFont(font, size)
            canvas.setFillGray(run.look == "white")
            canvas.drawString(x, y + rise, shown, mode=3 * (run.look == "hidden"))
            canvas._code.append("0 Tr")
            width = canvas.stringWidth(shown, font, size)
            if run.look == "struck" and by_annotation:
                canvas.highlightAnnotation("", (x, y - 3, x + width, y + 10))
            elif run.look == "struck":
                canvas.line(x, y + 3, x + width, y + 3)
            x += 0 if run.look in ("hidden", "white") else width
    canvas.save()
    return file.getvalue().replace(b"/Highlight", b"/StrikeOut")


@dataclass(frozen=True)
class Span:
    """A table's cell, at its top left."""

    row: int
    column: int
    text: str
    across: int = 1
    down: int = 1


def _size(cells):
    return max(c.row + c.down for c in cells), max(c.column + c.across for c in cells)


def _places(cells):
    """Each place in each row, with the cell that covers it."""
    covered = {
        (cell.row + down, cell.column + across): cell
        for cell in cells
        for down in range(cell.down)
        for across in range(cell.across)
    }
    height, width = _size(cells)
    return [[(r, c, covered[r, c]) for c in range(width)] for r in range(height)]


def _fill_office_table(table, cells):
    for cell in cells:
        first = table.cell(cell.row, cell.column)
        if cell.across * cell.down > 1:
            first.merge(table.cell(cell.row + cell.down - 1, cell.column + cell.across - 1))
        first.text = cell.text


def table_docx(cells):
    document = docx.Document()
    _fill_office_table(document.add_table(*_size(cells)), cells)
    return saved(document)


def table_pptx(cells):
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    _fill_office_table(shapes.add_table(*_size(cells), 0, 0, 900, 900).table, cells)
    return saved(deck)


def table_html(cells):
    def row(places):
        own = (cell for r, c, cell in places if (r, c) == (cell.row, cell.column))
        return "".join(f"<td colspan={c.across} rowspan={c.down}>{c.text}</td>" for c in own)

    return f"<table>{''.join(f'<tr>{row(places)}</tr>' for places in _places(cells))}</table>"


def table_open(cells, kind):
    def place(row, column, cell):
        if (row, column) != (cell.row, cell.column):
            return "<covered-table-cell/>"
        spans = f'number-columns-spanned="{cell.across}" number-rows-spanned="{cell.down}"'
        return f"<table-cell {spans}><p>{cell.text}</p></table-cell>"

    rows = (f"<table-row>{''.join(place(*p) for p in row)}</table-row>" for row in _places(cells))
    return open_document(f'<table name="S">{"".join(rows)}</table>', kind)


def table_rtf(cells):
    text = r"{\rtf1 "
    for places in _places(cells):
        text += r"\trowd"
        for row, column, cell in places:
            text += r"\clmrg" * (column > cell.column) + r"\clvmrg" * (row > cell.row)
            text += rf"\cellx{900 * (column + 1)}"
        for row, column, cell in places:
            text += rf"\intbl {cell.text * ((row, column) == (cell.row, cell.column))}\cell"
        text += r"\row"
    return text + "}"


def table_xlsx(cells):
    def fill(book, sheet):
        for c in cells:
            if c.across * c.down > 1:
                sheet.merge_range(c.row, c.column, c.row + c.down - 1, c.column + c.across - 1, "")
            sheet.write(c.row, c.column, int(c.text) if c.text.isdecimal() else c.text)

    return workbook(fill)


def table_xls(cells):
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    for c in cells:
        sheet.write_merge(c.row, c.row + c.down - 1, c.column, c.column + c.across - 1, c.text)
    return saved(book)


def table_csv(cells):
    """It cannot merge, so it repeats."""
    return "\n".join(",".join(cell.text for *_, cell in row) for row in _places(cells))


def table_pdf(cells):
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(1200, 800))
    canvas.setFont("Helvetica", 10)
    for cell in cells:
        left, top = 50 + 70 * cell.column, 700 - 20 * cell.row
        canvas.rect(left, top, 70 * cell.across, -20 * cell.down)
        canvas.drawCentredString(left + 35 * cell.across, top - 14, cell.text)
    canvas.save()
    return file.getvalue()


def word_body(body, **parts):
    """A Word file from bare XML. `parts` are linked by their kind, such as "numbering"."""
    links = "".join(f'<r Id="{kind}" Type="x/{kind}" Target="{kind}.xml"/>' for kind in parts)
    return zipped(
        {
            "_rels/.rels": '<r><r Id="1" Type="x/officeDocument" Target="word/document.xml"/></r>',
            "word/document.xml": f"<document><body>{body}</body></document>",
            "word/_rels/document.xml.rels": f"<r>{links}</r>",
            **{f"word/{kind}.xml": f"<all>{xml}</all>" for kind, xml in parts.items()},
        }
    )
