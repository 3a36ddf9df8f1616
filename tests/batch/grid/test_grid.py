"""Rows, cells and reruns, with scripted models."""

import datetime
import json
import stat
import subprocess
import sys

import pytest

from stackroom import GridQuestion, InputError, run_grid
from stackroom.batch.grid import cells
from tests.files import archive, files_holding, pdf
from tests.stand_ins import ScriptedReader

FEE = "What is the fee?"
CLAUSE = "Does the contract have a change-of-control clause?"
CONTRACTS = {
    "a.txt": "The fee is £900. Holt may end the lease after a change of control of Varga.",
    "b.txt": "The fee is £1,200. The lease expires on 3 May 2026.",
    "c.txt": "The tenant shall keep the garden tidy.",
}


@pytest.fixture
def contracts(stocked, models):
    for fee in ("£900", "£1,200", "£75"):
        models.reader.knows(fee, asked="fee")
    return stocked(CONTRACTS)


def column(grid, index=0, field="answer"):
    return {row.doc: getattr(row.cells[index], field) for row in grid.rows}


def test_a_cell_is_typed_and_uses_its_own_document_only(contracts):
    grid = run_grid(contracts, [FEE, CLAUSE, "When does the lease expire?"])
    assert column(grid, 0, "value") == {"a.txt": 900, "b.txt": 1200, "c.txt": None}
    assert column(grid, 0, "status")["c.txt"] == "not_found"
    assert column(grid, 1, "value") == {"a.txt": True, "b.txt": False, "c.txt": False}
    assert list(column(grid, 2, "value").values()) == [None, datetime.date(2026, 5, 3), None]
    cited = [(row.doc, c) for row in grid.rows for cell in row.cells for c in cell.citations]
    assert len(cited) == 4
    assert all(c.source.doc == doc and c.quote in CONTRACTS[doc] for doc, c in cited)
    assert not (contracts.path / "memory.sqlite").exists()


def test_a_checklist_s_numbers_and_hints_change_no_answer(contracts):
    plain = [FEE, CLAUSE, "Is there a change-of-control clause?", "Change-of-control clause"]
    listed = [f"1. {plain[0]}", f"(b) {plain[1]}", f"• {plain[2]}", "Q4. Change of control (Y/N)"]
    expected, grid = run_grid(contracts, plain), run_grid(contracts, listed)
    assert [question.name for question in grid.questions] == listed
    for index in range(len(plain)):
        assert column(grid, index, "value") == column(expected, index, "value")


def test_a_question_with_no_words_is_named(contracts):
    with pytest.raises(InputError, match="'-----' holds no words"):
        run_grid(contracts, [FEE, "-----"])


def test_copies_and_members_get_rows_and_are_computed_once(contracts, stocked):
    stocked({"old.zip": archive({"a.txt": CONTRACTS["a.txt"]}), ".hidden.txt": "The fee is £75."})
    grid = run_grid(contracts, [FEE])
    assert list(column(grid)) == ["a.txt", "b.txt", "c.txt", "old.zip/a.txt"]
    assert grid.computed == 3
    source = grid.rows[3].cells[0].citations[0].source
    assert (source.doc, source.copies) == ("old.zip/a.txt", ("a.txt",))


def test_what_was_not_read_is_never_a_clean_no(contracts, stocked):
    torn = 'item,terms\nfee,"The fee is £75\nrent,weekly\n'
    stocked({"locked.pdf": pdf(["The fee is £75."], password="x"), "torn.csv": torn})
    grid = run_grid(contracts, [CLAUSE, "When does the lease expire?"], doc=["lo*", "to*"])
    locked, partial = grid.rows
    assert {cell.status for row in grid.rows for cell in row.cells} == {"unreadable"}
    assert "password" in locked.cells[0].reason
    assert partial.cells[0].value is None
    assert "part that was read" in partial.cells[0].reason


@pytest.mark.parametrize(
    ("text", "answer", "quoted"),
    [
        ("Varga shall not undergo a change in its ultimate ownership.", "yes", "Varga shall"),
        ("Change of control\n\nVarga must tell Holt who its new masters are.", "yes", "Varga must"),
        ("Holt may leave if:\n\n(a) there is a change of control.", "yes", "(a)"),
        ("Nothing in this lease restricts a change of control.", "no", "Nothing"),
        ("A change of control is not a ground for termination.", "no", "A change"),
        ("12. Change of control. Not used.", "no", "Not used"),
        ("Varga underwent a change of control in 2019.", "no", "Varga underwent"),
        ("Varga shall list any change-of-control clauses in its loans.", "no", "Varga shall"),
        ("Changes shall follow the change control procedure.", "no", None),
    ],
)
def test_a_clause_must_be_provided_for(stocked, text, answer, quoted):
    (cell,) = run_grid(stocked({"a.txt": text}), [CLAUSE]).rows[0].cells
    assert cell.answer == answer
    assert cell.citations[0].quote.startswith(quoted) if quoted else not cell.citations
    assert (cell.reason is None) == (answer == "yes")


