"""A grid as an Excel workbook: the answers, their evidence, and counts."""

import datetime
import io
import math
import textwrap
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, get_args

import xlsxwriter

from stackroom.core.errors import InputError
from stackroom.core.passages import labelled
from stackroom.core.results import Citation
from stackroom.grid.display import in_full, row_names, status_in_words
from stackroom.grid.values import CellStatus, Grid, GridCell, Review
from stackroom.text.units import SCALES, is_money

_SHADES = {"doubtful": "#FFE8A3", "unreadable": "#D9D9D9", "failed": "#F8C9C4"}
_SHADES |= {"confirmed": "#D8EFD9", "corrected": "#D6E6FA"}
_WIDTHS = {"text": 36, "number": 22, "date": 16, "yes/no": 20, "list": 44}
_FIRST_DAY = datetime.date(1900, 3, 1)  # Spreadsheets disagree on the days before it.
_LINE_POINTS = 15
_MAX_POINTS = 409
_MAX_ROWS = 1_048_575
_MAX_LINKS = 65_530


def write_workbook(grid: Grid, path: Path, *, full_pages: bool) -> None:
    # In memory, since the documents' words must not pass through a shared temporary folder.
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        writer = _Writer(book, grid)
        writer.answers()
        writer.evidence(full_pages)
        writer.counts()
    path.write_bytes(packed.getvalue())


class _Writer:
    """Text goes in through `write_string` only, which never makes a formula or a link of it."""

    def __init__(self, book: Any, grid: Grid) -> None:
        self._book = book
        self._grid = grid
        self._widths: list[int] = []  # Of the sheet being written.
        self._rows = list(zip(row_names(grid), grid.rows, strict=True))
        self._format = cache(lambda **style: book.add_format({"valign": "top", **style}))

    def answers(self) -> None:
        columns = {q.name: _WIDTHS[q.type or "text"] for q in self._grid.questions}
        sheet = self._sheet("Grid", {"doc": 42, **columns}, len(self._rows))
        for line, (doc, row) in enumerate(self._rows, 1):
            self._text(sheet, line, 0, doc)
            self._fit_height(sheet, line, [doc, *(cell.answer for cell in row.cells)])
            if row.unread:
                sheet.write_comment(line, 0, f"Not read in full. {row.unread}")
            for column, cell in enumerate(row.cells, 1):
                self._answer(sheet, line, column, cell)

    def evidence(self, full_pages: bool) -> None:
        lines = [
            (doc, row.path, question.name, cell, citation)
            for doc, row in self._rows
            for question, cell in zip(self._grid.questions, row.cells, strict=True)
            for citation in cell.citations or [None]
        ]
        widths = {"doc": 32, "question": 30, "status": 12, "answer": 22, "quote": 70, "page": 10}
        widths |= {"file": 28, "note": 40} | ({"page text": 100} if full_pages else {})
        sheet = self._sheet("Evidence", widths, len(lines))
        for line, (doc, path, name, cell, citation) in enumerate(lines, 1):
            source = citation.source if citation else None
            notes = [cell.reason, "Read by OCR." if source and source.ocr else None]
            found = [_quoted(citation), citation.source.anchor] if citation else [None, None]
            said = [doc, name, status_in_words(cell), cell.answer, *found, Path(path).name]
            self._texts(sheet, line, [*said, " ".join(filter(None, notes))])
            if source and source.page:
                sheet.write_number(line, 5, source.page, self._format(align="left"))
            if citation and full_pages:
                self._text(sheet, line, 8, citation.before + citation.quote + citation.after)
            if line <= _MAX_LINKS and Path(path).is_absolute():
                link = self._format(font_color="blue", underline=1, text_wrap=True)
                sheet.write_url(line, 6, _link(path), link, _plain(Path(path).name))

    def counts(self) -> None:
        statuses = [status.replace("_", " ") for status in get_args(CellStatus)]
        if any(cell.review for row in self._grid.rows for cell in row.cells):
            statuses += get_args(Review)
        headings = dict.fromkeys(["type", *statuses, "yes", "no"], 12)
        questions = self._grid.questions
        sheet = self._sheet("Counts", {"name": 30, "question": 60, **headings}, len(questions))
        for index, question in enumerate(questions):
            cells = [row.cells[index] for row in self._grid.rows]
            tally = Counter(map(status_in_words, cells))
            numbers = [tally[status] for status in statuses]
            if question.type == "yes/no":
                numbers += [sum(cell.value is side for cell in cells) for side in (True, False)]
            self._texts(sheet, index + 1, [question.name, question.question, question.type])
            sheet.write_row(index + 1, 3, numbers, self._format(align="left"))

    def _sheet(self, name: str, widths: dict[str, int], rows: int) -> Any:
        if rows > _MAX_ROWS:
            raise InputError(f"A sheet holds {_MAX_ROWS:,} rows, not {rows:,}. Use .csv or .json.")
        sheet = self._book.add_worksheet(name)
        self._widths = list(widths.values())
        for column, (heading, width) in enumerate(widths.items()):
            sheet.set_column(column, column, width)
            style = self._format(bold=True, text_wrap=True, bg_color="#DDE5F0", border=1)
            sheet.write_string(0, column, _plain(heading), style)
        self._fit_height(sheet, 0, list(widths))
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, rows, len(widths) - 1)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.hide_gridlines(0)  # That is, show them in print too.
        return sheet

    def _fit_height(self, sheet: Any, line: int, texts: Sequence[str | None]) -> None:
        """Not every spreadsheet program makes room for wrapped text by itself."""
        pairs = zip(texts, self._widths, strict=False)
        lines = max(len(textwrap.wrap(text or "", width - 2)) for text, width in pairs)
        if lines > 1:
            sheet.set_row(line, min(lines * _LINE_POINTS, _MAX_POINTS))

    def _texts(self, sheet: Any, line: int, texts: Sequence[str | None]) -> None:
        self._fit_height(sheet, line, texts)
        for column, text in enumerate(texts):
            if text:
                self._text(sheet, line, column, text)

    def _text(self, sheet: Any, line: int, column: int, text: str, **style: str) -> None:
        # The prefix keeps it text even after someone edits the cell.
        shown = self._format(text_wrap=True, quote_prefix=True, **style)
        sheet.write_string(line, column, _plain(text), shown)

    def _answer(self, sheet: Any, line: int, column: int, cell: GridCell) -> None:
        mark = cell.review or cell.status
        shade = {"bg_color": _SHADES[mark]} if mark in _SHADES else {}
        if (number := in_full(cell)) is not None:
            style = self._format(num_format=_number_format(cell), **shade)
            sheet.write_number(line, column, number, style)
        elif isinstance(cell.value, datetime.date) and cell.value >= _FIRST_DAY:
            style = self._format(num_format="yyyy-mm-dd", align="left", **shade)
            sheet.write_datetime(line, column, cell.value, style)
        elif cell.answer:
            self._text(sheet, line, column, cell.answer, **shade)
        elif shade:
            sheet.write_blank(line, column, None, self._format(**shade))
        if cell.reason:
            sheet.write_comment(
                line, column, f"{status_in_words(cell).capitalize()}. {cell.reason}"
            )


