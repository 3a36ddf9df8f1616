import os
import shutil
import sqlite3

import pytest

from stackroom import InputError, Library, LibraryError
from stackroom.index.ledger import Ledger
from stackroom.index.store import open_store
from tests.files import archive, docs, files_holding, ledger, lines, pdf
from tests.stand_ins import HashEmbedder

TIDE = "The tide gauge was repaired in March."
SECRET = "The safe's combination is quixotz."


def test_only_what_changed_is_parsed_and_embedded(stocked, folder, models):
    library = stocked({"a.txt": TIDE, "b.txt": "Herons nest on the island.", "c.txt": SECRET})
    models.embedder.embedded.clear()
    (folder / "a.txt").rename(folder / "renamed.txt")
    (folder / "b.txt").write_text("Egrets nest on the island.")

    result = library.ingest()

    assert (result.added, result.changed, result.unchanged, result.removed) == (1, 1, 1, 1)
    assert result.parsed == 1
    assert models.embedder.embedded == ["Egrets nest on the island."]
    assert docs(library, "gauge", mode="lexical") == ["renamed.txt"]
    assert docs(library, "herons", mode="lexical") == []


def test_an_edit_that_keeps_size_and_date_is_noticed(stocked, folder, monkeypatch):
    monkeypatch.setattr("stackroom.ingest.walk._SETTLED_NANOSECONDS", -1)
    library = stocked({"a.txt": "The fee is 100 pounds."})
    before = (folder / "a.txt").stat()
    (folder / "a.txt").write_text("The fee is 900 pounds.")
    os.utime(folder / "a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert library.ingest().changed == 1


def test_a_settled_file_is_not_even_opened_again(stocked, monkeypatch):
    monkeypatch.setattr("stackroom.ingest.walk._SETTLED_NANOSECONDS", -1)
    library = stocked({"a.txt": TIDE})
    monkeypatch.setattr("stackroom.ingest.intake.file_hash", pytest.fail)
    assert library.ingest().unchanged == 1


def test_copies_are_one_source(stocked):
    library = stocked({"a.txt": TIDE, "old/b.txt": TIDE, "z.zip": archive({"c.txt": TIDE})})
    (hit,) = library.search("tide gauge").hits
    assert (hit.source.doc, hit.source.copies) == ("a.txt", ("old/b.txt", "z.zip/c.txt"))
    assert docs(library, "tide gauge", doc="old/*") == ["old/b.txt"]


def test_a_collection_is_one_document_a_line(stocked, folder):
    records = [{"_id": "p1", "title": "Tides", "text": TIDE}, {"_id": "p2", "text": "Herons."}]
    library = stocked({"set.jsonl": lines(*records)})
    assert docs(library, "gauge", k=1) == ["p1"]
    (folder / "set.jsonl").write_text(lines(records[0], {"_id": "p3", "text": "Egrets."}))
    assert library.ingest().embedded == 1
    assert set(ledger(library)) == {"set.jsonl", "p1", "p3"}


def test_a_new_embedder_redoes_no_parsing(stocked, models):
    library = stocked({"a.txt": " ".join(f"Sentence {n} is about tides." for n in range(20))})
    models.embedder = HashEmbedder("hash@2", window=30)
    with pytest.raises(Exception, match=r"made by hash@1.*now hash@2"):
        library.search("tides")
    result = library.ingest()
    assert result.parsed == 0
    assert result.embedded == library.status().passages > 3
    assert library.status().models["embedder"] == "hash@2"


def test_text_is_searchable_before_its_vectors(stocked):
    library = stocked({"a.txt": TIDE}, vectors=False)
    found = library.search("gauge")
    assert found.hits[0].source.doc == "a.txt"
    assert found.pending_vectors == 1
    assert "1 vector is pending" in found.warnings[0]
    assert library.ingest().pending_vectors == 0
    assert "dense" in library.search("gauge").hits[0].ranks


@pytest.mark.parametrize("how", ["delete", "edit", "remove", "remove root"])
def test_a_document_that_goes_leaves_no_trace(stocked, folder, how):
    others = {f"{n}.txt": f"Note {n} about the harbour. " * 30 for n in range(40)}
    library = stocked(others | {"20-secret.md": f"# Quixotz\n\n{SECRET}"})
    assert len(files_holding(library, "quixotz")) >= 2  # SQLite and the lexical index.
    with sqlite3.connect(library.path / "library.sqlite") as idle_reader:
        idle_reader.execute("SELECT count(*) FROM passages").fetchall()  # Keeps the log in place.
        if how == "remove":
            assert library.remove("20-secret.md").removed == ("20-secret.md",)
        elif how == "remove root":
            assert len(library.remove(roots="archive").removed) == 41
        else:
            (folder / "20-secret.md").unlink()
            if how == "edit":
                (folder / "20-secret.md").write_text("Nothing to see.")
            library.ingest()
        assert files_holding(library, "quixotz") == []
    with open_store(library.path) as store:
        vectors = store.vectors.search("text", "hash@1", HashEmbedder().embed_query("x"), 999, None)
        assert len(vectors) == store.passages.count()


def test_a_removed_document_stays_out_until_its_file_is_named(stocked, folder):
    library = stocked({"a.txt": TIDE, "z.zip": archive({"s.txt": SECRET, "t.txt": "Herons."})})
    library.remove("z.zip/s.txt")
    (folder / "copy.txt").write_text(SECRET)
    library.ingest(retry=True)
    assert files_holding(library, "quixotz") == []
    assert ledger(library)["z.zip/s.txt"].state == "skipped"
    assert docs(library, "herons", mode="lexical") == ["z.zip/t.txt"]
    library.ingest(folder / "z.zip")
    assert docs(library, "quixotz", mode="lexical") == ["z.zip/s.txt"]


def test_removing_a_name_that_matches_nothing_removes_nothing(stocked):
    library = stocked({"a.txt": TIDE})
    with pytest.raises(InputError, match=r"No document matches 'b.txt'"):
        library.remove("a.txt", "b.txt")
    assert ledger(library)["a.txt"].state == "read"


def test_a_missing_folder_is_an_error_and_removes_nothing(stocked, folder):
    library = stocked({"a.txt": TIDE})
    shutil.rmtree(folder)
    for paths in [], [folder]:
        with pytest.raises(InputError, match="drive"):
            library.ingest(paths)
    assert docs(library, "gauge") == ["a.txt"]


def test_an_empty_mount_point_counts_as_missing(stocked, folder, monkeypatch):
    library = stocked({"a.txt": TIDE})
    (folder / "a.txt").unlink()
    monkeypatch.setattr("stackroom.ingest.roots._device", lambda path: "another")
    with pytest.raises(InputError, match="is missing"):
        library.ingest()


def test_a_moved_folder_keeps_its_root_and_is_not_parsed_again(stocked, folder, tmp_path):
    library = stocked({"a.txt": TIDE, "b.txt": SECRET})
    moved = folder.rename(tmp_path / "moved")
    assert library.ingest(moved).parsed == 0
    assert library.status().roots == {"archive": str(moved)}

    again = moved.rename(tmp_path / "again")
    (again / "b.txt").unlink()
    assert library.ingest(roots={"archive": again}).parsed == 0
    (hit,) = library.search("gauge").hits
    assert (hit.source.root, hit.source.path) == ("archive", str(again / "a.txt"))


def test_files_subfolders_and_parents_are_never_entered_twice(library, folder, tmp_path):
    (folder / "sub").mkdir()
    for name in "a.txt", "b.txt", "sub/c.txt":
        (folder / name).write_text(f"This is {name}.")
    library.ingest(folder / "a.txt", folder / "sub")
    library.ingest()
    assert set(ledger(library)) == {"a.txt", "c.txt"}
    assert library.ingest(folder).parsed == 1
    library.ingest(folder / "sub")
    assert [d.doc for d in library.status().documents] == ["a.txt", "b.txt", "sub/c.txt"]

    namesake = tmp_path / "elsewhere" / "archive"
    namesake.mkdir(parents=True)
    library.ingest(namesake)
    assert list(library.status().roots) == ["archive", "archive-2"]


def test_a_library_inside_the_folder_does_not_read_itself(folder, models):
    (folder / "a.txt").write_text(TIDE)
    library = Library(folder / "index")
    library.ingest(folder)
    assert set(ledger(library)) == {"a.txt"}


def test_a_second_writer_is_refused_while_readers_go_on(stocked):
    library = stocked({"a.txt": TIDE})
    with open_store(library.path, write=True) as writer:
        writer.contents.drop_passages()
        with pytest.raises(LibraryError, match="Another process is writing"):
            library.ingest()
        assert docs(library, "gauge") == ["a.txt"]


def test_lost_indexes_are_rebuilt_without_parsing(stocked):
    library = stocked({"a.txt": TIDE, "b.txt": SECRET})
    before = library.search("tide gauge")
    shutil.rmtree(library.path / "tantivy")
    shutil.rmtree(library.path / "vectors")
    assert "not yet in the lexical index" in library.status().warnings[0]
    with pytest.raises(LibraryError, match="stackroom ingest"):
        library.search("tide gauge")
    assert library.ingest().parsed == 0
    assert library.search("tide gauge") == before


def test_a_password_opens_a_file_that_failed_and_is_not_stored(stocked):
    library = stocked({"locked.pdf": pdf([TIDE], password="sesamq"), "a.txt": "Herons."})
    assert "password" in ledger(library)["locked.pdf"].reason
    assert library.ingest().parsed == 0
    library.ingest(passwords=["wrong", "sesamq"])
    library.ingest()
    assert docs(library, "gauge", k=1) == ["locked.pdf"]
    assert files_holding(library, "sesamq") == []


@pytest.mark.parametrize(
    ("pattern", "removed"),
    [
        ("a*", {"a.txt"}),
        ("*chive*", {"old/chives.txt"}),
        ("archive/old/*", {"old/a.txt", "old/chives.txt"}),
        ("*/a.txt", {"old/a.txt"}),
        ("**/a.txt", {"a.txt", "old/a.txt"}),
        ("{folder}/old/a.txt", {"old/a.txt"}),
        ("scan [1].txt", {"scan [1].txt"}),
        ("scan [12].txt", {"scan 1.txt"}),
    ],
)
def test_a_glob_takes_only_what_it_names(stocked, folder, pattern, removed):
    names = ["a.txt", "old/a.txt", "old/chives.txt", "scan [1].txt", "scan 1.txt"]
    library = stocked({name: f"This is {name}." for name in names}, vectors=False)
    assert set(library.remove(pattern.format(folder=folder)).removed) == removed


def test_a_filter_is_not_satisfied_by_the_name_of_the_root(stocked):
    library = stocked({"a.txt": TIDE, "chives.txt": "Chives grow by the tide gauge."})
    assert docs(library, "gauge", doc="*chive*") == ["chives.txt"]


def test_a_root_is_not_moved_to_a_folder_without_its_files(stocked, folder, tmp_path):
    library = stocked({"a.txt": TIDE})
    (tmp_path / "wrong").mkdir()
    with pytest.raises(InputError, match="holds none of the files"):
        library.ingest(roots={"archive": tmp_path / "wrong"})
    assert library.status().roots == {"archive": str(folder)}
    assert docs(library, "gauge") == ["a.txt"]


def test_a_subfolder_is_not_confused_with_names_that_start_like_it(stocked, folder):
    names = {"old/a.txt", "old.txt", "old 2/a.txt", "older/a.txt"}
    library = stocked({name: f"This is {name}." for name in names})
    (folder / "old" / "a.txt").unlink()
    assert library.ingest(folder / "old").removed == 1
    assert set(ledger(library)) == names - {"old/a.txt"}


def test_naming_every_file_does_not_read_the_whole_ledger_for_each(library, folder, monkeypatch):
    files = [folder / f"{n}.txt" for n in range(40)]
    for file in files:
        file.write_text(TIDE)
    rows = []
    for method in Ledger.files, Ledger.targets:

        def counting(*args, method=method):
            rows.extend(found := method(*args))
            return found

        monkeypatch.setattr(Ledger, method.__name__, counting)
    library.ingest(files)
    assert library.ingest().unchanged == len(files)
    assert len(rows) < 5 * len(files)


def test_an_interrupted_ingest_is_a_warning_until_it_is_completed(stocked, library, folder):
    def interrupt(progress):
        raise KeyboardInterrupt

    stocked({"a.txt": TIDE})
    with pytest.raises(KeyboardInterrupt):
        stocked({"b.txt": SECRET}, on_progress=interrupt)
    library.ingest(folder / "a.txt")
    for warnings in library.status().warnings, library.search("combination").warnings:
        assert "An ingest of archive has not finished" in warnings[0]
    assert library.ingest().warnings == ()


def test_a_copy_under_another_extension_is_removed_too(stocked):
    library = stocked({"a.txt": TIDE, "s.md": SECRET, "s.md.bak": SECRET})
    assert library.remove("s.md").removed == ("s.md", "s.md.bak")
    library.ingest(retry=True)
    assert files_holding(library, "quixotz") == []
    library.ingest(library.status().documents[1].path)
    assert docs(library, "quixotz", mode="lexical") == ["s.md"]
