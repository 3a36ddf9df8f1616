"""Tables in real files, as the readers give them."""

import datetime

import docx
import openpyxl
import pytest
from reportlab.platypus import SimpleDocTemplate, Table

from stackroom.core.elements import Element
from stackroom.documents.formats import detect_format, read_document
from stackroom.documents.source import ReadOptions
from stackroom.tables.computing import run
from stackroom.tables.respelling import respelt
from stackroom.tables.syntax import parse
from stackroom.tables.table import tables_in


def tables(path):
    parts = read_document(path, detect_format(path, path.name), ReadOptions(scratch=path.parent))
    return tables_in(enumerate(part for part in parts if isinstance(part, Element)))


def answer(table, sql):
    return "; ".join(run(respelt(parse(sql, table), table), table).values)


def test_a_csv_with_semicolons_and_decimal_commas(tmp_path):
    (tmp_path / "a.csv").write_text(
        "The item;Date of the sale;Price;Weight\n"
        "Box of the nails;03.04.2024;1.250,50;1,250\n"
        "Tin of the paint;05.04.2024;12,-;2,500\n"
        "Roll of the wire;01.05.2024;3,14159;1,125\n"
    )
    (table,) = tables(tmp_path / "a.csv")
    assert answer(table, 'SELECT SUM("Price") FROM t') == "1,265.64159"
    assert answer(table, 'SELECT SUM("Weight") FROM t') == "4.875"
    assert answer(table, "SELECT COUNT(*) FROM t WHERE \"Date of the sale\" < '2024-05-01'") == "2"


@pytest.mark.parametrize("date_format", ["dd/mm/yyyy", "d-mmm-yy", "mmm-yy"])
def test_a_workbook_with_a_title_groups_and_subtotals(tmp_path, date_format):
    book = openpyxl.Workbook()
    for row in [
        ["Repairs by depot"],
        [],
        ["Job", "Done", "Cost", "VAT", "Cost", None],
        ["North"],
        ["Roof", datetime.date(2024, 3, 1), 100.25, 0.2, 1, "late"],
        ["Gate", datetime.date(2024, 4, 2), 200.25, 0.05, 2],
        ["North total", None, 300.5, None, 3],
        [],
        ["South"],
        ["Wall", datetime.date(2024, 4, 3), 1000, 0.2, 4],
        ["South total", None, 1000, None, 4],
        ["Grand total", None, 1300.5, None, 7],
        ["Source: the ledger"],
    ]:
        book.active.append(row)
    for column, style in zip("BCD", [date_format, '"£"#,##0.00', "0%"], strict=True):
        for cell in book.active[column]:
            cell.number_format = style
    book.save(tmp_path / "a.xlsx")
    (table,) = tables(tmp_path / "a.xlsx")
    assert [row.cells[0] for row in table.rows] == ["Roof", "Gate", "Wall"]
    assert answer(table, 'SELECT SUM("Cost") FROM t') == "£1,300.50"
    assert answer(table, 'SELECT SUM("Cost 5") FROM t') == "7"
    assert answer(table, 'SELECT SUM("Cost" * "VAT") FROM t') == "£230.06"
    assert answer(table, "SELECT COUNT(*) FROM t WHERE \"Done\" >= '2024-04-01'") == "2"


def test_two_word_tables_with_one_header_stay_two(tmp_path):
    document = docx.Document()
    for fees in (["10", "20", "30"], ["1", "2", "3"]):
        document.add_paragraph("These are the fees of one term.")
        grid = document.add_table(0, 2)
        for row in [("Pupil", "Fee"), *zip(["Ada", "Ben", "Total"], fees, strict=True)]:
            for cell, text in zip(grid.add_row().cells, row, strict=True):
                cell.text = text
    document.save(tmp_path / "a.docx")
    sums = [answer(table, 'SELECT SUM("Fee") FROM t') for table in tables(tmp_path / "a.docx")]
    assert sums == ["30", "3"]


@pytest.mark.parametrize("repeated", [0, 1])
@pytest.mark.parametrize("style", [[("GRID", (0, 0), (-1, -1), 0.5, "black")], []])
def test_a_pdf_table_over_three_pages(tmp_path, repeated, style):
    rows = [[f"Pupil {n}", ("Leith", "Marl")[n % 2], f"{n * 7}.50"] for n in range(1, 91)]
    grid = [["Pupil", "School", "Fee"], *rows, ["Total", "", "28,710.00"]]
    pdf = SimpleDocTemplate(str(tmp_path / "a.pdf"))
    pdf.build([Table(grid, colWidths=120, repeatRows=repeated, style=style)])
    (table,) = tables(tmp_path / "a.pdf")
    assert pdf.page == 3
    assert answer(table, 'SELECT SUM("Fee"), COUNT(*) FROM t') == "28,710, 90"
