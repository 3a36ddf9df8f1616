"""Excel workbooks up to 2003."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import xlrd

from stackroom.core.elements import Element, Gap, Part
from stackroom.documents.flow import Flow
from stackroom.documents.inline import LOWERED, RAISED, WHITE, Style, StyledText
from stackroom.documents.source import ReadOptions
from stackroom.documents.spreadsheets.conditional_formats import CellFormat, formatted
from stackroom.documents.spreadsheets.number_formats import BUILT_IN_FORMATS, show_number, show_text
from stackroom.documents.spreadsheets.page_margins import margin_paragraphs
from stackroom.documents.spreadsheets.xls_records import SheetRecords, sheet_records
from stackroom.documents.spreadsheets.xls_rules import xls_rules
from stackroom.documents.tables.cells import Cell
from stackroom.documents.tables.sheets import Sheet, cell_name

# The headers of a chart's substream and of the store of pictures ([MS-XLS] 2.4.21, [MS-ODRAW]).
_DRAWINGS = re.compile(rb"\x09\x08\x10\x00\x00\x06\x20\x00|\x89PNG\r\n|\xff\xd8\xff\xe0..JFIF")
_SHIFTS = {1: RAISED, 2: LOWERED}
_NO_FILL, _SOLID = 0, 1


def read_xls(path: Path, options: ReadOptions) -> Iterator[Part]:
    data = path.read_bytes()
    book = xlrd.open_workbook(
        file_contents=data,
        formatting_info=True,
        ragged_rows=True,
        on_demand=True,  # Or it would let go of the records.
        logfile=io.StringIO(),
    )
    flow = Flow(options)
    for stored, records in zip(book.sheets(), sheet_records(book), strict=True):
        yield from _SheetReader(book, stored, records).parts(flow)
    if _DRAWINGS.search(data):
        yield Gap(reason="Charts and pictures in an XLS file are not read. Save it as XLSX.")


class _SheetReader:
    def __init__(self, book: xlrd.Book, stored: xlrd.sheet.Sheet, records: SheetRecords) -> None:
        self._book = book
        self._stored = stored
        self._records = records
        self._sheet = Sheet(stored.name, hidden=bool(stored.visibility))
        self._rules = list(xls_rules(records.rules, self._colour, self._code))
        self._format = cache(self._cell_format)
        # What a filter leaves out or a collapsed group holds is only out of view.
        self._hidden_rows, self._hidden_columns = (
            {number for number, line in lines.items() if line.hidden and not line.outline_level}
            for lines in ({} if records.is_filtered else stored.rowinfo_map, stored.colinfo_map)
        )

    def parts(self, flow: Flow) -> Iterator[Part]:
        for place, code in self._records.margins.items():
            self._sheet.margins += margin_paragraphs(code, place)
        for row, column in self._records.uncalculated:
            self._sheet.report(row, column, "uncalculated")
        return self._sheet.parts(self._rows(), flow, self._unread(), self._comments())

    def _unread(self) -> Iterator[Gap]:
        if self._records.has_controls:
            yield Gap(reason="Tick boxes and lists in an XLS file are not read. Save it as XLSX.")
        if self._records.has_text_boxes:
            yield Gap(reason="Text boxes and shapes in an XLS file are not read. Save it as XLSX.")

    def _comments(self) -> Iterator[Element]:
        for (row, column), note in sorted(self._stored.cell_note_map.items()):
            if not self._is_hidden(row, column):
                yield self._sheet.comment(row, column, note.text)

    def _is_hidden(self, row: int, column: int) -> bool:
        return row in self._hidden_rows or column in self._hidden_columns

    def _rows(self) -> Iterator[list[Cell]]:
        merges = {(top, left): (r - left, b - top) for top, b, left, r in self._stored.merged_cells}
        for row in range(self._stored.nrows):
            cells = []
            for column, cell in enumerate(self._stored.row(row)):
                own = self._format(cell.xf_index or 0)
                text = self._shown(cell, own, row, column) if cell.value != "" else ""
                if text and self._is_hidden(row, column):
                    self._sheet.report(row, column, "hidden")
                    text = ""
                across, down = merges.get((row, column), (1, 1))
                anchor = cell_name(self._sheet.name, row, column)
                cells.append(Cell(text, across, down, anchor=anchor, bold=own.style.bold))
            yield cells

    def _shown(self, cell: xlrd.sheet.Cell, own: CellFormat, row: int, column: int) -> str:
        value = str(cell.value)
        is_text = cell.ctype not in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE)
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            value = "TRUE" if cell.value else "FALSE"
        elif cell.ctype == xlrd.XL_CELL_ERROR:
            value = str(xlrd.error_text_from_code.get(int(cell.value), "#ERROR"))
        own, is_in_doubt = formatted(own, self._rules, (row, column), value, is_text=is_text)
        if is_in_doubt:
            self._sheet.report(row, column, "rule")
        if not is_text:
            value = show_number(cell.value, own.code, from_1904=bool(self._book.datemode))
        text, start, style = StyledText(), 0, own.style
        for end, font in self._stored.rich_text_runlist_map.get((row, column), ()):
            text.add(value[start:end], style)
            start, style = end, replace(self._font(font), ground=own.style.ground)
        text.add(value[start:], style)
        return show_text(" ".join(text.text.split()), own.code if is_text else "")

    def _cell_format(self, index: int) -> CellFormat:
        own = self._book.xf_list[index]
        assert own.background is not None  # The book was opened with its formatting.
        ground = {
            _NO_FILL: "" if self._records.has_background else WHITE,
            _SOLID: self._colour(own.background.pattern_colour_index),
        }.get(own.background.fill_pattern, "")
        style = replace(self._font(own.font_index), ground=ground)
        return CellFormat(self._code(own.format_key), style)

    def _font(self, index: int) -> Style:
        if index >= len(self._book.font_list):
            return Style()
        font = self._book.font_list[index]
        return Style(
            struck=bool(font.struck_out),
            shift=_SHIFTS.get(font.escapement, 0),
            bold=font.weight > 500,
            font=font.name,
            colour=self._colour(font.colour_index),
        )

    def _colour(self, index: int) -> str:
        return bytes(self._book.colour_map.get(index) or ()).hex().upper()

    def _code(self, key: int) -> str:
        stored = self._book.format_map[key].format_str if key in self._book.format_map else ""
        return BUILT_IN_FORMATS.get(key) or stored or ""
