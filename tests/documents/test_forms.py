"""Tick boxes, drop-downs, and which label a value belongs to."""

import pytest

from tests.documents.reading import only, records, text_of, unzipped, zipped
from tests.documents.writing import open_document, word_body, workbook


def run(text):
    return f"<r><t>{text}</t></r>"


def word_field(data):
    return f'<r><fldChar fldCharType="begin"><ffData>{data}</ffData></fldChar></r>'


def rtf_field(data, result=""):
    return r"{\field{\*\fldinst FORM {\*\formfield{" + data + r"}}}{\fldrslt " + result + "}}"


def fieldmark(kind, *parameters):
    inside = "".join(f'<param name="{name}" value="{value}"/>' for name, value in parameters)
    return f'<fieldmark type="field.{kind}">{inside}</fieldmark>'


def line(on, off):
    return f"{on} Water {off} Power"


def word_line(on, off):
    return word_body(f"<p>{on}{run(' Water ')}{off}{run(' Power')}</p>")


CONTROL = '<sdt><sdtPr><checkbox><checked val="{}"/></checkbox></sdtPr><r><t>?</t></r></sdt>'
SYMBOL = '<r><sym font="{}" char="{}"/></r>'
OPEN_CONTROLS = (
    '<forms><form><checkbox id="a" label="Water" current-state="checked"/><radio id="b"/></form>'
    '</forms><p><d:control control="a"/><d:control control="b"/>Power</p>'
)
TICKS = {
    "control.docx": word_line(CONTROL.format(1), CONTROL.format(0)),
    "field.docx": word_line(
        word_field('<checkBox><default val="1"/></checkBox>'),
        word_field('<checkBox><default val="1"/><checked val="0"/></checkBox>'),
    ),
    "sign.docx": word_line(SYMBOL.format("Wingdings 2", "F052"), SYMBOL.format("Wingdings", "A8")),
    "a.rtf": r"{\rtf1 "
    + line(rtf_field(r"\fftype1\ffres25\ffdefres1"), rtf_field(r"\fftype1\ffres0\ffdefres1"))
    + "}",
    "control.odt": open_document(OPEN_CONTROLS),
    "field.odt": open_document(
        "<p>{}</p>".format(
            line(fieldmark("FORMCHECKBOX", ("Checkbox_Checked", "true")), fieldmark("FORMCHECKBOX"))
        )
    ),
    "input.html": line("<input type=radio checked>", "<INPUT TYPE=CHECKBOX>"),
    "role.html": line("<i role=checkbox aria-checked=true></i>", "<i role=checkbox></i>"),
    "tasks.md": "- [x] Water\n- [ ] Power",
}


@pytest.mark.parametrize("name", TICKS)
def test_tick_boxes(read, name):
    assert text_of(read(name, TICKS[name])).split() == ["☒", "Water", "☐", "Power"]


ENTRIES = ("Slight", "Severe", "Moderate")
WORD_LIST = "".join(f'<listEntry val="{entry}"/>' for entry in ENTRIES)
RTF_LIST = r"\fftype2\ffres1" + "".join(rf"{{\*\ffl {entry}}}" for entry in ENTRIES)
OPEN_LIST = [*(("Dropdown_ListEntry", entry) for entry in ENTRIES), ("Dropdown_Selected", 1)]
VALUES = {
    "a.docx": word_body(
        "<p>{}{}</p>".format(
            run("Risk: "), word_field(f'<ddList><result val="1"/>{WORD_LIST}</ddList>')
        )
    ),
    "bare.rtf": rf"{{\rtf1 Risk: {rtf_field(RTF_LIST)}}}",
    "stored.rtf": rf"{{\rtf1 Risk: {rtf_field(RTF_LIST, 'Severe')}}}",
    "a.odt": open_document(f"<p>Risk: {fieldmark('FORMDROPDOWN', *OPEN_LIST)}</p>"),
    "list.html": "Risk: <select><option>Slight<option selected>Severe</select>",
    "first.html": "Risk: <select><option>Severe<option>Slight</select>",
    "text.html": "Risk: <input value=Severe><input type=hidden value=Slight>",
}


@pytest.mark.parametrize("name", VALUES)
def test_only_the_chosen_value_is_read(read, name):
    assert text_of(read(name, VALUES[name])) == "Risk: Severe"


def test_a_sheets_controls_are_read_in_their_cells(read):
    def control(kind, row, more):
        anchor = f"<Anchor>1, 0, {row}, 0, 2, 0, {row + 1}, 0</Anchor>"
        return f'<shape><ClientData ObjectType="{kind}">{anchor}{more}</ClientData></shape>'

    def fill(book, sheet):
        sheet.write_column("A1", ["Water", "Power", "Risk"])
        book.add_worksheet("All lists").write_column("A2", ENTRIES)
        sheet.insert_button("F9", {})

    files = unzipped(workbook(fill))
    chosen = "<FmlaRange>'All lists'!$A$2:$A$4</FmlaRange><Sel>2</Sel>"
    shapes = control("Checkbox", 0, "<Checked>1</Checked>") + control("Checkbox", 1, "")
    files["xl/drawings/vmlDrawing1.vml"] = f"<xml>{shapes}{control('Drop', 2, chosen)}</xml>"
    parts = read("a.xlsx", zipped(files))
    assert text_of(parts).startswith("Water\t☒\nPower\t☐\nRisk\tSevere\n")
    assert records(only("table", parts)[:3]) == []


def table(*rows):
    cells = ("".join(f"<td>{cell}" for cell in row.split("|")) for row in rows)
    return "<table>" + "".join(f"<tr>{row}" for row in cells)


@pytest.mark.parametrize(
    ("rows", "texts"),
    [
        (
            ("<b>Ship</b>|<b>Port</b>", "Tern|Leith", "<b>Master</b>|<b>Flag</b>", "Wren|Malta"),
            ["Ship\tTern", "Port\tLeith", "Master\tWren", "Flag\tMalta"],
        ),
        (
            ("Ship:|Tern|Port:|Leith", "Master:|Wren|Flag:|Malta"),
            ["Ship:\tTern\tPort:\tLeith", "Master:\tWren\tFlag:\tMalta"],
        ),
        (("<b>Ship</b>|Tern", "<b>Master</b>|Wren"), ["Ship\tTern", "Master\tWren"]),
        (
            ("Ship<br>Tern|Port<br>Leith", "Master<br>Wren|Flag<br>Malta"),
            ["Ship Tern\tPort Leith", "Master Wren\tFlag Malta"],
        ),
        (("☒ Water|☐ Power", "☐ Gas|☒ Fuel"), ["☒ Water\t☐ Power", "☐ Gas\t☒ Fuel"]),
    ],
)
def test_a_forms_first_row_is_not_a_header(read, rows, texts):
    parts = read("a.html", table(*rows))
    assert (text_of(parts).split("\n"), records(parts)) == (texts, [])


def test_a_table_with_bold_totals_is_not_a_form(read):
    parts = read(
        "a.html", table("<b>Item</b>|<b>Cost</b>", "Tar|5", "<b>All</b>|<b>5</b>", "Tax|1")
    )
    assert [row["Cost"] for row in records(parts)] == ["5", "5", "1"]
