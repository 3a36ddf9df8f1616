import sqlite3
from contextlib import closing

import pytest
from filelock import FileLock

from stackroom import LibraryError
from stackroom.index.store import open_store
from stackroom.memory import database
from tests.memory.archive import HIRE, KEEPER, OWNER, in_memory, is_recalled

DAMAGE = {
    "overwritten": lambda data: b"not a database" * 100,
    "cut short": lambda data: data[:5000],
    "a changed digit": lambda data: data.replace(b"1,850", b"1,950"),
    "a renamed table": lambda data: data.replace(b"gists", b"fists"),
}


@pytest.fixture
def file(archive):
    archive.ask(HIRE)
    return archive.path / database.DATABASE


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_damage_never_stops_an_answer(archive, file, damage):
    file.write_bytes(damage(file.read_bytes()))
    first, second = archive.ask(HIRE), archive.ask(HIRE)

    assert first.answer == second.answer == "£1,850"
    (warning,) = first.warnings
    assert "memory forget --all" in warning
    assert second.warnings == ()
    archive.forget(everything=True)
    assert [is_recalled(archive, HIRE) for _ in range(2)] == [False, True]


@pytest.mark.parametrize("damage", ["overwritten", "cut short", "a changed digit"])
def test_removal_erases_a_memory_too_damaged_to_purge(archive, file, cli, damage):
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert "damaged, so it was erased" in cli("remove", "charters/heron.txt").stderr
    assert not in_memory(archive, "quillmarks")


def test_a_newer_format_is_left_alone(archive, file):
    with closing(sqlite3.connect(file)) as db:
        db.execute(f"PRAGMA user_version = {database.FORMAT + 1}")
    before = file.read_bytes()

    assert "Upgrade Stackroom" in archive.ask(HIRE).warnings[0]
    assert "may still hold" in archive.ingest().warnings[0]
    with pytest.raises(LibraryError, match="Upgrade Stackroom"):
        archive.list_memory()
    assert file.read_bytes() == before


def test_a_library_that_is_being_written_remembers(archive):
    with open_store(archive.path, write=True):
        assert [is_recalled(archive, HIRE) for _ in range(2)] == [False, True]


def test_an_unwritable_memory_recalls_and_says_once_that_it_keeps_nothing(archive, file):
    # Permissions do not bind the superuser, but nobody can open a folder as a lock.
    (archive.path / database.LOCK).unlink(missing_ok=True)
    (archive.path / database.LOCK).mkdir()
    recalled, first, second = (archive.ask(question) for question in (HIRE, OWNER, KEEPER))

    assert (recalled.usage.memory_hits, recalled.warnings) == (1, ())
    assert first.status == second.status == "answered"
    assert "not remembered" in first.warnings[0]
    assert second.warnings == ()


def test_a_purge_that_must_wait_says_so_and_shows_nothing(archive, file, cli, monkeypatch):
    monkeypatch.setattr(database, "_WAIT_SECONDS", 0.01)
    with FileLock(archive.path / database.LOCK):
        assert "Another process" in cli("remove", "charters/heron.txt").stderr
        assert archive.list_memory() == ()
    archive.ingest()
    assert not in_memory(archive, "quillmarks")
