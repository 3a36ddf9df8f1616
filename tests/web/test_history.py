"""What the server keeps goes with the documents that it came from."""

import pytest

from stackroom import LibraryError
from stackroom.history.store import History
from stackroom.history.values import Part, StoredResult
from tests.files import files_holding, ledger
from tests.web.client import Gate

PILOT = "Who is the harbour pilot?"
OWNER = "Who owns the Sable Wren?"


@pytest.fixture
def used(harbour, serving, models):
    """Each thing that is stored has the pilot's name, which only the payroll gave it."""
    models.chat.rules["he own"] = "Who owns the Sable Wren, Zanzibar Quill?"
    with serving() as tab:
        cited = tab.answered(PILOT)
        follow_up = tab.answered(
            "Who owns the Sable Wren, does he own", conversation=cited["parent"]
        )
        assert "Zanzibar" in follow_up["result"]["question"]
        other = tab.answered(OWNER)
        assert "Zanzibar" in str(other["result"]["evidence"])
        report, grid = tab.start_report("The harbour pilot"), tab.start_grid(PILOT)
        outline = tab.post("/reports", topic="The harbour pilot")["id"]
        tab.settle()
        payroll = tab.rows(grid)["office/payroll.txt"]["sha256"]
        tab.post(f"/grids/{grid}/review", sha256=payroll, question=PILOT, answer="Mr Zanzibar")
    harbour.forget(everything=True)  # Memory keeps a question as it was asked.
    return cited, other, report, outline, grid


def test_a_removal_while_the_server_is_down_erases_at_once(used, library, cli, serving):
    cited, other, report, outline, grid = used
    assert {"history.sqlite", f"{grid}.cells"} <= set(files_holding(library, "zanzibar"))
    assert cli("remove", "office/payroll.txt").exit_code == 0
    assert files_holding(library, "zanzibar") == []

    with serving() as tab:
        assert [turn["state"] for turn in tab.turns(cited)] == ["erased", "erased"]
        assert tab.turns(cited)[0]["request"]["question"] == PILOT
        assert {tab.call(f"/reports/{id}")["state"] for id in (report, outline)} == {"erased"}
        assert list(tab.rows(grid)) == ["boats/charter.pdf", "boats/survey.txt"]
        kept = tab.turns(other)[0]["result"]
        assert (kept["answer"], kept["evidence"]) == ("Ulverne Towage", [])
        assert b"image/webp" in tab.raw(f"/jobs/{other['id']}/download/html").content


def test_deleting_a_file_erases_as_a_removal_does(used, library, folder):
    (folder / "office" / "payroll.txt").unlink()
    library.ingest()
    assert files_holding(library, "zanzibar") == []


def test_a_rename_erases_nothing(tab, library, folder):
    turn = tab.answered(OWNER)
    (folder / "boats" / "charter.pdf").rename(folder / "hire.pdf")
    library.ingest()
    assert tab.turns(turn)[0] == turn
    sha256 = turn["result"]["citations"][0]["source"]["sha256"]
    assert tab.raw(f"/documents/{sha256}/pages/2?pixels=200").is_success


def test_a_removal_in_the_browser_restarts_the_work_that_was_reading(tab, library, models):
    gate = Gate(models.reader, "read", cue="Zanzibar")
    asked = tab.post("/questions", question=PILOT)
    gate.wait()
    assert tab.post("/remove", root="archive", doc="office/payroll.txt")["warnings"] == []
    tab.settle()
    assert tab.turns(asked)[0]["result"]["status"] == "not_found"
    assert files_holding(library, "zanzibar") == []


def test_work_that_overlapped_a_removal_does_not_bring_the_words_back(harbour):
    payroll = ledger(harbour)["office/payroll.txt"].sha256
    with History.open(harbour.path) as history:
        job, since = history.add("grid", {}), history.departures()
        harbour.remove("office/payroll.txt")
        history.put_parts(
            job.id, "row", [Part(key="", sha256=payroll, body="zanzibar")], since=since
        )
        late = StoredResult(whole="zanzibar", cited="zanzibar", sources=[payroll])
        history.finish(job.id, "done", late, since=since)
        assert history.get(job.id).state == "erased"
    assert files_holding(harbour, "zanzibar") == []


def test_a_deleted_conversation_leaves_no_bytes(tab, library):
    turn = tab.answered("Is there a xylophone?")
    assert files_holding(library, "xylophone") == ["history.sqlite"]
    tab.call(f"/jobs/{turn['parent']}", "DELETE")
    assert tab.raw(f"/conversations/{turn['parent']}").status_code == 404
    assert files_holding(library, "xylophone") == []


def test_a_job_that_keeps_killing_the_server_is_given_up(harbour):
    with History.open(harbour.path) as history:
        job, states = history.add("report", {}), []
        for _ in range(4):
            history.set_state(job.id, "running")
            history.recover()
            states.append(history.get(job.id).state)
    assert states == ["waiting", "waiting", "waiting", "failed"]


def test_a_damaged_history_is_reported_and_left_for_its_owner_to_restore(harbour, serving):
    damaged = harbour.path / "history" / "history.sqlite"
    damaged.parent.mkdir()
    damaged.write_text("corrections " * 100)
    with pytest.raises(LibraryError, match="are damaged"), serving():
        pass
    for result in harbour.ingest(), harbour.remove("office/payroll.txt"):
        (warning,) = result.warnings
        assert "may still hold text" in warning and "are damaged" in warning
    assert damaged.read_text() == "corrections " * 100
