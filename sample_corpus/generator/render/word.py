"""A Word file with real headings, tables and a footer."""

import docx
from docx.document import Document
from docx.shared import Mm

from ..model import FICTION_NOTICE, Heading, Paper, Table, long_date
from . import office


def render(paper: Paper) -> bytes:
    document = docx.Document()
    section = document.sections[0]
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.header.paragraphs[0].text = paper.author
    section.footer.paragraphs[0].text = FICTION_NOTICE
    document.add_heading(paper.title, level=0)
    document.add_paragraph(f"{paper.subtitle} · {long_date(paper.dated)}", style="Subtitle")
    for block in paper.blocks:
        match block:
            case str():
                document.add_paragraph(block)
            case Heading():
                document.add_heading(block.text)
            case Table():
                _add_table(document, block)
            case _:
                raise TypeError(f"figures are drawn only in PDFs: {block.caption}")
    return office.save(document, paper.title, paper.author, paper.dated)


def _add_table(document: Document, table: Table) -> None:
    document.add_paragraph(table.caption, style="Caption")
    grid = document.add_table(0, len(table.header), style="Light List Accent 1")
    for row in (table.header, *table.rows):
        for cell, text in zip(grid.add_row().cells, row, strict=True):
            cell.text = text
