import shutil

import pytest

from stackroom import Library, LibraryError
from stackroom.batch.snapshot import snapshot


def ingest_while_copying(monkeypatch, stocked, times):
    copy, left = shutil.copyfile, list(range(times))

    def interrupted(source, target):
        if left:
            stocked({f"new-{left.pop()}.txt": f"Another ferry, number {len(left)}."})
        return copy(source, target)

    monkeypatch.setattr(shutil, "copyfile", interrupted)


def test_a_snapshot_is_whole_though_an_ingest_ran_meanwhile(stocked, monkeypatch):
    library = stocked({"old.txt": "The ferry sails at dawn."})
    library.ask("When does the ferry sail?")
    ingest_while_copying(monkeypatch, stocked, 1)
    with snapshot(library.path) as copy:
        assert {path.name for path in copy.iterdir()} == {"library.sqlite", "tantivy", "vectors"}
        assert Library(copy).search("ferry") == library.search("ferry")
        assert len(Library(copy).search("ferry").hits) == 2
    assert not (library.path / "scratch").exists()


def test_a_library_that_keeps_changing_is_refused(stocked, monkeypatch):
    library = stocked({"old.txt": "The ferry sails at dawn."})
    ingest_while_copying(monkeypatch, stocked, 99)
    with pytest.raises(LibraryError, match="kept changing"), snapshot(library.path):
        pass
