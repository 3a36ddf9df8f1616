import csv
import datetime
import json

import openpyxl
import pytest

from stackroom import GridQuestion, run_grid
from tests.files import pdf

FORMULA = "=HYPERLINK(A1)"


@pytest.fixture
def written(stocked, llm, cli, tmp_path):
    pages = (
        ["Holt and Varga, Inc. are the parties."],
        ["The fee is $2.50 million.", "It expires on 3 May 2026.", "Holt shall not sublet."],
    )
    stocked(
        {"@lease.pdf": pdf(*pages), "memo.txt": f"The code is {FORMULA}\n\nThe fee is -40 dollars."}
    )
    llm.columns = {"expire": "date | When does it expire? | When does it end?"}
    for answer, asked in (
        ("$2.50 million", "fee"),
        ("-40", "fee"),
        (FORMULA, "code"),
        ("3 May 2026", "expire"),
    ):
        llm.reads(answer, asked=asked)
    llm.reads("No", "not sublet", asked="sublet")
    llm.reads("Holt; Varga, Inc.", "parties", asked="parties")
    (tmp_path / "q.csv").write_text(
        "Name;Question;Type\n+Fee;What is the fee?;Number\nEnd;When does it expire?;\n"
        "Code;What is the code?;text\nSublet;May Holt sublet?;Yes/No\n"
        "Parties;Who are the parties?;list\n"
    )
    outputs = [x for suffix in ("xlsx", "CSV", "json") for x in ("-o", tmp_path / f"g.{suffix}")]
    done = cli("grid", tmp_path / "q.csv", *outputs, "--with-workings", "--json")
    assert done.exit_code == 0, done.stderr
    assert json.loads(done.stdout) == json.loads((tmp_path / "g.json").read_text())
    return tmp_path


def test_the_workbook_has_typed_cells_evidence_and_counts(written, folder):
    grid, evidence, counts = book = openpyxl.load_workbook(written / "g.xlsx")
    assert list(grid.values) == [
        ("doc", "+Fee", "End", "Code", "Sublet", "Parties"),
        ("@lease.pdf", 2_500_000, datetime.datetime(2026, 5, 3), None, "no", "Holt; Varga, Inc."),
        ("memo.txt", -40, None, FORMULA, None, None),
    ]
    assert grid["B2"].number_format == '"$"#,##0.00,," million"'
    assert grid["C3"].comment.text.startswith("Not found")
    assert grid["E3"].comment.text.startswith("Not found") and not grid["E2"].comment
    assert grid.freeze_panes == "B2"
    assert not [c for sheet in book for row in sheet for c in row if c.data_type == "f"]
    assert [cell.value for cell in evidence[2]][4:6] == ["The fee is $2.50 million.", 2]
    assert evidence["G2"].hyperlink.target.lower() == (folder / "@lease.pdf").as_uri().lower()
    assert list(counts.values)[2][2:5] == ("date", 1, 0)
    assert list(counts.values)[4][-2:] == (0, 1)


def test_a_heading_that_looks_like_markup_stays_text(stocked, tmp_path):
    question = GridQuestion("Who signed?", name="<r>R&D</r>")
    run_grid(stocked({"a.txt": "Nobody signed."}), [question], tmp_path / "g.xlsx")
    assert openpyxl.load_workbook(tmp_path / "g.xlsx").active["B1"].value.strip() == question.name


def test_the_csv_keeps_text_as_text_and_says_why_a_cell_is_blank(written):
    with (written / "g.CSV").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["doc", "'+Fee", "End", "Code", "Sublet", "Parties", "'+Fee (unit)", "notes"],
            [
                "'@lease.pdf",
                "2500000",
                "2026-05-03",
                "",
                "no",
                "Holt; Varga, Inc.",
                "$",
                "Code: not found",
            ],
            [
                "memo.txt",
                "-40",
                "",
                f"'{FORMULA}",
                "",
                "",
                "$",
                "End: not found; Sublet: not found; Parties: not found",
            ],
        ]


def test_the_json_has_the_promised_fields(written):
    saved = json.loads((written / "g.json").read_text())
    fee, end, _, sublet, parties = saved["rows"][0]["cells"]
    fields = ("question", "status", "answer", "value", "unit", "scale")
    assert [fee[field] for field in fields] == [
        *("What is the fee?", "answered", "$2.50 million", 2.5, "$", "million")
    ]
    assert (saved["schema"], end["value"]) == (1, "2026-05-03")
    assert parties["value"] == ["Holt", "Varga, Inc."]
    silent = saved["rows"][1]["cells"][3]
    assert [(c["status"], c["value"], len(c["citations"])) for c in (sublet, silent)] == [
        ("answered", False, 1),
        ("not_found", None, 0),
    ]
    assert fee["citations"][0]["source"]["boxes"]


def test_a_doubtful_cell_is_marked_in_every_output(stocked, llm, cli, tmp_path):
    stocked({"a.txt": "The fee is £900."})
    llm.reads("£900")
    llm.trust = 0.02
    (tmp_path / "q.csv").write_text("name,question,type\nFee,What is the fee?,number\n")
    outputs = [x for suffix in ("xlsx", "csv", "json") for x in ("-o", tmp_path / f"g.{suffix}")]
    assert "Review the 1 cell marked doubtful" in cli("grid", tmp_path / "q.csv", *outputs).stdout
    assert "a.txt,900,£,Fee: doubtful" in (tmp_path / "g.csv").read_text(encoding="utf-8")
    (cell,) = json.loads((tmp_path / "g.json").read_text())["rows"][0]["cells"]
    assert cell["status"] == "doubtful" and cell["certainty"] < 0.6
    grid, evidence, counts = openpyxl.load_workbook(tmp_path / "g.xlsx")
    assert (grid["B2"].value, grid["B2"].fill.fgColor.rgb) == (900, "FFFFE8A3")
    assert grid["B2"].comment.text.startswith("Doubtful. Review")
    assert (evidence["C2"].value, counts["E1"].value, counts["E2"].value) == (
        "doubtful",
        "doubtful",
        1,
    )


@pytest.mark.parametrize(
    ("fee", "shown"),
    [("€3 billion", '"€"#,##0,,," billion"'), ("₹5 lakh", '#,##0" ₹"'), ("7.5%", '#,##0.0"%"')],
)
def test_a_number_is_shown_in_its_own_scale(stocked, llm, tmp_path, fee, shown):
    llm.reads(fee)
    question = GridQuestion("What is the fee?", type="number")
    run_grid(stocked({"a.txt": f"The fee is {fee}."}), [question], tmp_path / "g.xlsx")
    assert openpyxl.load_workbook(tmp_path / "g.xlsx").active["B2"].number_format == shown
