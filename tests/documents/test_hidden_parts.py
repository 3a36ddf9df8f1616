"""What a document holds and does not show, beyond single runs of text."""

import pytest
import xlwt

from stackroom.core.elements import Gap
from tests.documents.reading import anchor_of, only, records, saved, text_of
from tests.documents.writing import open_document, word_body, workbook


@pytest.mark.parametrize(
    "gone",
    [
        '<div style="visibility:hidden"><table><tr><td>Old<td>5<tr><td>Older<td>6</table></div>',
        '<p style="font-size:0">Old</p>',
        '<p style="font:0/0 a">Old</p>',
        '<p style="color:transparent">Old</p>',
        '<p style="text-indent:-9999px">Old</p>',
        '<p style="height:0;overflow:hidden">Old</p>',
        '<p style="position:absolute;top:-9999px">Old</p>',
        '<p style="position:absolute;clip-path:inset(50%)">Old</p>',
        "<dialog>Old</dialog>",
        '<div style="max-height:0;overflow:hidden">Old</div>',
        '<p style="position:absolute;left:-9999px">Old</p>',
        '<style>#a p{display:none!important}</style><div id=a><p style="display:block">Old</div>',
        '<p style="background:#000;color:black">Old</p>',
        '<table><tr style="text-decoration:line-through"><td>Old<td>5</table>',
    ],
)
def test_ways_that_a_web_page_hides_text(read, gone):
    assert text_of(read("a.html", f"<p>New</p>{gone}")) == "New"


@pytest.mark.parametrize(
    "page",
    [
        '<div style="font-size:0"><p style="font-size:12px">New</p></div>',
        '<p style="position:absolute;left:-150px">New</p>',
        '<p style="height:0;padding-bottom:50%;overflow:hidden">New</p>',
        '<p style="color:transparent;background:linear-gradient(red,blue)">New</p>',
        '<body style="display:none"><p>New</p></body>',
        "<style>@media print {p {display:none}} p:nonsense {display:none}</style><p>New</p>",
        '<link rel=stylesheet href=dark.css><p style="color:white">New</p>',
        '<div style="background:url(a.png)"><p style="color:white">New</p></div>',
        '<table bgcolor=navy><tr><td><font color="#ffffff">New</font></table>',
    ],
)
def test_what_only_looks_hidden_is_kept(read, page):
    assert text_of(read("a.html", page)) == "New"


