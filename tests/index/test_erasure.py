"""Erasing leaves nothing, though it rewrites only a part of the library."""

import json
import random
import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
import tantivy

from stackroom import LibraryError
from stackroom.index.lexical import tantivy_index, tantivy_segments
from stackroom.index.lexical.opening import open_lexical
from stackroom.index.sqlite import database, free_space
from tests.files import docs, files_holding
from tests.index.backends import found, passage

NOTES = 2_000


def secret(number):
    return f"quix{number:04}z"


def held(folder):
    data = b"".join(path.read_bytes() for path in folder.glob("library.sqlite*"))
    return set(map(int, set(re.findall(rb"quix(\d{4})z", data))))


@pytest.fixture(params=["WAL", "DELETE"])
def db(request, tmp_path):
    """Its rows arrive out of order, so they move between pages. Some overflow a page."""
    rng = random.Random(0)
    with closing(sqlite3.connect(tmp_path / database.DATABASE)) as db:
        db.executescript(
            f"PRAGMA journal_mode = {request.param}; PRAGMA secure_delete = ON;"
            "CREATE TABLE notes (id INTEGER PRIMARY KEY, word TEXT, text TEXT);"
            "CREATE INDEX notes_by_word ON notes (word, text);"
        )
        for n in rng.sample(range(NOTES), NOTES):
            text = f"{secret(n)} " * rng.choice([*range(1, 90), 900])
            db.execute("INSERT INTO notes VALUES (?, ?, ?)", (n, secret(n), text))
        db.commit()
        yield db


def test_no_copy_of_a_moved_row_stays_and_no_other_row_changes(db, tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_rewrite", None)
    kept = {row[0]: row for row in db.execute("SELECT * FROM notes")}
    missed = set()
    for first in range(2):
        db.execute("DELETE FROM notes WHERE id % 7 = ?", (first,))
        kept = {id: row for id, row in kept.items() if id % 7 != first}
        db.commit()
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        missed |= held(tmp_path) - kept.keys()
        assert database.scrub(db, tmp_path, tmp_path / "scratch")
        # What the connection writes next must not bring anything back.
        db.execute("UPDATE notes SET word = upper(word)")
        db.execute("UPDATE notes SET word = lower(word)")
        db.commit()
        assert held(tmp_path) == kept.keys()
    assert missed, "secure_delete alone would have done, so this shows nothing"
    assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert db.execute("SELECT * FROM notes").fetchall() == list(kept.values())


def test_nothing_stays_of_a_change_that_was_rolled_back(db, tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_rewrite", None)
    db.executescript("DELETE FROM notes WHERE id < 100; PRAGMA cache_size = 2")
    db.execute("INSERT INTO notes VALUES (0, '', ?)", (f"{secret(0)} " * 20_000,))
    db.rollback()
    assert database.scrub(db, tmp_path, tmp_path / "scratch")
    assert held(tmp_path) == set(range(100, NOTES))


def test_removing_most_of_it_gives_the_room_back(db, tmp_path):
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    before = (tmp_path / database.DATABASE).stat().st_size
    db.execute("DELETE FROM notes WHERE id >= 40")
    assert database.scrub(db, tmp_path, tmp_path / "scratch")
    assert held(tmp_path) == set(range(40))
    assert (tmp_path / database.DATABASE).stat().st_size < before / 4


def test_a_damaged_page_is_refused_and_nothing_is_written(db, tmp_path):
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    data = bytearray((path := tmp_path / database.DATABASE).read_bytes())
    leaf = next(at for at in range(len(data) - 4096, 0, -4096) if data[at] == 13)
    data[leaf + 5 : leaf + 7] = (4096).to_bytes(2)  # As if all of it were unused.
    path.write_bytes(data)
    with pytest.raises(LibraryError, match="damaged"):
        database.scrub(db, tmp_path, tmp_path / "scratch")
    assert path.read_bytes() == data


@pytest.mark.parametrize("db", ["WAL"], indirect=True)
def test_a_file_that_is_older_than_its_log_is_left_alone(db, tmp_path):
    done = subprocess.run([sys.executable, "-I", free_space.__file__, tmp_path / database.DATABASE])
    assert done.returncode == free_space.BUSY


def test_documents_removed_one_by_one_leave_no_word(stocked, monkeypatch):
    monkeypatch.setattr(database, "_rewrite", None)
    rng = random.Random(0)
    names = ["quix" + "".join(rng.choices("bcdfghjk", k=7)) + "z" for _ in range(60)]
    library = stocked(
        {f"{n}.md": f"# {w}\n\n{f'{w} tide. ' * rng.randrange(300)}" for n, w in enumerate(names)}
    )
    for n in rng.sample(range(len(names)), 6):
        assert library.remove(f"{n}.md").warnings == ()
        assert files_holding(library, names[n]) == []
        names[n] = None
    for n, name in enumerate(names):
        assert name is None or set(docs(library, name, mode="lexical")) == {f"{n}.md"}


def segments(folder):
    listed = json.loads((folder / "tantivy" / "meta.json").read_bytes())["segments"]
    return {each["segment_id"]: each["max_doc"] for each in listed}


@pytest.fixture
def small_segments(monkeypatch):
    for module in tantivy_index, tantivy_segments:
        monkeypatch.setattr(module, "MOST_PASSAGES", 40)


def test_segments_merge_up_to_a_size_and_a_purge_rewrites_one(small_segments, tmp_path):
    passages = {id: passage(id, f"cable {id}") for id in range(1, 301)}
    with closing(open_lexical(tmp_path, "tantivy", write=True)) as index:
        for id in range(1, 101, 2):
            index.add([passages[id], passages[id + 1]])
        index.add(passages[id] for id in range(101, 301))
        before = segments(tmp_path)
        assert max(before.values()) == 40
        assert len(before) <= 20
        del passages[7]
        index.purge([(7, 7)], lambda ids: {id: passages[id] for id in ids if id in passages})
        assert len(before.keys() - segments(tmp_path).keys()) == 1
        assert sorted(found(index, "cable", limit=400)) == list(passages)
    files = {path.stem for path in (tmp_path / "tantivy").glob("[!.]*")}
    assert files == {"meta", *(id.replace("-", "") for id in segments(tmp_path))}


def test_a_large_segment_of_the_first_release_is_split_by_a_purge(small_segments, tmp_path):
    passages = {id: passage(id, f"cable {id}") for id in range(1, 101)}
    open_lexical(tmp_path, "tantivy", write=True).close()
    for ids in passages, [50]:  # It could leave a deleted copy of a passage in a live segment.
        with tantivy.Index.open(str(tmp_path / "tantivy")).writer(num_threads=1) as writer:
            writer.delete_documents_by_term("terms", "50")
            for id in ids:
                writer.add_document(tantivy_index._document(passages[id]))
    del passages[7]
    with closing(open_lexical(tmp_path, "tantivy", write=True)) as index:
        index.purge([(7, 7)], lambda ids: {id: passages[id] for id in ids if id in passages})
        assert sorted(found(index, "cable", limit=400)) == list(passages)
        assert index.frequency("7") == 0
    assert sorted(segments(tmp_path).values()) == [1, 18, 40, 40]
