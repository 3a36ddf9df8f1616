import datetime
import json

import pytest

from stackroom import InputError, Library
from stackroom.memory.store import Memory
from tests import files
from tests.memory.archive import HIRE, KEEPER, OWNER, in_memory, is_recalled


@pytest.fixture
def learned(archive):
    for question in (HIRE, OWNER, KEEPER):
        archive.ask(question)
    return archive


def ids(findings):
    return [finding.id for finding in findings]


@pytest.mark.parametrize("how", ["remove", "delete", "remove root"])
def test_a_departed_document_leaves_no_trace(learned, folder, how):
    words = ("quillmarks", "heron", "daily", "1,850")
    assert all(in_memory(learned, word) for word in words)
    if how == "delete":
        (folder / "charters/heron.txt").unlink()
        learned.ingest()
    elif how == "remove":
        learned.remove("charters/heron.txt")
    else:
        learned.remove(roots="archive")

    assert not any(in_memory(learned, word) for word in words)
    assert files.files_holding(learned, "quillmark") == []
    assert ids(learned.list_memory()) == ([] if how == "remove root" else [3, 2])


def test_a_copy_keeps_the_finding(learned, stocked, folder):
    stocked({"copy.txt": (folder / "key.txt").read_text()})
    (folder / "key.txt").unlink()
    learned.ingest()
    again = learned.ask(KEEPER)
    assert (again.usage.memory_hits, again.citations[0].source.doc) == (1, "copy.txt")


def test_removing_uncited_evidence_keeps_the_finding_and_none_of_that_text(learned):
    learned.remove("notes/*")
    assert not in_memory(learned, "shore")
    again = learned.ask(HIRE)
    assert again.usage.memory_hits == 1
    assert len(again.evidence) == 3


@pytest.mark.parametrize(
    "then",
    [
        lambda library: library.ingest(),
        lambda library: library.remove("key.txt"),
        lambda library: library.ask(OWNER),
        lambda library: library.list_memory(),
    ],
)
def test_a_kill_between_the_two_stores_is_made_good(learned, monkeypatch, then):
    with monkeypatch.context() as killed:
        killed.setattr(Memory, "purge", lambda memory: None)
        learned.remove("charters/heron.txt")
    library = Library(learned.path)
    assert in_memory(library, "quillmarks")
    assert "Memory may still hold" in library.status().warnings[0]
    assert library.ask(HIRE).answer is None

    then(library)
    assert not in_memory(library, "quillmarks")
    assert library.status().warnings == ()


def test_research_that_overlaps_a_removal_keeps_nothing_of_it(archive, monkeypatch):
    monkeypatch.setattr("stackroom.index.sqlite.database._WAIT_SECONDS", 0.01)

    def remove(progress):
        if progress.stage == "Comparing the sources":
            Library(archive.path).remove("charters/heron.txt")

    assert archive.ask(HIRE, on_progress=remove).answer == "£1,850"
    assert not in_memory(archive, "quillmarks")


def test_forgetting_by_id(learned):
    with pytest.raises(InputError, match="no finding 9, so nothing was forgotten"):
        learned.forget(1, 9)
    assert ids(learned.forget(1)) == [1]
    assert not in_memory(learned, "heron")
    assert not is_recalled(learned, HIRE)
    assert ids(learned.list_memory()) == [4, 3, 2]


def test_forgetting_by_query_takes_just_those_with_every_word(learned):
    assert ids(learned.forget(query="the", dry_run=True)) == [3, 2, 1]
    assert learned.forget(query="Wren Heron") == learned.forget(query="Ulver") == ()
    assert ids(learned.forget(query="ULVERNE wren")) == [2]
    assert not in_memory(learned, "ulverne")
    assert ids(learned.list_memory()) == [3, 1]


@pytest.mark.parametrize("options", [{}, {"query": " "}, {"query": "key", "everything": True}])
def test_an_unclear_request_forgets_nothing(learned, options):
    with pytest.raises(InputError):
        learned.forget(**options)
    assert len(learned.list_memory()) == 3


def test_listing_by_time(learned):
    day = learned.list_memory()[0].found_at.date()
    assert 3 in ids(learned.list_memory(since=day, until=day))
    assert learned.list_memory(since=day + datetime.timedelta(days=1)) == ()
    assert learned.list_memory(until=str(day.year - 2)) == ()


def test_the_commands(learned, stocked, cli):
    stocked({"key.txt": "Nobody keeps the lighthouse key."})
    listed = cli("memory", "list").stdout
    assert all(text in listed for text in (HIRE, "£1,850", "charters/heron.txt", "Invalid since"))
    assert "Remembered as finding 1" in cli("ask", HIRE, "--explain").stderr
    assert "Remembered" not in cli("ask", HIRE, "--no-memory").stderr

    (found,) = json.loads(cli("memory", "search", "towage", "-k", 1, "--json").stdout)["findings"]
    assert found["citations"][0]["source"]["doc"] == "charters/wren.txt"
    assert "Would forget 1 finding." in cli("memory", "forget", "sable", "wren", "--dry-run").stdout
    assert OWNER in cli("memory", "forget", 2).stdout
    gone = json.loads(cli("memory", "forget", "--query", 1850, "--json").stdout)["forgotten"]
    assert [finding["id"] for finding in gone] == [1]
    assert cli("memory", "forget").exit_code == 2
    assert "Forgot 1 finding." in cli("memory", "forget", "--all").stdout
    assert json.loads(cli("memory", "list", "--json").stdout) == {"schema": 1, "findings": []}
