import datetime
import io

import pytest
import xlsxwriter
import xlwt

from stackroom.core.elements import Gap
from stackroom.documents.spreadsheets.number_formats import show_number
from tests.documents.reading import anchor_of, only, records, saved, unzipped, zipped

HEADERS = ["Item", "Cost", "Share", "Paid"]
VALUES = ["Rope", 1234.5, 0.15, datetime.date(2024, 2, 1)]
CODES = ["General", '"£"#,##0.00', "0%", "dd/mm/yy"]
SHOWN = {"Item": "Rope", "Cost": "£1,234.50", "Share": "15%", "Paid": "2024-02-01"}


def xlsx(more=lambda book, sheet: None, **options):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, options) as book:
        sheet = book.add_worksheet("Costs")
        sheet.merge_range("A1:D1", "In thousands")
        sheet.write_row("A3", HEADERS)
        for column, (value, code) in enumerate(zip(VALUES, CODES, strict=True)):
            sheet.write(3, column, value, book.add_format({"num_format": code}))
        more(book, sheet)
    return file.getvalue()


def xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Costs")
    sheet.write_merge(0, 0, 0, 3, "In thousands")
    for column, (header, value, code) in enumerate(zip(HEADERS, VALUES, CODES, strict=True)):
        sheet.write(2, column, header)
        sheet.write(3, column, value, xlwt.easyxf(num_format_str=code))
    return saved(book)


def ods():
    def row(texts, last=""):
        cells = "".join(f"<table-cell><p>{text}</p></table-cell>" for text in texts)
        return f"<table-row>{cells}{last}</table-row>"

    date = '<table-cell date-value="2024-02-01"><p>01/02/24</p></table-cell>'
    padding = '<table-row number-rows-repeated="1048570"><table-cell/></table-row>'
    rows = row(["In thousands"]) + row([]) + row(HEADERS) + row([*SHOWN.values()][:3], date)
    content = f'<document><table name="Costs">{rows}{padding}</table></document>'
    media_type = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": media_type, "content.xml": content})


@pytest.mark.parametrize(
    "make", [xlsx, xls, ods, lambda: xlsx(date_1904=True, constant_memory=True)]
)
def test_cells_read_as_they_are_shown(read, make):
    parts = read("book", make())
    assert records(parts) == [SHOWN]
    assert [anchor_of(text, parts) for text in ("Rope", "£")] == ["Costs!A4", "Costs!B4"]
    assert (parts[-1].caption, parts[-1].section) == ("In thousands", ("Costs",))


def test_comments_text_boxes_and_charts(read):
    def more(book, sheet):
        sheet.write_comment("B4", "Disputed")
        sheet.insert_textbox("F1", "Draft only")
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"name": "Spent", "categories": "=Costs!A4", "values": "=Costs!B4"})
        sheet.insert_chart("F9", chart)

    parts = read("a.xlsx", xlsx(more))
    assert anchor_of("Disputed", parts) == "Costs!B4 > comment"
    assert anchor_of("Draft only", parts) == "Costs > paragraph 1"
    assert records(parts)[-1] == {"": "Rope", "Spent": "1234.5"}


def test_a_formula_with_no_stored_result_is_reported(read):
    files = unzipped(xlsx(lambda book, sheet: sheet.write_formula("B5", "=B4*2")))
    sheet = "xl/worksheets/sheet1.xml"
    files[sheet] = files[sheet].replace(b"<v>0</v>", b"<v/>")
    assert "Costs!B5" in only(Gap, read("a.xlsx", zipped(files)))[0].reason


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1e6, "", "1000000"),
        (2.675, "0.00", "2.68"),
        (-1234, "#,##0_);[Red](#,##0)", "(1,234)"),
        (-5, "0;[Red]0", "-5"),
        (0, '_(* #,##0_);_(* (#,##0);_(* "-"??_)', "0"),
        (-9.5, "#,##0.00 [$€-407]", "-9.50 €"),
        (2_500_000, '0.0,,"m"', "2.5m"),
        (501, "00000", "00501"),
        (5551234, "000-0000", "555-1234"),
        (12345, "0.00E+00", "1.23E+04"),
        (1.5, "# ?/?", "1.5"),
        (45323, "mmm-yy", "Feb 2024"),
        (45323.75, "m/d/yy h:mm AM/PM", "2024-02-01 18:00"),
        (1.5, "[h]:mm", "36:00"),
        (-1, "yyyy-mm-dd", "-1"),
        (2, '[=1]"Open";[=2]"Shut";General', "Shut"),
        (3, '[=1]"Open";[=2]"Shut";General', "3"),
        (4200, '[>=1000000]0.0,,"m";[>=1000]0.0,"k";0', "4.2k"),
        (-7, '[>=1000000]0.0,,"m";[>=1000]0.0,"k";0', "-7"),
        (-7, "[Red][<0](0);0", "(7)"),
        (5551234, "[<=9999999]###-####;(###) ###-####", "555-1234"),
        (0, '"Yes";;"No"', "No"),
        (5, ";;;", ""),
        (5, "@", "5"),
    ],
)
def test_number_formats(value, code, shown):
    assert show_number(value, code) == shown
