"""An Excel workbook with typed cells and a title above each header."""

from datetime import date
from io import BytesIO

import xlsxwriter
from xlsxwriter.utility import xl_range

from ..model import FICTION_NOTICE, Sheet, Workbook, long_date
from .office import noon
from .style import NAVY

HEADER_ROW = 3  # From 0, below the title, the byline and an empty row.
NUMBER = "#,##0"


def render(content: Workbook) -> bytes:
    output = BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        book.set_properties(
            {
                "title": content.title,
                "author": content.author,
                "created": noon(content.dated),
                "comments": FICTION_NOTICE,
            }
        )
        for sheet in content.sheets:
            _add_sheet(book, sheet, f"{content.author}, {long_date(content.dated)}")
    return output.getvalue()


def _add_sheet(book: xlsxwriter.Workbook, sheet: Sheet, byline: str) -> None:
    page = book.add_worksheet(sheet.name)
    page.write(0, 0, sheet.title, book.add_format({"bold": True, "size": 14, "color": NAVY}))
    page.write(1, 0, byline)
    number = book.add_format({"num_format": NUMBER})
    day = book.add_format({"num_format": "d mmm yyyy", "align": "left"})
    for column, name in enumerate(sheet.header):
        values = [row[column] for row in sheet.rows]
        align = "right" if isinstance(values[0], int) else "left"
        header = {"bold": True, "color": "white", "bg_color": NAVY, "align": align}
        page.write(HEADER_ROW, column, name, book.add_format(header))
        cell_format = day if isinstance(values[0], date) else number
        page.write_column(HEADER_ROW + 1, column, values, cell_format)
        page.set_column(column, column, max(len(str(value)) for value in (name, *values)) + 4)
    if sheet.totalled:
        _add_totals(book, sheet)
    page.freeze_panes(HEADER_ROW + 1, 0)
    page.set_footer(f"&L{FICTION_NOTICE}")


def _add_totals(book: xlsxwriter.Workbook, sheet: Sheet) -> None:
    page = book.get_worksheet_by_name(sheet.name)
    bold = book.add_format({"bold": True, "top": 1, "num_format": NUMBER})
    last = HEADER_ROW + len(sheet.rows)
    page.write(last + 1, 0, "Total", bold)
    for column in range(1, len(sheet.header)):
        # Readers that do not calculate see only the stored result.
        result = sum(value for row in sheet.rows if isinstance(value := row[column], int))
        cells = xl_range(HEADER_ROW + 1, column, last, column)
        page.write_formula(last + 1, column, f"=SUM({cells})", bold, result)