def _plain(text: str) -> str:
    """XlsxWriter takes text between <r> and </r> for markup. A file's name may not be Unicode."""
    return text.encode(errors="replace").decode() + " " * text.endswith("</r>")


def _link(path: str) -> str:
    """In capitals, or XlsxWriter makes a relative Windows path of it."""
    return Path(path).as_uri().replace("file:", "FILE:", 1)


def _number_format(cell: GridCell) -> str:
    """The number as the document states it. Each trailing comma shows a thousandth of it."""
    unit = (cell.unit or "").replace('"', "")
    thousands, rest = divmod(round(math.log10(SCALES.get(cell.scale or "", 1))), 3)
    decimals = -min(int(Decimal(str(cell.value)).as_tuple().exponent), 0)
    if decimals and is_money(unit):
        decimals = max(decimals, 2)
    is_grouped = unit or cell.scale or "," in (cell.answer or "")  # Which a year is not.
    figure = ("#,##0" if is_grouped else "0") + f".{'0' * decimals}".rstrip(".")
    if cell.scale and not rest:  # No format shows lakhs, so those are given in full.
        figure += "," * thousands + f'" {cell.scale}"'
    if not unit:
        return figure
    return f'"{unit}"{figure}' if unit in "£$€¥" else f'{figure}"{" " * (unit != "%")}{unit}"'


def _quoted(citation: Citation) -> str:
    """A row's cells mean little without their headers and caption."""
    if not citation.columns:
        return citation.quote
    row = labelled(citation.quote, citation.columns, "; ")
    return f"{citation.caption} {row}".strip()
