"""Work that goes on in the server: stopping it, sharing the machine, and surviving an end."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from stackroom import ModelError, ModelInfo
from tests.web.client import Gate, Tab, until

OWNER = "Who owns the Sable Wren?"
FEE = "What is the fee?"


def test_a_question_shows_its_first_evidence_and_can_be_stopped_in_mid_reading(tab, models):
    gate = Gate(models.reader, "read")
    asked = tab.post("/questions", question=OWNER)
    gate.wait()
    progress = tab.call("/state")["jobs"][0]["progress"]
    assert progress["steps"][0] == f"Searching: {OWNER}"
    assert "boats/charter.pdf" in [hit["source"]["doc"] for hit in progress["hits"]]
    tab.post(f"/jobs/{asked['id']}/stop")
    tab.settle()
    assert tab.turns(asked)[0]["state"] == "stopped"

    gate.open.set()
    tab.post(f"/jobs/{asked['id']}/restart")
    tab.settle()
    assert tab.turns(asked)[0]["result"]["answer"] == "Ulverne Towage"


def test_a_conversation_is_taken_up_after_a_restart(harbour, serving, models):
    models.chat.rules["When was it built?"] = "When was the Sable Wren built?"
    with serving() as tab:
        first = tab.answered(OWNER)
    with serving() as tab:
        second = tab.answered("When was it built?", conversation=first["parent"])
        assert tab.turns(first)[0] == first
    assert second["result"]["question"] == "When was the Sable Wren built?"
    assert "A: Ulverne Towage" in models.chat.prompts[0]


def test_narrowing_holds_for_searching_and_asking(harbour, stocked, serving):
    stocked({"boats/owners.csv": "Vessel,Owner\nSable Wren,Ulverne Towage\nHeron,Holt\n"})
    with serving() as tab:
        for scope, docs in (
            ({"places": ["archive/office"]}, {"office/payroll.txt"}),
            ({"places": ["archive/boats/charter.pdf"]}, {"boats/charter.pdf"}),
            ({"kind": "table"}, {"boats/owners.csv"}),
            ({"after": "2020"}, set()),
        ):
            hits = tab.post("/search", query=OWNER, scope=scope)["hits"]
            evidence = tab.answered(OWNER, scope=scope)["result"]["evidence"]
            assert {hit["source"]["doc"] for hit in hits} == docs
            assert {hit["source"]["doc"] for hit in evidence} <= docs


def test_a_chosen_place_brings_no_namesake_or_look_alike(library, tmp_path, serving):
    root = tmp_path / "files [old]"
    docs = "tug.txt", "2019/tug.txt", "scan [1].txt", "scan 1.txt", "a[b]/x.txt", "ab/x.txt"
    for number, doc in enumerate(docs):
        (root / doc).parent.mkdir(parents=True, exist_ok=True)
        (root / doc).write_text(f"The tug has berth {number}.")
    library.ingest(root)
    with serving() as tab:
        for place, doc in ("tug.txt", docs[0]), ("scan [1].txt", docs[2]), ("a[b]", docs[4]):
            scope = {"places": [f"{root.name}/{place}"]}
            grid = tab.post("/grids", questions=[{"question": FEE}], scope=scope)["id"]
            tab.settle()
            assert list(tab.rows(grid)) == [doc]
        assert tab.post("/remove", root=root.name, doc=docs[2])["removed"] == [docs[2]]
        assert tab.post("/remove", root=root.name, doc=docs[0])["removed"] == [docs[0]]


def test_an_answer_marked_wrong_does_not_come_again(tab, library):
    turn = tab.answered(OWNER)
    tab.post(f"/questions/{turn['id']}/reject", note="It was sold")
    assert tab.turns(turn)[0]["request"]["wrong"] == {"note": "It was sold", "is_barred": True}
    assert library.list_memory()[0].reason == "it was rejected: It was sold"
    assert tab.answered(OWNER)["result"]["answer"] is None


def test_a_long_job_holds_up_neither_a_question_nor_a_search_nor_an_ingest(tab, models, folder):
    gate = Gate(models.reader, "read", cue="75 pounds")
    grid = tab.start_grid(FEE)
    gate.wait()
    assert [len(row["cells"]) for row in tab.rows(grid).values()] == [1, 0, 0]
    assert tab.post("/search", query="pilot")["hits"]
    office = {"places": ["archive/office"]}
    assert tab.answered("Who is the pilot?", scope=office)["result"]["answer"] == "Zanzibar Quill"
    (folder / "note.txt").write_text("The quay was painted.")
    tab.post("/ingest")
    until(lambda: "note.txt" in tab.rows(grid))
    gate.open.set()
    tab.settle()
    answers = [row["cells"][0]["answer"] for row in tab.rows(grid).values()]
    assert answers == ["900 pounds", "75 pounds", None, None]


def test_an_outline_is_passed_on_only_if_it_was_changed(tab, library, monkeypatch):
    outlines, report = [], library.report
    monkeypatch.setattr(
        library, "report", lambda topic, **o: outlines.append(o["outline"]) or report(topic, **o)
    )
    tab.start_report("The Sable Wren")
    changed = tab.start_report("The Sable Wren", ["The owner", "The fee"])
    tab.settle()
    assert outlines == [[], ["The owner", "The fee"]]
    starts = {"html": b"<!", "pdf": b"%PDF", "docx": b"PK", "pptx": b"PK", "md": b"#", "json": b"{"}
    for format, start in starts.items():
        assert tab.raw(f"/jobs/{changed}/download/{format}").content.lstrip().startswith(start)


def test_a_failed_job_gives_its_reason_and_can_be_tried_again(tab, models, monkeypatch):
    def missing(question, evidence):
        raise ModelError("The reader model is missing. Run: stackroom models pull")

    with monkeypatch.context() as patch:
        patch.setattr(models.reader, "read", missing)
        turn = tab.answered(OWNER)
    assert (turn["state"], turn["error"].endswith("models pull")) == ("failed", True)
    tab.post(f"/jobs/{turn['id']}/restart")
    tab.settle()
    assert tab.turns(turn)[0]["state"] == "done"


def test_missing_models_are_named_until_they_arrive(serving, monkeypatch):
    unset = dict.fromkeys(["source", "reason", "path", "bytes", "sha256"])
    infos = [ModelInfo(profile="compact", role="chat", state="missing", active=True, **unset)]
    monkeypatch.setattr("stackroom.models.installed.list_models", lambda *a, **o: tuple(infos))
    with serving() as tab:
        assert [each["role"] for each in tab.call("/state")["missing_models"]] == ["chat"]
        infos.clear()
        assert until(lambda: tab.call("/state")["missing_models"] == [])


def test_with_watch_a_new_file_is_taken_in(harbour, serving, folder):
    with serving(watch=True) as tab:
        until(lambda: [job for job in tab.call("/state")["ingests"] if job["state"] == "done"])
        (folder / "office" / "note.txt").write_text("The quay was painted.")
        assert until(lambda: tab.post("/register", match="note")["total"]) == 1


def test_ten_tabs_at_once_each_get_their_answer(tab):
    def use(number):
        with Tab(tab.url) as own:
            source = own.post("/search", query="Ulverne")["hits"][0]["source"]
            page = own.raw(f"/documents/{source['sha256']}/pages/2?pixels=300")
            return page.status_code, own.answered(OWNER)["result"]["answer"]

    with ThreadPoolExecutor(10) as pool:
        assert list(pool.map(use, range(10))) == [(200, "Ulverne Towage")] * 10
    assert len(tab.call("/conversations")["jobs"]) == 10


@contextmanager
def doomed_server(library):
    """In a process of its own, whose reader never finishes with the second document."""
    command = [sys.executable, "-m", "tests.web.stuck_server", str(library.path)]
    root = Path(__file__).parents[2]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=root) as server:
        try:
            with Tab(json.loads(server.stdout.readline())["url"]) as tab:
                yield tab
        finally:
            server.kill()


def test_a_kill_loses_nothing(harbour, serving):
    with doomed_server(harbour) as tab:
        grid = tab.start_grid(FEE)
        until(lambda: any(row["cells"] for row in tab.rows(grid).values()))
        report = tab.start_report("The Sable Wren")
        asked = tab.post("/questions", question="When was the Sable Wren built?")
        until(lambda: tab.turns(asked)[0]["state"] == "running")
    with serving() as tab:
        tab.settle()
        assert tab.turns(asked)[0]["result"]["answer"] == "1998"
        assert tab.call(f"/reports/{report}")["result"]["sections"]
        filled = tab.call(f"/grids/{grid}")["result"]
    assert (filled["reused"], filled["computed"]) == (1, 2)


def test_an_ingest_s_own_warning_is_passed_on(tab, library):
    (library.path / "memory.sqlite").write_text("not a database " * 100)
    tab.post("/ingest")
    tab.settle()
    (job,) = tab.call("/state")["ingests"]
    assert job["result"]["warnings"] == ["The library's memory was damaged, so it was erased."]