WHITE = '<r><rPr><color val="FFFFFF"/></rPr><t>New</t></r>'
WHITE_OLD = WHITE.replace("New", "Old")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("shaded.docx", word_body(f'<p><pPr><shd val="clear" fill="000080"/></pPr>{WHITE}</p>')),
        (
            "cell.docx",
            word_body(
                f'<tbl><tr><tc><tcPr><shd fill="000080"/></tcPr><p>{WHITE}</p></tc></tr></tbl>'
            ),
        ),
        (
            "styled.docx",
            word_body(
                f'<tbl><tblPr><tblStyle val="a"/></tblPr><tr><tc><p>{WHITE}</p></tc></tr></tbl>',
                styles='<style styleId="a"><tblStylePr><shd fill="000080"/></tblStylePr></style>',
            ),
        ),
        (
            "plain.docx",
            word_body(f"<tbl><tr><tc><p>{WHITE_OLD}<r><t>New</t></r></p></tc></tr></tbl>"),
        ),
        (
            "logo.docx",
            word_body(
                f'<p><r><drawing><anchor behindDoc="0"/></drawing><t>New</t></r>{WHITE_OLD}</p>'
            ),
        ),
        (
            "inkless.docx",
            word_body(
                "<p><r><t>New</t></r><r><rPr><textFill><noFill/></textFill></rPr><t>Old</t></r></p>"
            ),
        ),
        ("faint.html", '<p>New<span style="color:#fefefe">Old</span>'),
        (
            "cells.rtf",
            r"{\rtf1{\colortbl;\red255\green255\blue255;\red0\green0\blue9;}"
            r"\trowd\clcbpat2\cellx9\cellx99\intbl\cf1 New\cell Old\cell\row}",
        ),
        (
            "cell.odt",
            open_document(
                '<table><table-row><table-cell><p>New<span style-name="Twhite">Old</span></p>'
                "</table-cell></table-row></table>"
            ),
        ),
        ("cover.docx", word_body(f"<p><r><drawing><anchor/></drawing></r>{WHITE}</p>")),
        (
            "a.rtf",
            r"{\rtf1{\colortbl;\red255\green255\blue255;\red0\green0\blue9;}\cbpat2\cf1 New}",
        ),
        ("a.odt", open_document('<section display="none"><p>Old</p></section><p>New</p>')),
        ("a.md", "~~Old~~New\n\n<div hidden>\nOld\n</div>"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_only_what_shows_is_read(read, name, content):
    assert text_of(read(name, content)) == "New"


ROWS = [["Item", "Old", "Cost"], ["Rope", 3, 4], ["Gone", 1, 2], ["Tar", 4, 5]]


def xlsx():
    def fill(book, sheet):
        for number, row in enumerate(ROWS):
            sheet.write_row(number, 0, row)
        sheet.set_row(2, options={"hidden": True})
        sheet.set_column(1, 1, options={"hidden": True})
        sheet.set_header('&L&"Arial,Bold"&14R&&D&CIn thousands of pounds&RPage &P of &N')

    return workbook(fill)


def xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    for number, row in enumerate(ROWS):
        for column, value in enumerate(row):
            sheet.write(number, column, value)
    sheet.row(2).hidden = sheet.col(1).hidden = True
    sheet.header_str, sheet.footer_str = b"&LR&&D&CIn thousands of pounds", b"&P"
    return saved(book)


def ods():
    hidden = ' visibility="collapse"'
    body = f"<table-column/><table-column{hidden}/>"
    for row in ROWS:
        cells = "".join(f"<table-cell><p>{value}</p></table-cell>" for value in row)
        body += f"<table-row{hidden * (row[0] == 'Gone')}>{cells}</table-row>"
    header = "<header><p>R&amp;D</p><p>In thousands of pounds</p></header>"
    styles = (
        f'<d><master-styles><master-page name="Default">{header}</master-page></master-styles></d>'
    )
    return open_document(f'<table name="S">{body}</table>', "spreadsheet", **{"styles.xml": styles})


@pytest.mark.parametrize("make", [xlsx, xls, ods])
def test_a_sheet_is_read_as_it_is_printed(read, make):
    parts = read("book", make())
    assert records(parts) == [{"Item": "Rope", "Cost": "4"}, {"Item": "Tar", "Cost": "5"}]
    assert only("table", parts)[-1].caption == "In thousands of pounds"
    assert text_of(only("text", parts)) == "R&D\nIn thousands of pounds"
    assert anchor_of("R&D", parts) == "S > header"
    assert "hidden rows or columns were left out (6, from S!B1)" in only(Gap, parts)[0].reason


def test_filtered_and_collapsed_rows_are_read(read):
    def fill(book, sheet):
        for number, row in enumerate(ROWS):
            sheet.write_row(number, 0, row)
        sheet.autofilter("A1:C3")
        sheet.filter_column("A", "x == Rope")
        sheet.set_row(2, options={"hidden": True})
        sheet.set_row(3, options={"hidden": True, "level": 1})

    parts = read("a.xlsx", workbook(fill))
    assert ([row["Cost"] for row in records(parts)], only(Gap, parts)) == (["4", "2", "5"], [])


def test_conditional_rules_and_white_cells(read):
    def fill(book, sheet):
        sheet.write_column("A1", [5, 2_000_000, "Void"])
        for rule, change in (
            ({"criteria": "between", "minimum": 1e6, "maximum": 1e9}, {"num_format": '0.0,,"m"'}),
            ({"criteria": "==", "value": '"void"'}, {"font_strikeout": True}),
        ):
            sheet.conditional_format(
                "A1:A3", rule | {"type": "cell", "format": book.add_format(change)}
            )
        other = book.add_worksheet()
        other.write("A1", "Unseen", book.add_format({"font_color": "white"}))
        other.write("A2", "Seen", book.add_format({"font_color": "white", "bg_color": "navy"}))

    assert text_of(read("a.xlsx", workbook(fill))).split() == ["5", "2.0m", "Seen"]


def test_a_rule_that_needs_a_formula_is_reported(read):
    def fill(book, sheet):
        sheet.write("A1", "Rope")
        struck = book.add_format({"font_strikeout": True})
        sheet.conditional_format("A1", {"type": "formula", "criteria": "=B1>0", "format": struck})

    (gap,) = only(Gap, read("a.xlsx", workbook(fill)))
    assert "may strike or hide cells" in gap.reason
    assert "(1, from S!A1)" in gap.reason


def test_formulas_that_were_never_calculated_are_not_zero(read):
    def fill(book, sheet):
        sheet.write_row("A1", [7, "=A1*2"])
        sheet.write_formula("C1", "=A1*3", None, 21)

    old = xlwt.Workbook()
    sheet = old.add_sheet("S")
    for column, value in enumerate([7, xlwt.Formula("A1*2"), 21]):
        sheet.write(0, column, value)
    cells = '<table-cell value="7"/><table-cell formula="of:=[.A1]*2"/><table-cell value="21"/>'
    opened = open_document(f'<table name="S"><table-row>{cells}</table-row></table>', "spreadsheet")
    for content in (workbook(fill), saved(old), opened):
        parts = read("book", content)
        assert text_of(parts) == "7\t21"
        assert "no stored result (1, from S!B1)" in only(Gap, parts)[0].reason


@pytest.mark.parametrize("nested", [lambda n: "  " * n + "- ", lambda n: "> " * (n + 1)])
def test_markdown_of_any_depth_loses_nothing(read, nested):
    source = "\n".join(f"{nested(n)}w{n}" for n in range(150)) + "\n\nEnd"
    words = [word for word in text_of(read("a.md", source)).split() if word.isalnum()]
    assert words == [*(f"w{n}" for n in range(150)), "End"]


def test_white_words_in_markdown_are_left_out(read):
    page = 'Pay within <span style="color: white">30</span>60 days.'
    assert text_of(read("a.md", page)) == "Pay within 60 days."
