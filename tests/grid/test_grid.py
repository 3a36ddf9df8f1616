"""Rows and reruns, with the scripted small reader that the compact profile stands for."""

import datetime
import json
import stat
import subprocess
import sys

import pytest

from stackroom import GridQuestion, InputError, run_grid
from stackroom.grid import scope, work
from stackroom.reader.reading import look_up
from tests.files import archive, files_holding, pdf

FEE = "What is the fee?"
CLAUSE = "Can the lease end after a change of control?"
CONTRACTS = {
    "a.txt": "The fee is £900. Holt may end the lease after a change of control of Varga.",
    "b.txt": "The fee is £1,200. The lease expires on 3 May 2026.",
    "c.txt": "The tenant shall keep the garden tidy.",
}


@pytest.fixture
def contracts(stocked, models):
    for fee in ("£900", "£1,200", "£75"):
        models.reader.knows(fee, asked="fee")
    models.reader.knows("3 May 2026", asked="expire")
    models.reader.knows("yes", "change of control", asked="control")
    return stocked(CONTRACTS)


def column(grid, index=0, field="answer"):
    return {row.doc: getattr(row.cells[index], field) for row in grid.rows}


def test_a_cell_is_typed_and_uses_its_own_document_only(contracts):
    grid = run_grid(contracts, [FEE, CLAUSE, "When does the lease expire?"])
    assert column(grid, 0, "value") == {"a.txt": 900, "b.txt": 1200, "c.txt": None}
    assert column(grid, 0, "status")["c.txt"] == "not_found"
    assert column(grid, 1, "value") == {"a.txt": True, "b.txt": None, "c.txt": None}
    assert list(column(grid, 1, "status").values()) == ["doubtful", "not_found", "not_found"]
    assert [question.type for question in grid.questions] == ["number", "yes/no", "date"]
    assert list(column(grid, 2, "value").values()) == [None, datetime.date(2026, 5, 3), None]
    cited = [(row.doc, c) for row in grid.rows for cell in row.cells for c in cell.citations]
    assert len(cited) == 4
    assert all(c.source.doc == doc and c.quote in CONTRACTS[doc] for doc, c in cited)
    assert not (contracts.path / "memory.sqlite").exists()


def test_a_checklist_s_numbers_change_no_answer(contracts):
    plain = [FEE, CLAUSE, "When does the lease expire?"]
    listed = [f"1. {plain[0]}", f"(b) {plain[1]}", f"• {plain[2]}"]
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


def test_what_was_not_read_is_never_taken_for_silence(contracts, stocked):
    torn = 'item,terms\nfee,"The fee is £75\nrent,weekly\n'
    stocked({"locked.pdf": pdf(["The fee is £75."], password="x"), "torn.csv": torn})
    grid = run_grid(contracts, [CLAUSE, "When does the lease expire?"], doc=["lo*", "to*"])
    locked, partial = grid.rows
    assert {cell.status for row in grid.rows for cell in row.cells} == {"unreadable"}
    assert "password" in locked.cells[0].reason
    assert partial.cells[0].value is None
    assert "part that was read" in partial.cells[0].reason


def test_digits_that_may_be_a_reference_stay_text(stocked, models):
    models.reader.knows("00412", asked="invoice number")
    grid = run_grid(
        stocked({"a.txt": "The invoice number is 00412."}), ["What is the invoice number?"]
    )
    assert (grid.questions[0].type, grid.rows[0].cells[0].value) == ("text", "00412")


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


def test_cells_that_other_code_worked_out_are_not_reused(contracts, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(scope, "code_version", lambda: "0.1.0")
        run_grid(contracts, [FEE], tmp_path / "grid.csv")
    assert run_grid(contracts, [FEE], tmp_path / "grid.csv").reused == 0


def test_a_failure_is_shown_and_not_kept(contracts, cli, tmp_path, monkeypatch):
    def fail_on_one(question, quotes, *rest):
        if question == FEE and any("1,200" in quote.text for quote in quotes):
            raise MemoryError("too big")
        return look_up(question, quotes, *rest)

    (tmp_path / "q.txt").write_text(f"{FEE}\nWhen does the lease expire?")
    command = ("grid", tmp_path / "q.txt", "-o", tmp_path / "grid.json")
    with monkeypatch.context() as patch:
        patch.setattr("stackroom.planner.searcher.look_up", fail_on_one)
        failed = cli(*command)
    assert failed.exit_code == 1 and "too big" in failed.stderr
    rows = json.loads((tmp_path / "grid.json").read_text())["rows"]
    assert [cell["status"] for cell in rows[1]["cells"]] == ["failed", "answered"]
    again = cli(*command)
    assert again.exit_code == 0 and "1 cell computed and 5 reused" in again.stdout


KILLED = """
import os, sys
from stackroom import Library, run_grid
from tests.stand_ins import StandIns
library = Library(sys.argv[1])
from stackroom.library import engine_of, library_on
library = library_on(engine_of(library).using(StandIns()))
engine_of(library).models.reader.knows("yes", "change of control", asked="control")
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
    monkeypatch.setattr(work, "time", type("Clock", (), {"monotonic": lambda: next(clock)}))
    trial = run_grid(contracts, [FEE, CLAUSE], tmp_path / "grid.csv", limit=1)
    assert (len(trial.rows), trial.documents, trial.forecast_seconds) == (1, 3, 60)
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
