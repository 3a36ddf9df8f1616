"""Listing documents, showing their text, and giving them the user's own titles and dates."""

import datetime
import json
import re

import pytest

from stackroom.index.store import open_store
from stackroom.retrieval.register import register_lines
from stackroom.retrieval.view import Filters, View
from tests.files import archive, docs, files_holding, lines, pdf

LEASE = pdf(
    [
        *("Exhibit 10.1", "", "CRANE LEASE", ""),
        "This Crane Lease is made on 16 March 1999 between",
        "Holt Cranes Limited and the Harbour Trust, who have agreed on all that follows here.",
    ],
    ["The rent is ninety pounds."],
)
MAIL = (
    "From: a@example.org\nSubject: The rent\nMessage-ID: <1@example.org>\n"
    "Date: 4 Mar 2024 09:00 +0000\n{}\nThe rent is late.\n"
)
FILES = {
    "5fef505c.pdf": LEASE,
    "scan.pdf": pdf(["The rent was agreed at the quay."]),
    "inbox/1.eml": MAIL.format(""),
    "dues.csv": "Vessel,Dues\n" + "".join(f"Boat {n},{n}\n" for n in range(20)),
}


@pytest.fixture
def register(stocked):
    return stocked(FILES)


def listed(library, **filters):
    return {line.doc: line for line in library.list_documents(**filters).documents}


def label(library, doc):
    line = listed(library)[doc]
    return line.title, str(line.date), line.date_from


def test_each_document_has_its_own_title_and_date(register, cli):
    found = {line["doc"]: line for line in json.loads(cli("list", "--json").stdout)["documents"]}
    assert found["5fef505c.pdf"] == {
        "root": "archive",
        "doc": "5fef505c.pdf",
        "title": "CRANE LEASE",
        "date": "1999-03-16",
        "date_from": "text",
        "file_date": "2000-01-01",
        "pages": 2,
        "language": "English",
        "state": "read",
    }
    assert label(register, "inbox/1.eml") == ("The rent", "2024-03-04", "header")
    shown = cli("list").stdout
    assert re.search(r"^1999-03-16 +2  5fef505c.pdf +CRANE LEASE$", shown, re.MULTILINE)
    assert shown.endswith("4 documents, 2 with no date.\n")


def test_a_files_properties_decide_no_filter(stocked):
    page = '<meta name="date" content="2000-01-01"><title>Rent</title><p>The rent is low.'
    library = stocked(FILES | {"page.html": page})
    assert list(listed(library, before="2001")) == ["5fef505c.pdf"]
    assert set(docs(library, "rent", before="2001")) == {"5fef505c.pdf"}
    for doc in "scan.pdf", "page.html":
        source = library.search("rent", doc=doc).hits[0].source
        assert (source.date, source.date_from, source.file_date.year) == (None, None, 2000)


def test_front_matter_dates_a_note(stocked):
    library = stocked({"a.md": '---\ntitle: Tides\ndate: "2020-05-06"\n---\n\nThey turn.'})
    assert label(library, "a.md") == ("Tides", "2020-05-06", "text")


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"doc": "*.pdf"}, ["5fef505c.pdf", "scan.pdf"]),
        ({"after": "1999"}, ["inbox/1.eml"]),
        ({"match": "crane LEASES"}, ["5fef505c.pdf"]),
        ({"match": "5fef"}, ["5fef505c.pdf"]),
        ({"match": "holt"}, ["5fef505c.pdf"]),
        ({"match": "rane"}, []),
        ({"match": "rent", "doc": "inbox"}, ["inbox/1.eml"]),
    ],
)
def test_filters(register, filters, expected):
    assert list(listed(register, **filters)) == expected


def test_what_has_a_line(stocked):
    library = stocked(
        {
            "a.zip": archive({"a.txt": "Tides."}),
            "copy.txt": "Tides.",
            "set.jsonl": lines({"_id": "7", "title": "Neaps", "text": "They are low."}),
            "broken.pdf": LEASE[:200],
            ".hidden.txt": "Hidden.",
            "gone.txt": "Gone.",
        }
    )
    library.remove("gone.txt")
    states = {doc: line.state for doc, line in listed(library).items()}
    assert states == {
        "a.zip/a.txt": "read",
        "broken.pdf": "failed",
        "copy.txt": "read",
        "7": "read",
    }
    with open_store(library.path) as store:
        contents = {line.doc: content for content, line in register_lines(View(store, Filters()))}
    assert contents["a.zip/a.txt"] == contents["copy.txt"] != contents["7"]
    assert list(listed(library, doc="copy.txt")) == ["copy.txt"]


def test_a_library_of_unread_files_is_listed(stocked, cli):
    stocked({"broken.pdf": LEASE[:200]})
    assert "broken.pdf  (failed)" in cli("list").stdout
    assert "has no text of broken.pdf" in cli("show", "broken.pdf").stderr


def test_show_gives_a_document_a_page_or_the_part_around_an_element(register, cli):
    whole = register.show("5fef505c.pdf").passages
    assert [hit.source.page for hit in whole] == [1, 1, 2]
    assert register.show("5fef*", page=2).passages == whole[2:]
    rows = json.loads(cli("show", "dues.csv", "--element", 10, "--json").stdout)["passages"]
    assert [row["source"]["element"] for row in rows] == [8, 9, 10, 11, 12]
    assert (rows[2]["text"], rows[2]["columns"]) == ("Boat 9\t9", ["Vessel", "Dues"])
    shown = cli("show", "5fef505c.pdf").stdout
    assert shown.startswith("5fef505c.pdf: CRANE LEASE\nDated 1999-03-16 (from its text)")
    assert shown.endswith("\n\n[page 2]\nThe rent is ninety pounds.\n")


