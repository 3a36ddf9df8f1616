import pytest
from reportlab.platypus import Paragraph, Table

from tests.documents.layout.drawing import BOLD, prose

GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
ROW_RULES = [("LINEBELOW", (0, 0), (-1, -1), 0.5, "black")]


def draw_table(page, rows, style=(), *, widths=None, top=150):
    table = Table(rows, colWidths=widths, style=list(style))
    table.drawOn(page.canvas, 72, 792 - top - table.wrapOn(page.canvas, 500, 600)[1])


@pytest.mark.parametrize("style", [GRID, ROW_RULES, []])
def test_rows_keep_their_headers_and_empty_cells(page, style):
    rows = [
        ["Berth", "Keeper", "Depth", "Fee"],
        ["North quay", "Harbour Trust", "pending", ""],
        ["South quay", "", "9.5", "1,200"],
        ["Ferry ramp", "Blue Star Line", "4.0", "(300)"],
    ]
    page.paragraph(72, 70, prose("port", 2))
    page.text(72, 140, "Table 1: Berths and fees")
    draw_table(page, rows, style)
    page.paragraph(72, 260, prose("ramp", 2))

    reading = page.read()
    row = reading.holding("Ferry ramp")
    assert reading.rows == rows
    assert (row.columns, row.caption) == (tuple(rows[0]), "Table 1: Berths and fees")
    assert reading.holding("Keeper").columns == ()
    assert len(row.words.boxes(0, len(row.text))) == 4


def test_a_statement_with_two_header_rows_signs_and_wrapped_labels(page):
    edges = (72, 340, 400, 470, 530)
    page.text(306, 80, "Statement of Income", size=13, font=BOLD, align="centre")
    page.text(306, 96, "(In millions of dollars)", align="centre")
    page.text(355, 120, "First quarter", font=BOLD, align="centre")
    page.text(485, 120, "Full year", font=BOLD, align="centre")
    y = page.rows(134, [["", "2022", "2021", "2022", "2021"]], edges=edges, font=BOLD)
    body = [
        ["Revenue:"],
        ["Harbour dues", "1,200", "1,100", "4,900", "4,400"],
        ["Losses on the sale of cranes and other"],
        ["equipment", "(35)", "—", "(80)", "(12)"],
        ["Net income", "1,165", "1,100", "4,820", "4,388"],
    ]
    page.rows(y, body, edges=edges)
    for edge in edges[1:]:
        page.text(edge - 45, y + 14, "$")

    reading = page.read()
    assert reading.rows[2:] == [
        ["Revenue:", "", "", "", ""],
        ["Harbour dues", "$1,200", "$1,100", "$4,900", "$4,400"],
        ["Losses on the sale of cranes and other equipment", "(35)", "—", "(80)", "(12)"],
        body[-1],
    ]
    row = reading.holding("Net income")
    assert row.caption == "Statement of Income (In millions of dollars)"
    assert row.columns == (
        "",
        "First quarter 2022",
        "First quarter 2021",
        "Full year 2022",
        "Full year 2021",
    )


def test_a_header_merged_over_columns_of_a_grid(page):
    rows = [["Berth", "Depth", "", "Fee"], ["", "Low", "High", ""], ["North", "7.1", "9.5", "120"]]
    merged = [("SPAN", (1, 0), (2, 0)), ("SPAN", (0, 0), (0, 1)), ("SPAN", (3, 0), (3, 1))]
    draw_table(page, rows, GRID + merged, widths=[80] * 4)
    assert page.read().holding("North").columns == ("Berth", "Depth Low", "Depth High", "Fee")


@pytest.mark.parametrize("style", [GRID, ROW_RULES, []])
def test_wrapped_cells_join_up(page, style):
    rows = [["Part", "Finding", "Action"]] + [
        [part, prose(part.lower(), 1), "Replace it before the next inspection is due"]
        for part in ("Winch", "Gate", "Pump")
    ]
    cells = [[Paragraph(cell) for cell in row] for row in rows]
    draw_table(page, cells, [*style, ("VALIGN", (0, 0), (-1, -1), "TOP")], widths=[70, 230, 130])
    reading = page.read()
    assert reading.rows == rows
    assert reading.holding("Pump").columns == tuple(rows[0])


