"""What a workbook holds and does not show: one workbook, as two programs save it."""

import shutil
import struct
import subprocess

import openpyxl
import pytest
import xlwt
from openpyxl.styles import Color, Font, PatternFill

from stackroom.core.elements import Gap
from stackroom.documents.office.libreoffice_profile import write_profile
from stackroom.documents.spreadsheets.conditional_formats import CellFormat, formatted
from stackroom.documents.spreadsheets.xls_rules import xls_rules
from tests.documents.reading import only, saved, text_of, unzipped, zipped
from tests.documents.writing import workbook

WHITE, STRUCK = {"font_color": "white"}, {"font_strikeout": True}
# A value, its format, a rule with the format that it gives, and whether the value is read.
CELLS = [
    ("white", WHITE, None, None, False),
    ("banner", WHITE | {"bg_color": "navy"}, None, None, True),
    ("blacked", {"font_color": "navy", "bg_color": "navy"}, None, None, False),
    (16, WHITE | {"num_format": "[Red]0"}, None, None, True),
    ("void", {}, {"criteria": "==", "value": '"void"'}, STRUCK, False),
    ("valid", {}, {"criteria": "==", "value": '"void"'}, STRUCK, True),
    (-5, {}, {"criteria": "<", "value": 0.5}, WHITE, False),
    (9, {}, {"criteria": "<", "value": 0.5}, WHITE, True),
    (10, WHITE, {"criteria": "between", "minimum": 1, "maximum": 20}, {"bg_color": "red"}, True),
    (30, WHITE, {"criteria": "between", "minimum": 1, "maximum": 20}, {"bg_color": "red"}, False),
    ("doubted", {}, {"type": "formula", "criteria": "=A8>1"}, STRUCK, True),
    ("tinted", {}, {"type": "formula", "criteria": "=A8>1"}, {"bg_color": "yellow"}, True),
]


def fill(book, sheet):
    for row, (value, own, rule, change, _) in enumerate(CELLS):
        sheet.write(row, 0, value, book.add_format(own))
        if rule:
            options = {"type": "cell", "format": book.add_format(change)} | rule
            sheet.conditional_format(row, 0, row, 0, options)
    sheet.write("A14", "gone")
    sheet.write_comment("A14", "remark")
    sheet.set_row(13, options={"hidden": True})
    old = book.add_worksheet("Old")
    old.write("A1", "superseded")
    old.write_comment("A1", "remark")
    old.hide()
    book.add_worksheet("Empty").hide()


def converted(data, suffix, folder):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    (folder / "a.xlsx").write_bytes(data)
    write_profile(folder / "profile")
    command = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    command += ["--convert-to", suffix, "--outdir", folder, folder / "a.xlsx"]
    subprocess.run(command, capture_output=True, check=True, timeout=300)
    if not (folder / f"a.{suffix}").exists():
        pytest.skip("LibreOffice lacks its Calc part")
    return (folder / f"a.{suffix}").read_bytes()


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_only_the_cells_that_show_are_read(read, tmp_path, suffix):
    data = workbook(fill)
    parts = read("book", data if suffix == "xlsx" else converted(data, suffix, tmp_path))
    assert text_of(parts).split() == [str(cell[0]) for cell in CELLS if cell[-1]]
    rule, row, sheet = (gap.reason for gap in only(Gap, parts))
    assert "conditional format" in rule
    assert "(1, from S!A11)" in rule
    assert "(1, from S!A14)" in row
    assert "hidden sheet Old was left out" in sheet


@pytest.mark.parametrize("visibility", [1, 2])
def test_a_hidden_xls_sheet(read, visibility):
    book = xlwt.Workbook()
    for name in ("New", "Old"):
        book.add_sheet(name).write(0, 0, name)
    book.get_sheet(1).visibility = visibility
    parts = read("a.xls", saved(book))
    assert text_of(parts) == "New"
    assert "hidden sheet Old" in only(Gap, parts)[0].reason


@pytest.mark.parametrize(
    ("ink", "ground"),
    [
        (Color(indexed=9), None),
        (Color(theme=4), "4F81BD"),
        (Color(theme=0, tint=-0.15), "D9D9D9"),
    ],
)
def test_each_way_of_naming_a_colour(read, ink, ground):
    book = openpyxl.Workbook()
    book.active.append(["New", "Old"])
    book.active["B1"].font = Font(color=ink)
    book.active["B1"].fill = PatternFill("solid" if ground else None, fgColor=ground or "000000")
    assert text_of(read("a.xlsx", saved(book))) == "New"


def test_white_text_on_a_tables_style_or_a_shapes_fill(read):
    def fill(book, sheet):
        header = {"header": "Head", "header_format": book.add_format(WHITE)}
        sheet.add_table("A1:A2", {"columns": [header]})
        sheet.write("A9", "Old", book.add_format(WHITE))
        for text, colour in (("Box", "navy"), ("Older", "white")):
            sheet.insert_textbox(
                "D2", text, {"font": {"color": "white"}, "fill": {"color": colour}}
            )

    assert text_of(read("a.xlsx", workbook(fill))).split() == ["Head", "Box"]


def test_a_rule_that_looks_for_words(read):
    def fill(book, sheet):
        sheet.write_column("A1", ["Rope", "Tar, done"])
        rule = {"type": "text", "criteria": "containing", "value": "Done"}
        sheet.conditional_format("A1:A2", rule | {"format": book.add_format(STRUCK)})

    parts = read("a.xlsx", workbook(fill))
    assert (text_of(parts), only(Gap, parts)) == ("Rope", [])


def test_an_xls_rule_with_a_number_format():
    """No writer at hand stores one, so its records are laid out here."""
    code = b'0.0,,"m"'
    ranges = struct.pack("<HH4HH4H", 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0)
    change = struct.pack("<IHHHB", 1 << 25, 1, len(code) + 5, len(code), 0) + code
    over_1000 = struct.pack("<BBHH", 1, 5, 3, 0) + change + struct.pack("<BH", 0x1E, 1000)
    rules = list(xls_rules([(0x1B0, ranges), (0x1B1, over_1000)], str, str))
    codes = [formatted(CellFormat(), rules, (0, 0), n, is_text=False)[0].code for n in ("9", "2e6")]
    assert codes == ["", code.decode()]


def test_a_row_of_no_height_is_hidden(read):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "New", "Old"
    book.active.row_dimensions[2].height = 7
    members = unzipped(saved(book))  # No writer at hand stores a height of 0.
    parts = read(
        "a.xlsx", zipped({n: xml.replace(b'ht="7"', b'ht="0"') for n, xml in members.items()})
    )
    assert text_of(parts) == "New"
    assert "(1, from Sheet!A2)" in only(Gap, parts)[0].reason
