import subprocess
import sys

import pytest
import xlsxwriter

from stackroom import InputError
from stackroom.batch import input_files as tables
from stackroom.batch.input_files import read_rows

EXPECTED = [
    {"question": "Who owns it, and since when?", "name": "Owner", "type": ""},
    {"question": "What is the fee in £?", "name": "", "type": "number"},
]


def read(path):
    return read_rows(path, "question", ["name", "type"])


def saved(tmp_path, name, text, encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return tmp_path / name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "q.csv",
            'question,name,type\n"Who owns it, and since when?",Owner\n'
            "What is the fee in £?,,number",
        ),
        (
            "q.CSV",
            "sep=;\r\nQuestions;;;\r\nFor the audit;;;\r\n;;;\r\n Type ;Notes;NAME;Question\r\n"
            ";x;Owner;Who owns it, and since when?\r\n;;;\r\n"
            'number;;;"What is the\r\nfee in £?"\r\n',
        ),
        (
            "q.tsv",
            "name\tquestion\ttype\nOwner\tWho owns it, and since when?\t\nname\tquestion\ttype\n"
            "\tWhat is the fee in £?\tnumber\n",
        ),
        (
            "q.jsonl",
            '{"Question": "Who owns it, and since when?", "name": "Owner", "type": null}\n\n'
            '{"question": "What is the fee in £?", "type": "number", "tags": []}\n',
        ),
    ],
)
def test_every_way_of_saving_gives_the_same_rows(tmp_path, name, text, encoding):
    assert read(saved(tmp_path, name, text, encoding)) == EXPECTED


@pytest.mark.parametrize(("name", "header"), [("q.txt", ""), ("q.csv", "Question\n")])
def test_one_column_keeps_its_commas(tmp_path, name, header):
    rows = read(saved(tmp_path, name, f"{header}Who owns it, and since when?\n\n  Why; how?\n"))
    assert [row["question"] for row in rows] == ["Who owns it, and since when?", "Why; how?"]


def test_a_workbook_with_a_cover_sheet_a_title_and_margins(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "q.xlsx") as book:
        book.add_worksheet("Read me").write("A1", "Fill in the next sheet.")
        sheet = book.add_worksheet("Due diligence")
        sheet.merge_range("B2:D2", "Questions")
        sheet.write_row("B4", ["Name", "Question", "Type"])
        sheet.write_row("B5", ["Owner", EXPECTED[0]["question"]])
        sheet.write_row("C7", [EXPECTED[1]["question"], "number"])
        sheet.write_comment("C7", "Ask the auditors")
    assert read(tmp_path / "q.xlsx") == EXPECTED


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("q.csv", "Who?\nWhen?\n", "no column headed 'question'"),
        ("q.csv", "question,name\n", "holds no question"),
        ("q.txt", "\n \n", "holds no question"),
        ("q.csv", "question,name\nWho?,a\n,b\n", "line 3, has no question"),
        ("q.csv", "question,name\nWho, and why?,a\n", "line 2, has more cells"),
        ("q.csv", 'question,name\n"Who?,a\nWhen?,b\n', "line 2, has a misplaced quotation"),
        ("q.csv", "question,Question\nWho?,When?\n", "two columns that have the same name"),
        ("q.jsonl", '{"question": "Who?"}\n{"question"\n', "line 2, is not JSON"),
        ("q.jsonl", '["Who?"]\n', "line 1, is not an object"),
        ("q.jsonl", '{"question": ["Who?"]}\n', "must be a string"),
        ("q.xlsx", "question\nWho?\n", "is not a workbook"),
        ("q.docx", "Who?", "Cannot tell the format"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=cause):
        read(saved(tmp_path, name, text))


@pytest.mark.parametrize("name", ["q.txt", "q.csv", "q.xlsx"])
def test_a_missing_file_is_named(tmp_path, name):
    with pytest.raises(InputError, match=f"Cannot read .*{name}"):
        read(tmp_path / name)


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_TABLE_BYTES", 10)
    with pytest.raises(InputError, match="larger than the limit"):
        read(saved(tmp_path, "q.txt", "Who owns the mill?"))


def test_a_very_long_cell_is_read(tmp_path):
    """In a process of its own, since the limit of `csv` is shared by all who import it."""
    path = saved(tmp_path, "q.csv", "question\n" + "x" * 200_000)
    code = (
        "from stackroom.batch.input_files import *; print(read_rows(sys.argv[1], 'question', []))"
    )
    command = [sys.executable, "-c", f"import sys; {code}", path]
    assert "x" * 200_000 in subprocess.check_output(command, text=True)


@pytest.mark.parametrize("name", ["q.txt", "q.csv"])
def test_a_line_of_marks_is_no_question(tmp_path, name):
    header = "question\n" * name.endswith(".csv")
    rows = read(saved(tmp_path, name, f"```\n{header}Who owns it?\n---\n```\n"))
    assert [row["question"] for row in rows] == ["Who owns it?"]


def test_hidden_rows_columns_and_sheets_are_passed_over(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "q.xlsx") as book:
        sheet, old = book.add_worksheet(), book.add_worksheet()
        sheet.write_row("A1", ["Notes", "Question", "Name", "Type"])
        sheet.write_row("A2", ["x", EXPECTED[0]["question"], "Owner"])
        sheet.write_row("A3", ["x", "Who is the auditor?"])
        sheet.write_row("A4", ["x", EXPECTED[1]["question"], "", "number"])
        sheet.set_row(2, options={"hidden": True})
        sheet.set_column("A:A", options={"hidden": True})
        old.write_column("A1", ["Question", "Who was the auditor?"])
        old.hide()
    assert read(tmp_path / "q.xlsx") == EXPECTED
