"""Excel workbooks up to 2003."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

import xlrd

from stackroom.core.elements import Gap, Part
from stackroom.documents.cells import Cell
from stackroom.documents.flow import Flow
from stackroom.documents.inline import LOWERED, RAISED, Style, StyledText
from stackroom.documents.office.numbers import BUILT_IN_FORMATS, show_number, show_text
from stackroom.documents.office.page_margins import margin_paragraphs
from stackroom.documents.office.xls_records import SheetRecords, sheet_records
from stackroom.documents.sheets import Sheet, cell_name
from stackroom.documents.source import ReadOptions

# The headers of a chart's substream and of the store of pictures ([MS-XLS] 2.4.21, [MS-ODRAW]).
_DRAWINGS = re.compile(rb"\x09\x08\x10\x00\x00\x06\x20\x00|\x89PNG\r\n|\xff\xd8\xff\xe0..JFIF")
_SHIFTS = {1: RAISED, 2: LOWERED}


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
        sheet = Sheet(stored.name, hidden=bool(stored.visibility))
        for place, code in records.margins.items():
            sheet.margins += margin_paragraphs(code, place)
        for row, column in records.uncalculated:
            sheet.leave_out(row, column, "uncalculated")
        yield from sheet.parts(_rows(book, stored, records, sheet), flow)
        for (row, column), note in sorted(stored.cell_note_map.items()):
            yield sheet.comment(row, column, note.text)
        if records.has_controls:
            yield Gap(reason="Tick boxes and lists in an XLS file are not read. Save it as XLSX.")
    if _DRAWINGS.search(data):
        yield Gap(reason="Charts and pictures in an XLS file are not read. Save it as XLSX.")


def _rows(
    book: xlrd.Book, stored: xlrd.sheet.Sheet, records: SheetRecords, sheet: Sheet
) -> Iterator[list[Cell]]:
    merges = {(top, left): (r - left, b - top) for top, b, left, r in stored.merged_cells}
    # What a filter leaves out or a collapsed group holds is only out of view.
    rows, columns = (
        {number for number, line in lines.items() if line.hidden and not line.outline_level}
        for lines in ({} if records.is_filtered else stored.rowinfo_map, stored.colinfo_map)
    )
    for row in range(stored.nrows):
        cells = []
        for column, cell in enumerate(stored.row(row)):
            own = book.xf_list[cell.xf_index or 0]
            runs = [(0, own.font_index), *stored.rich_text_runlist_map.get((row, column), ())]
            text = _shown(book, cell, runs)
            if text and (row in rows or column in columns):
                sheet.leave_out(row, column, "hidden")
                text = ""
            across, down = merges.get((row, column), (1, 1))
            anchor, bold = cell_name(sheet.name, row, column), _style(book, own.font_index).bold
            cells.append(Cell(text, across, down, anchor=anchor, bold=bold))
        yield cells


def _shown(book: xlrd.Book, cell: xlrd.sheet.Cell, runs: list[tuple[int, int]]) -> str:
    """`runs` are where each font starts in the cell's text."""
    key = book.xf_list[cell.xf_index or 0].format_key
    stored = book.format_map[key].format_str if key in book.format_map else ""
    code = BUILT_IN_FORMATS.get(key) or stored or ""
    value = str(cell.value)
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        value, code = show_number(cell.value, code, from_1904=bool(book.datemode)), ""
    elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
        value = "TRUE" if cell.value else "FALSE"
    elif cell.ctype == xlrd.XL_CELL_ERROR:
        value = str(xlrd.error_text_from_code.get(int(cell.value), "#ERROR"))
    text = StyledText()
    for (start, font), (end, _) in zip(runs, [*runs[1:], (len(value), 0)], strict=True):
        text.add(value[start:end], _style(book, font))
    return show_text(" ".join(text.text.split()), code)


def _style(book: xlrd.Book, index: int) -> Style:
    if index >= len(book.font_list):
        return Style()
    font = book.font_list[index]
    shift = _SHIFTS.get(font.escapement, 0)
    return Style(struck=bool(font.struck_out), shift=shift, bold=font.weight > 500, font=font.name)
