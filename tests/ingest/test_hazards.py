import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from stackroom import InputError, LibraryError
from stackroom.core import limits
from stackroom.core.elements import Element, Gap
from stackroom.workers.pool import LocalPool
from tests.files import archive, docs, files_holding, ledger, lines, pdf
from tests.workers.tasks import treacherous_parse

GOOD = {"good.txt": "The tide gauge was repaired."}


def test_every_file_has_a_line_in_the_ledger(stocked):
    library = stocked(
        GOOD
        | {
            "torn.pdf": pdf(["Some words."])[:200],
            "empty.txt": b"",
            "program.bin": b"\x7fELF\x00\x01" * 50,
            ".git/config": "[core]",
        }
    )
    found = ledger(library)
    assert {doc: line.state for doc, line in found.items()} == {
        "good.txt": "read",
        "torn.pdf": "failed",
        "empty.txt": "skipped",
        "program.bin": "skipped",
        ".git": "skipped",
    }
    assert all(line.reason for line in found.values() if line.state != "read")
    assert docs(library, "gauge") == ["good.txt"]


def test_gaps_and_a_parser_that_fails_midway_leave_a_partial_document(stocked, monkeypatch):
    def read(*arguments):
        yield Element(kind="text", text="The first page.", page=1)
        yield from (Gap(reason="illegible", pages=(page,)) for page in (2, 3, 4, 9))
        raise KeyError("xref")

    monkeypatch.setattr("stackroom.ingest.parse.read_document", read)
    line = ledger(stocked(GOOD))["good.txt"]
    assert (line.state, line.unread_pages) == ("partial", (2, 3, 4, 9))
    assert line.reason == "pages 2-4, 9: illegible; the parser failed (KeyError: 'xref')"


def test_a_crash_costs_only_its_file_even_inside_an_archive(stocked, monkeypatch):
    monkeypatch.setattr("stackroom.ingest.sync.LocalPool", LocalPool)
    monkeypatch.setattr("stackroom.ingest.intake.parse", treacherous_parse)
    packed = archive({"bad.txt": "crash here too", "fine.txt": "Herons nest here."})
    found = ledger(stocked(GOOD | {"bad.txt": "crash here", "z.zip": packed}))
    assert {doc for doc, line in found.items() if line.state == "read"} == {
        "good.txt",
        "z.zip",
        "z.zip/fine.txt",
    }
    assert "the parser crashed" in found["z.zip/bad.txt"].reason


def test_a_file_that_changes_while_it_is_parsed_is_not_kept(stocked, folder, monkeypatch):
    def read(path, *rest):
        path.write_text("Something else entirely.")
        yield Element(kind="text", text="Half old, half new.")

    with monkeypatch.context() as patch:
        patch.setattr("stackroom.ingest.parse.read_document", read)
        library = stocked(GOOD)
    assert "changed while" in ledger(library)["good.txt"].reason
    library.ingest()
    assert library.search("entirely").hits[0].text == "Something else entirely."


@pytest.mark.parametrize("trouble", ["changed while", "cannot be opened"])
def test_the_version_last_read_outlasts_a_passing_trouble(stocked, folder, monkeypatch, trouble):
    def read(path, *rest):
        path.write_text("Something else entirely.")
        yield Element(kind="text", text="Half old, half new.")

    def locked(path):
        raise PermissionError(errno.EACCES, "In use by another process")

    library = stocked(GOOD)
    with monkeypatch.context() as patch:
        patch.setattr("stackroom.ingest.parse.read_document", read)
        if trouble == "cannot be opened":
            patch.setattr("stackroom.ingest.identity.file_hash", locked)
        stocked({"good.txt": "Something else."})
    line = ledger(library)["good.txt"]
    assert (line.state, trouble in line.reason, "last read" in line.reason) == (
        "partial",
        True,
        True,
    )
    found = library.search("gauge")
    assert (found.hits[0].text, len(found.warnings)) == (GOOD["good.txt"], 1)
    assert library.ingest().warnings == ()
    assert ledger(library)["good.txt"].state == "read"
    assert docs(library, "gauge", mode="lexical") == []


def test_a_folder_is_resolved_once_however_deep_it_goes(stocked, folder, monkeypatch):
    resolved = []
    really_resolve = Path.resolve
    monkeypatch.setattr(Path, "resolve", lambda path: resolved.append(path) or really_resolve(path))
    assert list(ledger(stocked({"d/" * 60 + "a.txt": "Tides."}))) == ["d/" * 60 + "a.txt"]
    assert [path for path in resolved if folder in path.parents] == []


