import csv
import datetime
import json

import openpyxl
import pytest

from stackroom import GridQuestion, run_grid
from tests.files import pdf

FORMULA = "=HYPERLINK(A1)"


@pytest.fixture
def written(stocked, models, cli, tmp_path):
    stocked(
        {
            "@lease.pdf": pdf(
                ["Cover"], ["The fee is $2.50 million.", "It expires on 3 May 2026."]
            ),
            "memo.txt": f"The code is {FORMULA}\n\nThe fee is -40 dollars.",
        }
    )
    for answer, asked in ("$2.50", "fee"), ("-40", "fee"), (FORMULA, "code"):
        models.reader.knows(answer, asked=asked)
    (tmp_path / "q.csv").write_text(
        "Name;Question;Type\n+Fee;What is the fee?;Number\nEnd;When does it expire?;\n"
        "Code;What is the code?;text\nRivals;Is there a non-compete clause?;Yes/No\n"
    )
    outputs = [x for suffix in ("xlsx", "CSV", "json") for x in ("-o", tmp_path / f"g.{suffix}")]
    done = cli("grid", tmp_path / "q.csv", *outputs, "--with-workings", "--json")
    assert done.exit_code == 0, done.stderr
    assert json.loads(done.stdout) == json.loads((tmp_path / "g.json").read_text())
    return tmp_path


def test_the_workbook_has_typed_cells_evidence_and_counts(written, folder):
    grid, evidence, counts = book = openpyxl.load_workbook(written / "g.xlsx")
    assert list(grid.values) == [
        ("doc", "+Fee", "End", "Code", "Rivals"),
        ("@lease.pdf", 2_500_000, datetime.datetime(2026, 5, 3), None, "no"),
        ("memo.txt", -40, None, FORMULA, "no"),
    ]
    assert grid["B2"].number_format == '"$"0.00,," million"'
    assert grid["C3"].comment.text.startswith("Not found")
    assert grid.freeze_panes == "B2"
    assert not [c for sheet in book for row in sheet for c in row if c.data_type == "f"]
    assert [cell.value for cell in evidence[2]][4:6] == ["The fee is $2.50 million.", 2]
    assert evidence["G2"].hyperlink.target.lower() == (folder / "@lease.pdf").as_uri().lower()
    assert list(counts.values)[2][2:5] == ("date", 1, 1)
    assert list(counts.values)[4][-2:] == (0, 2)


def test_a_heading_that_looks_like_markup_stays_text(stocked, tmp_path):
    question = GridQuestion("Who signed?", name="<r>R&D</r>")
    run_grid(stocked({"a.txt": "Nobody signed."}), [question], tmp_path / "g.xlsx")
    assert openpyxl.load_workbook(tmp_path / "g.xlsx").active["B1"].value.strip() == question.name


def test_the_csv_keeps_text_as_text_and_says_why_a_cell_is_blank(written):
    with (written / "g.CSV").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["doc", "'+Fee", "End", "Code", "Rivals", "'+Fee (unit)", "notes"],
            ["'@lease.pdf", "2500000", "2026-05-03", "", "no", "$", "Code: not found"],
            ["memo.txt", "-40", "", f"'{FORMULA}", "no", "dollars", "End: not found"],
        ]


def test_the_json_has_the_promised_fields(written):
    saved = json.loads((written / "g.json").read_text())
    fee, end, *_ = saved["rows"][0]["cells"]
    fields = ("question", "status", "answer", "value", "unit", "scale")
    assert [fee[field] for field in fields] == [
        *("What is the fee?", "answered", "$2.50 million", 2.5, "$", "million")
    ]
    assert (saved["schema"], end["value"]) == (1, "2026-05-03")
    assert fee["citations"][0]["source"]["boxes"]
