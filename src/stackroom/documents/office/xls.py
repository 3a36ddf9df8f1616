"""Excel workbooks up to 2003."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

import xlrd

from stackroom.core.elements import Gap, Part
from stackroom.documents.grid import Cell
from stackroom.documents.office.numbers import BUILT_IN_FORMATS, show_number
from stackroom.documents.sheets import cell_comment, cell_name, sheet_elements

# The headers of a chart's substream and of the store of pictures ([MS-XLS] 2.4.21, [MS-ODRAW]).
_DRAWINGS = re.compile(rb"\x09\x08\x10\x00\x00\x06\x20\x00|\x89PNG\r\n|\xff\xd8\xff\xe0..JFIF")


def read_xls(path: Path) -> Iterator[Part]:
    data = path.read_bytes()
    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    for sheet in book.sheets():
        yield from sheet_elements(_rows(book, sheet), sheet.name)
        for (row, column), note in sorted(sheet.cell_note_map.items()):
            yield cell_comment(sheet.name, row, column, note.text)
    if _DRAWINGS.search(data):
        yield Gap(reason="Charts and pictures in an XLS file are not read. Save it as XLSX.")


def _rows(book: xlrd.Book, sheet: xlrd.sheet.Sheet) -> Iterator[list[Cell]]:
    merges = {
        (top, left): (right - left, bottom - top) for top, bottom, left, right in sheet.merged_cells
    }
    for row in range(sheet.nrows):
        yield [
            Cell(
                _shown(book, cell),
                across=merges.get((row, column), (1, 1))[0],
                down=merges.get((row, column), (1, 1))[1],
                anchor=cell_name(sheet.name, row, column),
            )
            for column, cell in enumerate(sheet.row(row))
        ]


def _shown(book: xlrd.Book, cell: xlrd.sheet.Cell) -> str:
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        key = book.xf_list[cell.xf_index or 0].format_key
        stored = book.format_map[key].format_str if key in book.format_map else ""
        code = BUILT_IN_FORMATS.get(key) or stored or ""
        return show_number(cell.value, code, from_1904=bool(book.datemode))
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return "TRUE" if cell.value else "FALSE"
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(int(cell.value), "#ERROR"))
    return " ".join(str(cell.value).split())