def test_one_long_line_is_never_tokenised_whole(stocked, models, monkeypatch):
    lengths = []
    count = models.embedder.count_tokens
    monkeypatch.setattr(
        models.embedder,
        "count_tokens",
        lambda texts: lengths.extend(map(len, texts)) or count(texts),
    )
    sentences = [f"Crate {number} left the north shed." for number in range(4_000)]
    library = stocked({"crates.txt": " ".join(sentences)}, vectors=False)
    assert max(lengths) <= 16_000
    hits = library.search("crate", mode="lexical", k=4_000).hits
    hits = sorted(hits, key=lambda hit: hit.source.span)
    assert " ".join(hit.text for hit in hits) == " ".join(sentences)
    assert all(hit.text.endswith(".") for hit in hits)


def test_a_member_that_is_not_read_needs_no_room(stocked, monkeypatch):
    really_write = Path.write_bytes

    def cramped(path, data):
        if "scratch" in path.parts and len(data) > 100_000:
            raise OSError(errno.ENOSPC, "No space left on device")
        return really_write(path, data)

    monkeypatch.setattr(Path, "write_bytes", cramped)
    library = stocked({"z.zip": archive({"big.bin": bytes(200_000), "a.txt": "Tides."})})
    assert ledger(library)["z.zip/big.bin"].state == "skipped"
    assert docs(library, "tides") == ["z.zip/a.txt"]
    monkeypatch.setattr("stackroom.ingest.sync.LocalPool", ThreadPool)
    with pytest.raises(LibraryError, match=r"while reading y\.zip.*disk is full"):
        stocked({"y.zip": archive({"big.txt": "Tides. " * 30_000})})


class ThreadPool(ThreadPoolExecutor):
    size = 1

    def __init__(self, *args, **options):
        super().__init__(1)


@pytest.mark.skipif(sys.platform != "linux", reason="needs links, pipes and raw names")
def test_links_pipes_and_undecodable_names(stocked, folder, tmp_path):
    (folder / "sub").mkdir()
    (folder / "sub" / "loop").symlink_to(folder)
    (folder / "alias").symlink_to(folder / "sub")
    (folder / "knot").symlink_to(folder / "knot")
    os.mkfifo(folder / "pipe")
    found = ledger(stocked({"sub/a.txt": "Tides.", os.fsdecode(b"caf\xe9.txt"): "Coffee."}))
    assert {doc: line.state for doc, line in found.items()} == {
        "sub/a.txt": "read",
        "caf\\xe9.txt": "read",
        "sub/loop": "skipped",
        "alias": "skipped",
        "pipe": "skipped",
        "knot": "failed",
    }


def test_documents_behind_a_link_to_an_unplugged_drive_are_kept(stocked, folder, tmp_path):
    drive = tmp_path / "drive"
    drive.mkdir()
    (folder / "link").symlink_to(drive)
    library = stocked({"link/a.txt": "Tides."})
    drive.rename(tmp_path / "unplugged")
    assert library.ingest().removed == 0
    assert ledger(library)["link"].state == "failed"


def test_a_members_name_never_becomes_a_path(stocked, tmp_path):
    names = ["../../escaped.txt", str(tmp_path / "absolute.txt")]
    library = stocked({"z.zip": archive({name: f"Member {len(name)}." for name in names})})
    assert len(docs(library, "member", mode="lexical")) == 2
    assert list(tmp_path.rglob("*.txt")) == []


def test_nesting_past_the_limit_is_refused(stocked):
    packed = b"Innermost."
    for level in range(limits.MAX_NESTING + 2):
        packed = archive({f"{level}.zip": packed})
    failed = [line for line in ledger(stocked({"z.zip": packed})).values() if line.state != "read"]
    assert ["nested more than" in line.reason for line in failed] == [True]