@pytest.mark.parametrize("repeats_header", [False, True])
@pytest.mark.parametrize("last_cell", ["{}50", "Open"])
def test_a_table_goes_on_over_pages(page, repeats_header, last_cell):
    header = ["Vessel", "Flag", "Dues"]
    page.text(72, 50, "Table 2: Dues (in thousands)")
    for number in range(1, 6):
        rows = [[f"Ship {number}{letter}", "Malta", last_cell.format(number)] for letter in "ABC"]
        y = page.rows(70, [header] * (repeats_header or number == 1))
        page.rows(y, rows)
        page.text(306, 760, str(number))
        page.next_page()
    reading = page.read()
    row = reading.holding("Ship 5A")
    assert (row.columns, row.caption) == (tuple(header), "Table 2: Dues (in thousands)")
    assert reading.rows.count(header) == (5 if repeats_header else 1)


def test_a_single_row_left_over_on_the_next_page_keeps_its_headers(page):
    page.rows(700, [["Vessel", "2022", "2021"], ["Tern", "10", "12"], ["Gull", "14", "15"]])
    page.next_page()
    page.rows(80, [["Total", "24", "27"]])
    page.paragraph(72, 120, prose("fleet"))
    assert page.read().holding("Total").columns == ("Vessel", "2022", "2021")


def test_a_new_table_on_the_next_page_has_its_own_headers(page):
    page.rows(700, [["Vessel", "2022", "2021"], ["Tern", "10", "12"]])
    page.next_page()
    page.text(72, 80, "Staff", size=14, font=BOLD)
    page.rows(100, [["Name", "Role", "Base"], ["Ada", "Pilot", "North"], ["Bo", "Clerk", "South"]])
    row = page.read().holding("Pilot")
    assert (row.columns, row.caption) == (("Name", "Role", "Base"), "Staff")


def test_a_table_of_amounts_by_year(page):
    rows = [["Year", "Calls", "Opened"], ["2020", "310", "1998"], ["2021", "355", "2004"]]
    page.rows(100, rows)
    assert page.read().holding("355").columns == tuple(rows[0])


def test_leader_dots_part_cells(page):
    page.lines(72, 100, [f"{name}{'.' * 30}{n}5" for n, name in enumerate(["Dues", "Fees"], 1)])
    assert page.read().rows == [["Dues", "15"], ["Fees", "25"]]


def test_a_table_inside_one_column_leaves_the_other_alone(page):
    y = page.paragraph(60, 100, prose("quay", 2), letters=48)
    rows = [["Berth", "Depth", "Fee"], ["North", "7.1", "120"], ["South", "9.5", "140"]]
    page.rows(y, rows, edges=(60, 200, 270))
    page.paragraph(320, 100, prose("crane", 6), letters=48)
    reading = page.read()
    assert (reading.texts, reading.rows) == ([prose("quay", 2), prose("crane", 6)], rows)


def test_a_caption_below_is_found(page):
    y = page.rows(100, [["Berth", "Depth", "Fee"], ["North", "7.1", "120"]])
    page.text(72, y + 8, "Table 3. Depths at low water")
    assert page.read().holding("North").caption == "Table 3. Depths at low water"


def test_a_scale_note_in_whole_sentences_joins_the_caption(page):
    page.text(72, 70, "Table 1. Costs by activity.")
    page.text(72, 86, "In thousands of pounds. Costs and deficits are in brackets.")
    page.rows(110, [["Item", "2024", "2023"], ["Staff", "(250)", "(236)"]])
    assert page.read().holding("Staff").caption == (
        "Table 1. Costs by activity. In thousands of pounds. Costs and deficits are in brackets."
    )
