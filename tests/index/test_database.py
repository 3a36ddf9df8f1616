"""A database that is damaged, out of step, or on a drive with fewer powers."""

import gc
import os
import random
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from stackroom import Library, LibraryError
from stackroom.index.sqlite import file_systems
from stackroom.index.store import open_store
from tests.files import archive, docs, files_holding, pdf

KILN = {"kiln.txt": "The Brannock kiln fires on Mondays."}


def test_an_emptied_database_is_refused_and_nothing_is_changed(stocked, folder):
    library = stocked(KILN)
    (library.path / "library.sqlite").write_bytes(b"")
    before = sorted(library.path.rglob("*"))
    for attempt in library.status, lambda: library.ingest(folder):
        with pytest.raises(LibraryError, match=r"has been emptied.*backup"):
            attempt()
    assert sorted(library.path.rglob("*")) == before


@pytest.mark.parametrize("restored", ["library.sqlite", "tantivy"])
def test_an_index_of_another_day_is_made_again_before_a_change(stocked, folder, tmp_path, restored):
    library = stocked(KILN | {"old.txt": "Herons nest."})
    backup = shutil.copytree(library.path, tmp_path / "backup")
    (folder / "old.txt").unlink()
    stocked({"tide.txt": "The tide turns."})
    (library.path / restored).rename(tmp_path / "discarded")
    (backup / restored).rename(library.path / restored)
    (folder / "tide.txt").unlink()
    stocked({"orchard.txt": "The Ellery orchard grows quinces."})
    assert docs(library, "tide herons", mode="lexical") == []
    assert docs(library, "quinces", mode="lexical") == ["orchard.txt"]
    assert files_holding(library, "heron") == []


def flip(path, marker, offset, mask):
    data = bytearray(path.read_bytes())
    data[data.rindex(marker) + offset] ^= mask
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("file", "marker", "offset", "mask"),
    [
        ("library.sqlite", b"pictured INTEGER", 0, 128),
        ("library.sqlite", b"page_labels TEXT", 0, 1),
        ("library.sqlite", b"stop INTEGER", 0, 1),
        ("library.sqlite", b"[]The Brannock", 0, 1),
        ("library.sqlite", b"Brannock", 0, 128),
        ("tantivy/*.fieldnorm", b'{"version"', -1, 255),
    ],
)
def test_a_changed_byte_is_called_damage(stocked, cli, capfd, file, marker, offset, mask):
    flip(next(stocked(KILN).path.glob(file)), marker, offset, mask)
    result = cli("search", "kiln")
    assert result.exit_code == 1
    assert "from a backup" in result.stderr or "doctor --rebuild" in result.stderr
    assert "Mondays" not in result.stderr
    assert capfd.readouterr().err == ""


def test_no_changed_byte_gives_a_traceback(stocked, cli, monkeypatch):
    monkeypatch.setattr("stackroom.doctor.check_models", lambda *_: [])
    monkeypatch.setattr("stackroom.doctor.check_readers", lambda *_: [])
    packed = archive({"costs.csv": "Item,Cost\nkiln,4\nclay,5\n"})
    path = (
        stocked(KILN | {"a.pdf": pdf(["The kiln is hot."]), "z.zip": packed}).path
        / "library.sqlite"
    )
    sound, rng = path.read_bytes(), random.Random(0)
    refusals = 0
    for place in rng.sample([place for place, byte in enumerate(sound) if byte], 60):
        changed = sound[place] ^ 1 << rng.randrange(8)
        path.write_bytes(sound[:place] + bytes([changed]) + sound[place + 1 :])
        failed = [cli(*typed).exit_code for typed in (["search", "kiln"], ["status"])]
        assert cli("doctor").exit_code >= max(failed)
        refusals += any(failed)
        gc.collect()  # A failed query's cursor would hold the file.
    assert refusals


def test_vectors_of_an_unknown_space_are_called_damage(stocked):
    library = stocked(KILN)
    with closing(sqlite3.connect(library.path / "library.sqlite")) as db, db:
        db.execute("UPDATE segments SET space = '4ext'")
    with open_store(library.path) as store:
        assert store.integrity.damage() == "rows of an unknown state or kind: 1"


def test_a_mistake_of_ours_is_not_called_damage(stocked):
    with pytest.raises(KeyError), open_store(stocked(KILN).path):
        raise KeyError


@pytest.mark.skipif(sys.platform != "linux", reason="needs raw names")
def test_a_path_that_is_not_utf8_is_refused_before_anything_is_made(stocked, folder, tmp_path):
    stocked(KILN)
    path = tmp_path / os.fsdecode(b"caf\xe9")
    with pytest.raises(LibraryError, match=r"caf\\xe9.*Name another folder"):
        Library(path).ingest(folder)
    assert not path.exists()


def test_vectors_are_read_without_giving_faiss_a_path(stocked, monkeypatch):
    import faiss

    def read_index(source, *flags, really=faiss.read_index):
        assert not isinstance(source, str)
        return really(source, *flags)

    monkeypatch.setattr(faiss, "read_index", read_index)
    assert docs(stocked(KILN), "kiln", mode="dense") == ["kiln.txt"]


@pytest.mark.parametrize("failure", [None, sqlite3.DatabaseError("malformed")])
def test_a_reader_without_locks_notices_a_writer(stocked, monkeypatch, failure):
    library = stocked(KILN)
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda path, mode: mode != os.W_OK and os.path.exists(path))  # noqa: PTH110
        assert docs(library, "kiln") == ["kiln.txt"]
        with (
            pytest.raises(LibraryError, match=r"changed while.*Try again"),
            open_store(library.path),
        ):
            patch.undo()
            stocked({"new.txt": "Quinces. " * 2_000})
            if failure:
                raise failure


@pytest.mark.skipif(sys.platform != "linux", reason="gives Linux's list of mounts")
def test_a_library_on_a_network_drive_keeps_no_write_ahead_log(stocked, tmp_path, monkeypatch):
    def journal():
        with closing(sqlite3.connect(library.path / "library.sqlite")) as db:
            return db.execute("PRAGMA journal_mode").fetchone()[0]

    library = stocked(KILN | {"s.txt": "Quixotz."})
    assert journal() == "wal"
    mounts = tmp_path / "mounts"
    mounts.write_text(f"/dev/a / ext4 rw 0 0\nnas:/x {tmp_path} nfs4 rw 0 0\n")
    with monkeypatch.context() as patch:
        patch.setattr(file_systems, "_MOUNTS", mounts)
        with open_store(library.path) as store:
            assert store.passages.count() == 2
            assert not list(library.path.glob("*-shm"))
        assert library.remove("s.txt").warnings == ()
        assert (journal(), files_holding(library, "quixotz")) == ("delete", [])
        assert docs(library, "kiln") == ["kiln.txt"]
    library.ingest()
    assert journal() == "wal"
