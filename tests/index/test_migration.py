"""A library of format 1 gets its documents' own titles and dates, with no original files."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from filelock import FileLock

from stackroom import verify
from stackroom.batch.snapshot import snapshot
from stackroom.doctor.library import check_library
from stackroom.index.sqlite import migration
from stackroom.index.sqlite.database import FORMAT
from stackroom.index.store import open_store
from stackroom.library import engine_of
from tests.files import docs

FIXTURES = Path(__file__).parents[1] / "fixtures"
CORRECTED = {
    "charter.pdf": ("2024-05-02", "text", "None"),
    "copies/charter.pdf": ("2024-05-02", "text", "None"),
    "damaged.pdf": ("None", None, "None"),
    "dues.csv": ("None", None, "None"),
    "handbook.html": ("None", None, "None"),
    "inbox/dredging.eml": ("2024-03-04", "header", "None"),
    "inbox/dredging.eml/quote.pdf": ("None", None, "2000-01-01"),
}


@pytest.fixture
def old(library, tmp_path):
    """As the first release wrote it. It took quote.pdf's creation date for its own."""
    shutil.unpack_archive(FIXTURES / "library-1-memory-1.zip", tmp_path)
    (tmp_path / "archive").rename(tmp_path / "away")
    return library


def dates(library):
    lines = library.list_documents().documents
    return {line.doc: (str(line.date), line.date_from, str(line.file_date)) for line in lines}


def dump(library):
    with closing(sqlite3.connect(library.path / "library.sqlite")) as db:
        return db.execute("PRAGMA user_version").fetchone()[0], list(db.iterdump())


def faults(library):
    checks = check_library(library.path, engine_of(library).models)
    return {check.name for check in checks if check.state == "fault"} - {"permissions"}


def assert_corrected(library):
    assert dates(library) == CORRECTED
    assert docs(library, "dredging", before="2001") == []
    assert library.show("quote.pdf").passages[0].source.date is None
    assert [finding.valid for finding in library.list_memory()] == [True]


def test_the_first_command_migrates_it_and_touches_nothing_else(old, models):
    def others():
        files = (path for path in old.path.rglob("*") if path.is_file())
        return {p: p.read_bytes() for p in files if not p.name.startswith("library.sqlite")}

    before = others()
    assert old.status().format == FORMAT
    assert others() == before
    assert_corrected(old)
    assert (faults(old), models.embedder.embedded) == (set(), [])
    assert old.edit("quote.pdf", date="2024-03-01").date_from == "user"


def test_a_contract_gets_its_title_and_date_from_its_stored_text(old):
    text = (
        "Exhibit 10.1\nDREDGING CONTRACT\nThis Dredging Contract is made on 16 March 1999 between "
        "Holt Cranes Limited and the Harbour Trust, who have agreed on all that follows here."
    )
    with closing(sqlite3.connect(old.path / "library.sqlite")) as db, db:
        quote = "SELECT id FROM contents WHERE date = '2000-01-01'"
        db.execute(f"UPDATE elements SET text = ?, words = x'' WHERE content = ({quote})", (text,))
        db.execute(f"UPDATE contents SET title = 'Exhibit 10.1' WHERE id = ({quote})")
    (line,) = old.list_documents(before="2000").documents
    assert (line.title, str(line.date)) == ("DREDGING CONTRACT", "1999-03-16")
    with open_store(old.path) as store:
        assert [mark.term for mark in store.marks.find(["1999", "2000"], ["date"])] == ["1999"]


def test_a_read_only_one_answers_as_if_it_were_migrated(old, monkeypatch):
    before = dump(old)
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK and Path(path).exists())
    assert_corrected(old)
    assert (old.status().format, faults(old)) == (1, set())
    assert dump(old) == before


def test_so_does_one_that_another_process_is_writing(old):
    with FileLock(old.path / "writer.lock"):
        assert_corrected(old)
        with snapshot(old.path) as copy, open_store(copy) as store:
            assert len(list(store.register.lines())) == len(CORRECTED)
        assert dump(old)[0] == 1


def test_doctor_changes_nothing(old):
    before = dump(old)
    assert faults(old) == set()
    assert dump(old) == before


def test_an_interrupted_migration_leaves_it_as_it_was(old, monkeypatch):
    before, left = dump(old), iter(range(3))

    def describe(*given, really=migration.describe):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return really(*given)

    with monkeypatch.context() as patch:
        patch.setattr(migration, "describe", describe)
        with pytest.raises(KeyboardInterrupt):
            old.status()
    assert dump(old) == before
    assert_corrected(old)


def test_an_answer_that_the_first_release_saved_still_verifies(old, tmp_path):
    result = verify(FIXTURES / "answer-1.json", roots={"archive": tmp_path / "away"})
    assert [check.status for check in result.citations] == ["intact"]