def test_a_clause_is_followed_through_a_defined_term(stocked):
    text = (
        'An "Exit" means a change in the ownership of a company, with its consequences.\n\n'
        "Holt may leave after an Exit."
    )
    (cell,) = run_grid(stocked({"a.txt": text}), [CLAUSE]).rows[0].cells
    assert (cell.value, cell.citations[0].quote) == (True, "Holt may leave after an Exit.")


def test_silence_on_a_statement_is_not_a_no(contracts):
    grid = run_grid(contracts, ["Must the tenant keep the garden tidy?"])
    assert column(grid) == {"a.txt": None, "b.txt": None, "c.txt": "yes"}


def test_two_answers_conflict_but_two_years_do_not(contracts, stocked):
    stocked(
        {
            "twice.txt": "The fee is £900.\n\nThe fee is £75.",
            "years.txt": "In 2022 the fee was £900.\n\nIn 2023 the fee was £75.",
        }
    )
    twice, years = (r.cells[0] for r in run_grid(contracts, [FEE], doc=["tw*", "ye*"]).rows)
    assert (twice.status, twice.value, len(twice.citations)) == ("conflict", None, 2)
    assert "£900" in twice.reason and "£75" in twice.reason
    assert years.value == 75


def test_one_figure_in_two_currencies_is_a_conflict(contracts, stocked, models):
    models.reader.knows("$900", asked="fee")
    stocked({"money.txt": "The fee is £900.\n\nThe fee is $900."})
    assert run_grid(contracts, [FEE], doc="money.txt").rows[0].cells[0].status == "conflict"


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What was the net income?", (-41.5, "$", "million")),
        ("What was the net income in FY2022?", (1577, "$", "million")),
        ("What was the net income in 2019?", (None, None, None)),
        ("What were earnings per share in 2022?", (2.5, "$", None)),
    ],
)
def test_a_row_keeps_its_sign_and_scale_and_gives_the_right_year(stocked, question, expected):
    table = (
        "In millions of dollars, except per share:\n\n| Item | 2022 | 2023 |\n|---|---|---|\n"
        "| Net income | 1,577 | (41.5) |\n| Earnings per share | $2.50 | $0.10 |\n"
    )
    (cell,) = run_grid(stocked({"accounts.md": table}), [question]).rows[0].cells
    assert (cell.value, cell.unit, cell.scale) == expected


def test_the_final_reader_has_the_last_word_but_cannot_invent(contracts, models):
    models.final_reader = ScriptedReader()
    models.final_reader.knows("no", "Holt", asked="clause")
    models.final_reader.knows("£900", asked="fee")
    models.final_reader.knows("£5", "£1,200", asked="fee")
    grid = run_grid(contracts, [FEE, CLAUSE])
    assert column(grid) == {"a.txt": "£900", "b.txt": None, "c.txt": None}
    assert column(grid, 1)["a.txt"] == "no"


def test_a_rerun_computes_only_what_is_new(contracts, stocked, models, tmp_path):
    def rerun(*questions):
        grid = run_grid(contracts, questions, tmp_path / "grid.json")
        return grid, (grid.computed, grid.reused)

    expiry = "When does the lease expire?"
    first, counts = rerun(FEE, expiry)
    assert counts == (6, 0)
    again, counts = rerun(GridQuestion(FEE, name="Fee"), expiry)
    assert counts == (0, 6) and again.rows == first.rows
    assert rerun(FEE, expiry, CLAUSE)[1] == (3, 6)
    assert rerun(GridQuestion(FEE, type="text"))[1] == (3, 0)
    stocked({"c.txt": "The fee is £75."})
    changed, counts = rerun(FEE, CLAUSE)
    assert counts == (2, 4) and column(changed)["c.txt"] == "£75"
    named = models.identities()
    models.identities = lambda: named | {"reader": "reader@2"}
    assert rerun(FEE)[1] == (3, 0)


def test_a_failure_is_shown_and_not_kept(contracts, cli, tmp_path, monkeypatch):
    def fail_on_b(dossier, column):
        if dossier.opening()[0].text == CONTRACTS["b.txt"]:
            raise MemoryError("too big")
        return ask(dossier, column)

    ask = cells._ask
    (tmp_path / "q.txt").write_text(FEE)
    command = ("grid", tmp_path / "q.txt", "-o", tmp_path / "grid.json")
    with monkeypatch.context() as patch:
        patch.setattr(cells, "_ask", fail_on_b)
        failed = cli(*command)
    assert failed.exit_code == 1 and "too big" in failed.stderr
    rows = json.loads((tmp_path / "grid.json").read_text())["rows"]
    assert [row["cells"][0]["status"] for row in rows] == ["answered", "failed", "not_found"]
    again = cli(*command)
    assert again.exit_code == 0 and "1 cell computed and 2 reused" in again.stdout


