"""What was removed stays removed."""

import mailbox
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from email.message import EmailMessage

import pytest

from stackroom import Library
from tests.files import archive, docs, files_holding, ledger, lines

SECRET = "Quixotz is the word."


def message(text, *, id=True, attached=None):
    made = EmailMessage()
    made["From"], made["To"], made["Subject"] = "a@example.org", "b@example.org", "A note"
    if id:
        made["Message-ID"] = f"<{len(text)}@example.org>"
    made.set_content(text)
    if attached:
        made.add_attachment(attached, filename="extra.txt")
    return made


def changing(path):
    return closing(mailbox.mbox(path))


def flag(path, key, flags):
    with changing(path) as box:
        changed = box[key]
        changed.set_flags(flags)
        box[key] = changed


def found(library, words):
    return sorted(docs(library, words, mode="lexical"))


def left_out(library):
    return {doc for doc, line in ledger(library).items() if line.left_out}


@pytest.fixture(params=[True, False], ids=["with ids", "without ids"])
def inbox(request, stocked, folder):
    with changing(folder / "in.mbox") as box:
        box.add(message("Herons.", id=request.param))
        box.add(message(SECRET, id=request.param, attached="Zyxwort too."))
        box.add(message("Puffins nest.", id=request.param))
    stocked({"a.txt": "Tides."})
    return folder / "in.mbox"


def test_new_mail_does_not_bring_a_mailbox_back(library, inbox):
    library.remove("in.mbox")
    with changing(inbox) as box:
        box.add(message("Terns fly."))
    library.ingest()
    assert found(library, "herons quixotz zyxwort terns") == []
    assert left_out(library) == {"in.mbox"}
    library.ingest(inbox)
    assert len(found(library, "herons quixotz zyxwort terns")) == 4


def test_its_messages_stay_out_of_another_mailbox(library, inbox, folder):
    library.remove("in.mbox")
    flag(inbox, 1, "RO")
    with changing(inbox.rename(folder / "old.mbox")) as box:
        box.add(message("Terns fly."))
    library.ingest()
    assert found(library, "herons quixotz zyxwort terns") == ["old.mbox/4.eml"]


def test_a_message_stays_out_whatever_its_flags_and_number(library, inbox):
    library.remove("in.mbox/2.eml")
    flag(inbox, 1, "RO")
    library.ingest()
    assert left_out(library) == {"in.mbox/2.eml"}
    flag(inbox, 1, "ROAF")
    with changing(inbox) as box:
        box.remove(0)
    library.ingest()
    assert left_out(library) == {"in.mbox/1.eml"}
    assert found(library, "puffins") == ["in.mbox/2.eml"]
    assert files_holding(library, "quixotz") + files_holding(library, "zyxwort") == []
    library.ingest(inbox)
    flag(inbox, 0, "RO")
    library.ingest()
    assert found(library, "quixotz zyxwort") == ["in.mbox/1.eml", "in.mbox/1.eml/extra.txt"]


def as_the_first_release_left_it(library):
    with closing(sqlite3.connect(library.path / "library.sqlite")) as db, db:
        db.execute("DELETE FROM marks WHERE field = 'message'")
        db.execute("DELETE FROM facts WHERE name LIKE 'removed %'")


@pytest.mark.parametrize("renumbered", [False, True])
def test_removals_of_the_first_release_hold_too(library, inbox, folder, renumbered):
    library.remove("in.mbox/2.eml", "a.txt")
    as_the_first_release_left_it(library)
    (folder / "a.txt").write_text("Tides, edited.")
    if renumbered:
        with changing(inbox) as box:
            box.remove(0)
        library.ingest()
    flag(inbox, 0 if renumbered else 1, "RO")
    library.ingest()
    assert found(library, "quixotz tides") == []
    assert len(found(library, "puffins")) == 1


def test_the_same_message_in_another_mailbox_goes_with_it(library, inbox, folder):
    flag(shutil.copy(inbox, folder / "kept.mbox"), 1, "RO")
    library.ingest()
    assert "kept.mbox/2.eml" in library.remove("in.mbox/2.eml").removed
    assert files_holding(library, "quixotz") == []


VERSIONS = {
    "s.txt": ("s.txt", lambda text: text.encode()),
    "z.zip/s.txt": ("z.zip", lambda text: archive({"s.txt": text, "t.txt": "Herons."})),
    "z.zip": ("z.zip", lambda text: archive({"s.txt": text})),
    "s": ("set.jsonl", lambda text: lines({"_id": "s", "text": text}).encode()),
}


@pytest.mark.parametrize("doc", VERSIONS)
def test_an_edit_an_absence_or_a_rename_brings_nothing_back(stocked, folder, doc):
    file, holding = VERSIONS[doc]
    library = stocked({"a.txt": "Tides.", file: holding(SECRET)})
    library.remove(doc)
    stocked({file: holding(f"{SECRET} Edited.")})
    assert left_out(library) == {doc}
    (folder / file).unlink()
    library.ingest()
    stocked({file: holding(f"{SECRET} Edited again.")})
    assert left_out(library) == {doc}
    renamed = (folder / file).rename(folder / f"new-{file}")
    library.ingest()
    renamed.write_bytes(holding(f"{SECRET} And again."))
    library.ingest(retry=True)
    assert files_holding(library, "quixotz") == []
    library.ingest(renamed)
    assert (len(found(library, "quixotz")), left_out(library)) == (1, set())


@pytest.mark.parametrize("how", ["moved", "taken over"])
def test_a_removal_follows_its_root(library, folder, how):
    (inner := folder / "inner").mkdir()
    (inner / "a.txt").write_text("Tides.")
    (inner / "s.txt").write_text(SECRET)
    library.ingest(inner)
    library.remove("s.txt")
    (inner / "s.txt").write_text(f"{SECRET} Edited.")
    if how == "moved":
        library.ingest(roots={"inner": inner.rename(folder / "moved")})
    else:
        library.ingest(folder)
    assert files_holding(library, "quixotz") == []


def test_a_removed_file_that_becomes_a_copy_costs_the_other_nothing(stocked):
    library = stocked({"a.txt": "Tides.", "s.txt": SECRET})
    library.remove("s.txt")
    stocked({"s.txt": "Tides."}).ingest()
    assert (found(library, "tides"), left_out(library)) == (["a.txt"], {"s.txt"})


def test_a_member_can_return_without_its_container(stocked, folder):
    library = stocked({"a.txt": "Tides.", "z.zip": archive({"s.txt": SECRET, "t.txt": "Herons."})})
    library.remove("z.zip")
    (folder / "t.txt").write_text("Herons.")
    library.ingest(folder / "t.txt")
    library.ingest()
    assert found(library, "herons quixotz") == ["t.txt"]


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_removal_writes_nothing_outside_the_library(stocked, tmp_path):
    many = "".join(f"Crate {number} left the north shed.\n\n" for number in range(60_000))
    library = stocked({"crates.txt": many, "s.txt": SECRET}, vectors=False)
    watch = ["strace", "-f", "-y", "-e", "trace=pwrite64", "-o", tmp_path / "writes"]
    remove = [sys.executable, "-m", "stackroom", "remove", "s.txt", "-L", library.path]
    subprocess.run([*watch, *remove], check=True)
    writes = [line for line in (tmp_path / "writes").read_text().splitlines() if "64(" in line]
    assert writes
    assert [line for line in writes if f"<{library.path}/" not in line] == []
    assert found(Library(library.path), "59999") == ["crates.txt"]
