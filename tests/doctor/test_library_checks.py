import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from stackroom import Library
from stackroom.index.store import open_store
from tests.files import docs, files_holding
from tests.index.backends import require_lucene

pytestmark = pytest.mark.usefixtures("sound_machine")

FILES = {
    "fault.txt": "The anchor of the Sable Wren cut the export cable.",
    "birds.txt": "Herons nest by the eastern slipway.",
    "costs.csv": "Item,Price\nCable,40\nBuoy,7\n",
}


@pytest.fixture
def full(stocked, models):
    library = stocked(FILES)
    models.reader.knows("the Sable Wren")
    assert library.ask("Whose anchor cut the export cable?").status == "answered"
    return library


def troubles(library, **options):
    checks = library.doctor(**options).checks
    assert all(bool(check.advice) == (check.state != "ok") for check in checks)
    return {check.name: check.state for check in checks if check.state != "ok"}


def flip(path, place=None):
    data = bytearray(path.read_bytes())
    data[len(data) // 4 if place is None else data.index(place)] ^= 1
    path.write_bytes(data)


def contents(library):
    return {path: path.read_bytes() for path in library.path.rglob("*") if path.is_file()}


def test_a_sound_library_is_left_as_it_is(full, cli):
    before = contents(full)
    result = cli("doctor", "--json")
    checkup = json.loads(result.stdout)
    assert (result.exit_code, checkup["ok"]) == (0, True)
    assert {check["name"] for check in checkup["checks"] if check["state"] == "ok"} >= {
        "permissions", "database", "lexical index", "vectors", "memory", "root archive"
    }  # fmt: skip
    assert contents(full) == before


def test_with_no_library_none_is_made(library):
    assert troubles(library) == {"library": "warning"}
    assert troubles(library, rebuild=True) == {"library": "warning", "rebuild": "fault"}
    assert not library.path.exists()


def test_an_emptied_database_is_not_rebuilt_into_a_sound_empty_one(full):
    (full.path / "library.sqlite").write_bytes(b"")
    before = contents(full)
    assert troubles(full, rebuild=True) == {"database": "fault", "rebuild": "fault"}
    assert contents(full) == before


DAMAGE = {
    "changed": flip,
    "cut": lambda path: os.truncate(path, path.stat().st_size // 2),
    "emptied": lambda path: path.write_bytes(b""),
    "deleted": lambda path: path.unlink(),
    "folder deleted": lambda path: shutil.rmtree(path.parent),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("file", ["*.idx", "*.pos", "*.term", "*.fast", "meta.json", "*1.faiss"])
def test_a_damaged_index_is_found_and_rebuilt_without_the_originals(full, folder, file, damage):
    expected = full.search("export cable price").hits
    shutil.rmtree(folder)
    DAMAGE[damage](next(full.path.rglob(file)))
    part = "vectors" if file.endswith("faiss") else "lexical index"
    assert troubles(full) == {part: "fault", "root archive": "warning"}
    assert troubles(full, rebuild=True) == {"root archive": "warning"}
    assert full.search("export cable price").hits == expected


def test_lucenes_files_are_checked_too(stocked):
    require_lucene()
    library = stocked(FILES, lexical="lucene")
    assert troubles(library) == {}
    flip(next(library.path.glob("lucene/*.cfs")), b"slipway"[1:])
    assert troubles(library) == {"lexical index": "fault"}
    assert troubles(library, rebuild=True) == {}
    assert docs(library, "slipway", mode="lexical") == ["birds.txt"]


def test_only_the_damaged_vectors_are_made_again(stocked, models):
    stocked({f"{n}.txt": f"Early note {n}." for n in range(9)})
    library = stocked({"late.txt": "A late note."})
    flip(min(library.path.glob("vectors/*")))
    models.embedder.embedded.clear()
    assert troubles(library, rebuild=True) == {}
    assert len(models.embedder.embedded) == 9
    assert len(docs(library, "note", mode="dense", k=20)) == 10


def test_a_merge_does_not_pass_damaged_vectors_off_as_sound(stocked):
    flip(next(stocked({"a.txt": "Anchor."}).path.glob("vectors/*")))
    library = stocked({"b.txt": "Buoy."})
    assert library.status().pending_vectors == 1
    library.ingest()
    assert troubles(library) == {}


@pytest.mark.parametrize(("index", "name"), [("tantivy", "lexical index"), ("vectors", "vectors")])
def test_an_index_from_an_older_backup_disagrees(full, folder, tmp_path, index, name):
    old = shutil.copytree(full.path / index, tmp_path / "backup")
    (folder / "birds.txt").write_text("Terns nest there now.")
    full.ingest()
    shutil.rmtree(full.path / index)
    old.rename(full.path / index)
    assert troubles(full) == {name: "fault"}
    assert troubles(full, rebuild=True) == {}
    assert files_holding(full, "heron") == []


def test_sound_vector_files_in_each_others_places_disagree(full, tmp_path):
    first, second = sorted(full.path.glob("vectors/*"))
    shutil.copy(second, first)
    assert troubles(full) == {"vectors": "fault"}


@pytest.mark.parametrize("damage", ["text", "row", "cut", "header", "labels", "schema"])
def test_a_damaged_database_is_named_and_nothing_is_rebuilt_from_it(full, cli, damage):
    path = full.path / "library.sqlite"
    if damage == "row":
        with closing(sqlite3.connect(path)) as db, db:
            db.execute("DELETE FROM contents WHERE id = 1")
    elif damage in ("labels", "schema"):
        old, new = (b"{}", b"{|") if damage == "labels" else (b"TABLE facts", b"T\xc4BLE facts")
        path.write_bytes(path.read_bytes().replace(old, new))
    elif damage == "cut":
        DAMAGE["cut"](path)
    else:
        flip(path, b"Herons nest" if damage == "text" else b"SQLite format")
    before = contents(full)
    assert troubles(full, rebuild=True) == {"database": "fault", "rebuild": "fault"}
    assert contents(full) == before
    result = cli("doctor")
    assert (result.exit_code, "from a backup" in result.stdout) == (1, True)


def test_damaged_memory_is_cured_as_advised(full):
    flip(full.path / "memory.sqlite", b"SQLite format")
    assert troubles(full) == {"memory": "fault"}
    full.forget(everything=True)
    assert troubles(full) == {}


def test_another_embedder_makes_no_vectors_among_the_old(full, models):
    flip(min(full.path.glob("vectors/*")))
    models.embedder.identity = "hash@2"
    models.embedder.embedded.clear()
    assert troubles(full, rebuild=True) == {"vectors": "fault", "rebuild": "fault"}
    assert models.embedder.embedded == []


def test_pending_vectors_are_no_fault(stocked):
    assert troubles(stocked(FILES, vectors=False)) == {"vectors": "warning"}


def test_a_writer_is_not_taken_for_damage(full):
    with open_store(full.path, write=True):
        min(full.path.glob("vectors/*")).unlink()
        assert troubles(full, rebuild=True) == {"vectors": "warning", "rebuild": "fault"}


def test_a_library_copied_elsewhere_works_and_finds_its_moved_root(full, folder, tmp_path, models):
    expected = docs(full, "export cable price")
    copy = shutil.copytree(full.path, tmp_path / "another place" / "lib #1")
    shutil.rmtree(full.path)
    moved = shutil.copytree(folder, tmp_path / "moved")
    shutil.rmtree(folder)
    with Library(copy) as there:
        assert docs(there, "export cable price") == expected
        assert there.ask("Whose anchor cut the export cable?").usage.memory_hits == 1
        assert "--root archive=FOLDER" in there.doctor().checks[-1].advice
        result = there.ingest(roots={"archive": moved})
        assert (result.parsed, result.embedded, troubles(there)) == (0, 0, {})


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize("backend", ["tantivy", "lucene"])
def test_only_the_owner_can_read_a_library_whatever_the_umask(library, stocked, models, backend):
    def open_to_others():
        paths = [library.path, *library.path.rglob("*")]
        return [path.name for path in paths if path.stat().st_mode & 0o077]

    if backend == "lucene":
        require_lucene()
    models.reader.knows("the Sable Wren")
    umask = os.umask(0)
    try:
        library.path.mkdir()
        stocked(FILES, lexical=backend).ask("Whose anchor cut the export cable?")
        with open_store(library.path):  # SQLite's logs exist only while it is open.
            assert open_to_others() == []
        assert (library.path / "memory.sqlite").exists()
        (library.path / "vectors").chmod(0o755)
        assert troubles(library) == {"permissions": "fault"}
        assert troubles(library, rebuild=True) == {}
        assert open_to_others() == []
    finally:
        os.umask(umask)


@pytest.mark.parametrize("title", ["Tides", "Tides > Neaps", "Tides " * 200])
@pytest.mark.parametrize("start", ["# {}\n\nThey turn.", "# {}\n\n| a | b |\n|-|-|\n| 1 | 2 |"])
def test_a_changed_title_is_damage(stocked, title, start):
    library = stocked({"tides.md": start.format(title)})
    assert troubles(library) == {}
    with closing(sqlite3.connect(library.path / "library.sqlite")) as db, db:
        db.execute("UPDATE contents SET title = 'R' || substr(title, 2)")
    assert troubles(library) == {"database": "fault"}