def test_a_bomb_of_identical_archives_is_refused(stocked, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ARCHIVE_MEMBERS", 200)
    packed = b"Innermost."
    for _ in range(3):
        packed = archive({f"{copy}.zip": packed for copy in range(8)})
    found = ledger(stocked({"z.zip": packed}))
    assert list(found) == ["z.zip"]
    assert "expands past the limit" in found["z.zip"].reason


def test_expansion_is_counted_across_nested_archives(stocked, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ARCHIVE_BYTES", 5_000)
    inner = {f"{n}.zip": archive({"a.txt": f"word{n} " * 500}) for n in range(2)}
    found = ledger(stocked({"z.zip": archive(inner)}))
    assert sum(doc.endswith("a.txt") for doc in found) == 1
    assert sum("expands past the limit" in str(line.reason) for line in found.values()) == 1


def test_an_oversized_file_is_refused_unopened(stocked, folder, monkeypatch):
    with (folder / "huge.txt").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    monkeypatch.setattr("stackroom.ingest.identity.file_hash", pytest.fail)
    assert "larger than the limit of 2 GiB" in ledger(stocked({}))["huge.txt"].reason


def test_a_file_that_may_not_be_opened_costs_only_itself(stocked, folder, monkeypatch):
    (folder / "private.txt").write_text("Herons.")
    really_open = Path.open

    def refusing(path, *args, **options):
        if path.name == "private.txt":
            raise PermissionError(errno.EACCES, "Permission denied")
        return really_open(path, *args, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", refusing)
        library = stocked(GOOD)
    assert ledger(library)["private.txt"].reason == "cannot be opened: Permission denied"
    assert docs(library, "gauge") == ["good.txt"]
    library.ingest()
    assert ledger(library)["private.txt"].state == "read"


def test_a_record_with_no_words_is_skipped(stocked):
    library = stocked(GOOD | {"set.jsonl": lines({"_id": "blank", "text": " "})})
    assert ledger(library)["blank"].state == "skipped"
    assert docs(library, "gauge", mode="dense") == ["good.txt"]


def test_the_library_itself_cannot_be_ingested(stocked):
    library = stocked(GOOD)
    with pytest.raises(InputError, match="in the library's own folder"):
        library.ingest(library.path)


def test_a_library_on_a_full_disk_still_answers(stocked, tmp_path):
    if sys.platform != "linux" or subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("needs a mount namespace")
    stocked(GOOD)
    script = """
        mkdir disk && mount -t tmpfs -o size=2m tmpfs disk && cp -r library disk || exit
        cat /dev/zero > disk/filler
        "$0" -m stackroom search gauge --mode lexical -L disk/library
        "$0" -m stackroom remove good.txt -L disk/library
    """
    command = ["unshare", "-rm", "sh", "-c", script, sys.executable]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert GOOD["good.txt"] in done.stdout
    assert "The disk is full" in done.stderr


@pytest.mark.parametrize("removed", ["z.zip", "z.zip/s.txt"])
def test_a_removal_outlasts_a_time_when_its_file_cannot_be_opened(stocked, monkeypatch, removed):
    def locked(path):
        raise PermissionError(errno.EACCES, "Permission denied")

    library = stocked({"z.zip": archive({"s.txt": "Quixotz.", "t.txt": "Herons."})})
    library.remove(removed)
    with monkeypatch.context() as patch:
        patch.setattr("stackroom.ingest.identity.file_hash", locked)
        library.ingest()
        library.ingest()
    assert ledger(library)[removed].left_out
    assert ledger(library)["z.zip"].state == ("skipped" if removed == "z.zip" else "partial")
    library.ingest()
    assert files_holding(library, "quixotz") == []
    assert ("z.zip/t.txt" in ledger(library)) == (removed != "z.zip")


def test_a_vector_file_that_cannot_be_deleted_yet_is_a_warning(stocked, monkeypatch):
    def mapped(path):
        raise PermissionError(errno.EACCES, "In use by another process")

    library = stocked(GOOD | {"s.txt": "Quixotz."})
    (held,) = library.path.glob("vectors/*")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", mapped)
        assert "not yet erased" in library.remove("s.txt").warnings[0]
    assert library.ingest().warnings == ()
    assert not held.exists()


def test_folders_are_told_apart_on_a_drive_that_numbers_no_files(stocked, monkeypatch):
    really_stat = Path.stat

    def unnumbered(path, **options):
        status = really_stat(path, **options)
        return os.stat_result((status[0], 0, *status[2:])) if os.path.isdir(path) else status  # noqa: PTH112

    monkeypatch.setattr(Path, "stat", unnumbered)
    assert list(ledger(stocked({"a/1.txt": "One.", "b/2.txt": "Two."}))) == ["a/1.txt", "b/2.txt"]
