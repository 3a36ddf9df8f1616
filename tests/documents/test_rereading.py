"""A library that earlier readers made is read again, and loses nothing where it cannot be."""

import io
import shutil
import sqlite3
from contextlib import closing

import pytest
import pyzipper
from msoffcrypto.format.ooxml import OOXMLFile

from stackroom.core.errors import InputError
from stackroom.documents.formats import FORMATS
from stackroom.documents.tables.sheets import Sheet
from tests.documents.reading import zipped
from tests.documents.writing import Run, workbook, write_docx
from tests.files import docs, ledger

PAGE = "<p>The berth is paid within <s>30</s>60 days.</p>"


def as_first_released(library):
    """With no record of its readers, and with text that today's would not give."""
    with closing(sqlite3.connect(library.path / "library.sqlite")) as db, db:
        db.execute("DELETE FROM facts WHERE name = 'readers'")
        for table in ("elements", "passages"):
            db.execute(f"UPDATE {table} SET text = replace(text, 'within 60', 'within 30')")


def found(library, words="berth"):
    return sorted(hit.text for hit in library.search(words, mode="lexical").hits)


def locked_zip():
    file = io.BytesIO()
    with pyzipper.AESZipFile(file, "w") as archive:
        archive.writestr("open.txt", "The gate is open.")
    with pyzipper.AESZipFile(file, "a", encryption=pyzipper.WZ_AES) as archive:
        archive.setpassword(b"sesame")
        archive.writestr("terms.html", PAGE)
    return file.getvalue()


def locked_docx():
    file = io.BytesIO()
    plain = write_docx([[Run("The berth is paid within 60 days.")]])
    OOXMLFile(io.BytesIO(plain)).encrypt("sesame", file)
    return file.getvalue()


@pytest.mark.parametrize("files", [{"a.html": PAGE}, {"a.zip": zipped({"a.html": PAGE})}])
def test_the_next_ingest_reads_it_again_and_the_one_after_does_not(stocked, files):
    library = stocked(files)
    as_first_released(library)
    assert found(library) == ["The berth is paid within 30 days."]
    assert library.ingest().warnings == ()
    assert found(library) == ["The berth is paid within 60 days."]
    assert library.ingest().parsed == 0


def stocked_with_hidden_sheets(stocked, monkeypatch, files):
    with monkeypatch.context() as earlier:
        earlier.setattr("stackroom.ingest.rereading._REVISIONS", (FORMATS,))
        earlier.setattr(
            "stackroom.documents.spreadsheets.xlsx.Sheet", lambda name, hidden: Sheet(name)
        )
        return stocked(files)


def test_a_hidden_sheet_that_the_previous_readers_took_in_is_dropped(stocked, monkeypatch):
    def fill(book, sheet):
        sheet.write("A1", "The berth costs 900 crowns.")
        old = book.add_worksheet("Old")
        old.write("A1", "The berth costs 650 crowns.")
        old.hide()

    library = stocked_with_hidden_sheets(stocked, monkeypatch, {"a.xlsx": workbook(fill)})
    assert len(found(library)) == 2
    library.ingest()
    assert found(library) == ["The berth costs 900 crowns."]
    (document,) = ledger(library).values()
    assert document.state == "partial"
    assert "hidden sheet Old" in document.reason


def test_so_is_one_that_was_all_the_workbook_had(stocked, monkeypatch):
    def fill(book, sheet):
        old = book.add_worksheet("Old")
        old.write("A1", "The berth costs 650 crowns.")
        old.hide()

    library = stocked_with_hidden_sheets(
        stocked, monkeypatch, {"a.xlsx": workbook(fill), "b.txt": "The gate is open."}
    )
    assert len(found(library)) == 1
    library.ingest()
    assert found(library) == []


def test_what_was_removed_stays_removed(stocked):
    library = stocked({"a.zip": zipped({"a.html": PAGE, "b.txt": "A berth is free."})})
    library.remove("a.zip/b.txt")
    as_first_released(library)
    library.ingest()
    assert docs(library, "berth", mode="lexical") == ["a.zip/a.html"]


def test_originals_that_are_away_are_read_when_they_return(stocked, folder, tmp_path):
    library = stocked({"a.html": PAGE})
    as_first_released(library)
    shutil.move(folder, tmp_path / "away")
    (other := tmp_path / "other").mkdir()
    (other / "b.txt").write_text("The gate is open.")
    with pytest.raises(InputError, match="is missing"):
        library.ingest()
    assert "keep their earlier text (1)" in library.ingest(other).warnings[0]
    assert found(library) == ["The berth is paid within 30 days."]
    shutil.move(tmp_path / "away", folder)
    assert library.ingest().warnings == ()
    assert found(library) == ["The berth is paid within 60 days."]


@pytest.mark.parametrize(("name", "make"), [("a.zip", locked_zip), ("a.docx", locked_docx)])
def test_a_locked_document_keeps_its_text_until_its_password_is_given(stocked, name, make):
    library = stocked({name: make()}, passwords=["sesame"])
    as_first_released(library)
    assert "--passwords" in library.ingest().warnings[0]
    assert found(library) == ["The berth is paid within 30 days."]
    assert {document.state for document in ledger(library).values()} == {"read"}
    assert library.ingest(passwords=["sesame"]).warnings == ()
    assert found(library) == ["The berth is paid within 60 days."]


def test_a_file_that_cannot_be_opened_just_now_keeps_its_text(stocked, monkeypatch):
    def refuse(path, format):
        raise OSError(5, "Input/output error")

    monkeypatch.setattr("stackroom.ingest.walk._SETTLED_NANOSECONDS", 0)
    library = stocked({"a.html": PAGE})
    as_first_released(library)
    monkeypatch.setattr("stackroom.ingest.intake.identify", refuse)
    library.ingest()
    assert found(library) == ["The berth is paid within 30 days."]