KILLED = """
import os, sys
from stackroom import Library, run_grid
from tests.stand_ins import StandIns
library = Library(sys.argv[1])
library._models = StandIns()
die = lambda progress: progress.done == 2 and os.kill(os.getpid(), 9)
run_grid(library, sys.argv[3:], sys.argv[2], on_progress=die)
"""


def test_cells_survive_a_kill_and_a_torn_line(contracts, tmp_path, pytestconfig):
    output = tmp_path / "grid.csv"
    command = [sys.executable, "-c", KILLED, contracts.path, output, CLAUSE]
    assert subprocess.run(command, cwd=pytestconfig.rootpath).returncode == -9
    assert not output.exists()
    with (tmp_path / ".grid.cells").open("a") as checkpoint:
        checkpoint.write('{"key": "ab')
    grid = run_grid(contracts, [CLAUSE], output)
    assert (grid.computed, grid.reused) == (1, 2)
    assert run_grid(contracts, [CLAUSE], output).rows == run_grid(contracts, [CLAUSE]).rows


def test_a_removed_document_leaves_nothing_behind(contracts, tmp_path):
    checkpoint = tmp_path / ".grid.cells"
    run_grid(contracts, [FEE], tmp_path / "grid.csv")
    assert stat.S_IMODE(checkpoint.stat().st_mode) == 0o600
    assert "1,200" in checkpoint.read_text()
    contracts.remove("b.txt")
    assert not files_holding(contracts, "expires")
    assert list(column(run_grid(contracts, [FEE], tmp_path / "grid.csv"))) == ["a.txt", "c.txt"]
    assert "1,200" not in checkpoint.read_text()


def test_a_limit_forecasts_the_rest_from_the_cells_it_timed(contracts, tmp_path, monkeypatch):
    clock = iter(range(0, 1000, 5))
    monkeypatch.setattr(cells, "time", type("Clock", (), {"monotonic": lambda: next(clock)}))
    trial = run_grid(contracts, [FEE, CLAUSE], tmp_path / "grid.csv", limit=1)
    assert (len(trial.rows), trial.documents, trial.forecast_seconds) == (1, 3, 20)
    whole = run_grid(contracts, [FEE, CLAUSE], tmp_path / "grid.csv")
    assert (whole.computed, whole.reused, whole.forecast_seconds) == (4, 2, None)


@pytest.mark.parametrize(
    ("questions", "output", "options", "cause"),
    [
        ([], "g.csv", {}, "1 to 1,000 questions"),
        (["?"], "g.csv", {}, "holds no words"),
        ([FEE, FEE], "g.csv", {}, "Two columns"),
        ([GridQuestion(FEE, type="colour")], "g.csv", {}, "unknown type 'colour'"),
        ([FEE], "g.pdf", {}, "ends in .xlsx"),
        ([FEE], "g.csv", {"doc": "z*"}, "No document matches"),
        ([FEE], "g.csv", {"after": "2090"}, "No document is in scope"),
        ([FEE], "g.csv", {"limit": 0}, "at least 1"),
    ],
)
def test_bad_input_is_refused(contracts, tmp_path, questions, output, options, cause):
    with pytest.raises(InputError, match=cause):
        run_grid(contracts, questions, tmp_path / output, **options)
    assert not (tmp_path / output).exists()


def test_the_questions_are_not_overwritten(contracts, tmp_path):
    (tmp_path / "q.csv").write_text(f"question\n{FEE}\n")
    with pytest.raises(InputError, match="holds the questions"):
        run_grid(contracts, tmp_path / "q.csv", tmp_path / "q.csv")


@pytest.mark.parametrize("second", [["grid.csv"], ["grid.json"], ["other.csv", "also.json"]])
def test_a_second_run_on_the_same_output_is_refused(contracts, tmp_path, second):
    def meanwhile(progress):
        with pytest.raises(InputError, match="Another run is writing"):
            run_grid(contracts, [CLAUSE], *(tmp_path / name for name in second))

    outputs = [tmp_path / name for name in ("grid.csv", "grid.xlsx", "also.json")]
    assert run_grid(contracts, [FEE], *outputs, on_progress=meanwhile).computed == 3
    assert run_grid(contracts, [FEE], *outputs).reused == 3