def test_a_path_is_not_taken_for_a_glob_or_a_namesake(stocked):
    names = ("a [1].txt", "a 1.txt", "old/a 1.txt", "old/b.txt")
    library = stocked({name: f"It is {name}." for name in names})
    for asked, name in zip((*names[:2], "archive/old/a 1.txt", "b.txt"), names, strict=True):
        assert library.show(asked).document.doc == name


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("show lost.pdf", "No document matches 'lost.pdf'"),
        ("show *.pdf", "several documents: archive/5fef505c.pdf, archive/scan.pdf"),
        ("show scan.pdf --page 2", "no page 2: they run from 1 to 1"),
        ("show dues.csv --page 1", "no fixed pages"),
        ("show dues.csv --element 21", "no element 21: they run from 0 to 20"),
        ("list --match ?", "holds no words"),
        ("edit scan.pdf", "Give a --title"),
        ("edit *.pdf --title Rent", "several documents"),
        ("edit scan.pdf --title Rent --date 2019", "'2019' is not a day"),
        ("edit scan.pdf --date 01/02/2024", "read in two ways"),
        ("edit scan.pdf --date 2024-02-30", "is not a day"),
        (f"edit scan.pdf --title {'x' * 301}", "the limit is 300"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(register, cli, typed, cause):
    before = listed(register)
    result = cli(*typed.split())
    assert result.exit_code
    assert cause in result.stderr
    assert listed(register) == before


def test_the_users_title_and_date_are_used_and_can_be_cleared(register, cli):
    typed = cli("edit", "5fef505c.pdf", "--title", "Big crane", "--date", "2030-01-02", "--json")
    assert json.loads(typed.stdout)["date_from"] == "user"
    hit = register.search("rent", after="2029").hits[0]
    assert (hit.title, str(hit.source.date), hit.source.date_from) == (
        "Big crane",
        "2030-01-02",
        "user",
    )
    assert listed(register, before="2001") == {}
    assert list(listed(register, match="big")) == ["5fef505c.pdf"]
    with open_store(register.path) as store:
        assert len(store.marks.find(["big", "2030"], ["title", "date"])) == 2

    register.edit("5fef505c.pdf", date="none")
    assert label(register, "5fef505c.pdf") == ("Big crane", "None", None)
    assert register.search("rent", before="2040").warnings == (
        "Documents with no date were left out: 3.",
    )
    register.edit("5fef505c.pdf", title="", date="")
    assert label(register, "5fef505c.pdf") == ("CRANE LEASE", "1999-03-16", "text")
    with open_store(register.path) as store:
        assert store.marks.find(["big", "2030"], ["title", "date"]) == []


def test_an_edit_outlasts_all_that_leaves_the_document_in_the_library(
    register, stocked, folder, monkeypatch
):
    monkeypatch.setattr("stackroom.doctor.check_models", lambda *_: [])
    monkeypatch.setattr("stackroom.doctor.check_readers", lambda *_: [])
    register.edit("scan.pdf", title="Quay note", date=datetime.datetime(2011, 2, 3, 4, 5))
    given = ("Quay note", "2011-02-03", "user")

    with open_store(register.path, write=True) as store:
        store.contents.expire_formats(["pdf"])
        store.commit()
    assert register.ingest().parsed == 2
    assert label(register, "scan.pdf") == given

    (folder / "scan.pdf").rename(folder / "note.pdf")
    stocked({"scan.pdf": pdf(["Another scan."])})
    assert label(register, "note.pdf") == given
    assert label(register, "scan.pdf")[1:] == ("None", None)

    stocked({"note.pdf": pdf(["The rent was agreed at the pier."])})
    assert register.doctor(rebuild=True).ok
    assert label(register, "note.pdf") == given


def test_an_edit_follows_a_message_whose_flags_and_number_change(stocked):
    start = "From a@example.org Mon Mar  4 09:00:00 2024\n"
    other = MAIL.format("").replace("<1@", "<2@")
    library = stocked({"box.mbox": f"{start}{other}\n{start}{MAIL.format('')}"})
    library.edit(list(listed(library))[1], title="Late rent")
    stocked({"box.mbox": start + MAIL.format("Status: RO\n") + f"\n{start}{other}"})
    assert [line.title for line in listed(library).values()] == ["Late rent", "The rent"]


@pytest.mark.parametrize("doc", ["scan.pdf", "broken.pdf"])
@pytest.mark.parametrize("how", ["removed", "deleted", "root removed"])
def test_an_edit_is_erased_with_its_document(stocked, folder, doc, how):
    files = {"scan.pdf": FILES["scan.pdf"], "broken.pdf": LEASE[:200]}
    library = stocked(files)
    library.edit(doc, title="Quixotz")
    library.edit(doc, title="Quixotz again")
    if how == "deleted":
        (folder / doc).unlink()
        library.ingest()
    else:
        library.remove(*[doc] * (how == "removed"), roots=["archive"] * (how != "removed"))
    assert files_holding(library, "quixotz") == []
    stocked(files).ingest(folder / doc)
    assert "Quixotz" not in listed(library)[doc].title
