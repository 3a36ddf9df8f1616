import io
import json
import shutil
from email.message import EmailMessage
from pathlib import Path

import pypdfium2
import pytest

from stackroom import InputError, LibraryError, save, verify
from stackroom.documents.pdf.pdf_pages import PdfPages
from stackroom.workers.pool import LocalPool
from tests.export.reports import citing, tree_of
from tests.files import archive, lines, pdf
from tests.stand_ins import InlinePool

FACT = "The pier is 90 metres long."
OTHER = "The pier is 95 metres long."


def mail(*attachments):
    message = EmailMessage()
    message["From"], message["Subject"] = "clerk@example.org", "Papers"
    message.set_content("See attached.")
    for data in attachments:
        message.add_attachment(data, "application", "octet-stream", filename="survey.pdf")
    return message.as_bytes()


def collection(text):
    return lines({"_id": "a", "text": "Gulls."}, {"_id": "b", "title": "Survey", "text": text})


# Each makes a file that holds the given sentence.
HOLDERS = {
    "notes.txt": lambda text: f"Survey.\n\n{text}\n".encode(),
    "survey.pdf": lambda text: pdf(["Gulls."], [text]),
    "sizes.csv": lambda text: f"Place,Finding\nQuay,{text}\nSlip,None\n".encode(),
    "papers.eml": lambda text: mail(pdf(["Gulls."]), pdf([text])),
    "all.zip": lambda text: archive({"old/more.zip": archive({"a/notes.txt": text})}),
    "corpus.jsonl": lambda text: collection(text).encode(),
    "corpus.zip": lambda text: archive({"x.bin": b"\0\1", "corpus.jsonl": collection(text)}),
}
each_holder = pytest.mark.parametrize("name", HOLDERS)


@pytest.fixture(autouse=True)
def _in_this_process(monkeypatch, library):
    monkeypatch.setenv("STACKROOM_LIBRARY", str(library.path))
    monkeypatch.setattr("stackroom.checks.saved.verify.LocalPool", InlinePool)


@pytest.fixture
def saved(stocked, tmp_path):
    """Ingests a file, and saves a report that cites its sentence about the pier."""

    def cite(name, data=None, **options):
        library = stocked({f"sub/{name}": data or HOLDERS[name](FACT)}, **options)
        report = citing(library.search("pier metres", mode="lexical").hits[0])
        save(report, tmp_path / "report.html")
        save(report, tmp_path / "report.json")
        return tmp_path / "report.json"

    return cite


def only(path, **options):
    result = verify(path, **options)
    (check,) = result.citations
    assert result.intact == (check.status == "intact")
    return check


def edit(path, change):
    fields = json.loads(path.read_text())
    change(fields["citations"][0])
    path.write_text(json.dumps(fields))


@each_holder
def test_intact_then_changed_then_missing(saved, folder, name):
    path, original = saved(name), folder / "sub" / name
    assert only(path).status == "intact"
    original.write_bytes(HOLDERS[name](OTHER))
    assert only(path).status == "changed"
    assert "no longer at its place" in only(path).reason
    original.unlink()
    assert only(path).status == "missing"


@each_holder
def test_an_edited_quote_fails_though_the_hash_matches(saved, name):
    path = saved(name)
    path.write_text(path.read_text().replace(FACT, OTHER))
    assert only(path).status == "changed"
    assert "saved file was edited" in only(path).reason


@each_holder
def test_a_moved_root(saved, folder, tmp_path, name):
    path = saved(name)
    moved = folder.rename(tmp_path / "elsewhere")
    assert only(path).status == "missing"
    assert only(path, roots={"archive": moved}).status == "intact"


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("notes.txt", lambda citation: citation.update(quote="90 metres long.")),
        ("notes.txt", lambda citation: citation["source"].update(anchor="line 9")),
        ("notes.txt", lambda c: c.update(quote="", source=c["source"] | {"span": [0, 0]})),
        ("survey.pdf", lambda citation: citation["source"].update(page=1)),
        ("survey.pdf", lambda citation: citation["source"]["boxes"][0].update(top=0)),
        ("sizes.csv", lambda citation: citation.update(columns=["Place", "Guess"])),
    ],
)
def test_an_edited_place_fails(saved, name, change):
    path = saved(name)
    edit(path, change)
    assert only(path).status == "changed"


def test_a_change_elsewhere_is_told_apart(saved, folder):
    path = saved("survey.pdf")
    (folder / "sub/survey.pdf").write_bytes(pdf(["Terns."], [FACT]))
    assert only(path).status == "changed"
    assert "still at its place" in only(path).reason
    (folder / "sub/survey.pdf").write_bytes(b"%PDF-1.4 cut short")
    assert only(path).status == "changed"


def test_a_member_stands_apart_from_its_container(saved, folder):
    path = saved("all.zip", archive({"notes.txt": FACT}))
    (folder / "sub/all.zip").write_bytes(archive({"new.txt": "Gulls.", "notes.txt": FACT}))
    assert only(path).status == "intact"
    (folder / "sub/all.zip").write_bytes(archive({"new.txt": "Gulls."}))
    assert only(path).status == "missing"


def test_a_result_saved_on_windows(saved, folder):
    path = saved("all.zip")
    edit(path, lambda citation: citation["source"].update(path=r"D:\archive\sub\all.zip"))
    path.write_text(path.read_text(), encoding="utf-16")
    assert only(path, roots={"archive": folder}).status == "intact"


def test_a_locked_original_needs_its_password(saved):
    path = saved("locked.pdf", pdf([FACT], password="tide"), passwords=["tide"])
    assert only(path).status == "missing"
    assert "password" in only(path).reason
    assert only(path, passwords=["ebb", "tide"]).status == "intact"


def test_only_the_cited_pages_are_read(saved, monkeypatch):
    path = saved("long.pdf", pdf(["Gulls."], ["Terns."], [FACT], ["Skuas."]))
    read, content = [], PdfPages.content
    monkeypatch.setattr(PdfPages, "content", lambda self, n: read.append(n) or content(self, n))
    assert only(path).status == "intact"
    assert read == [3]


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_a_scan_is_read_again(saved):
    filler = [f"Gulls and terns were counted along the shore on day {n} of May." for n in range(12)]
    scan = io.BytesIO()
    pypdfium2.PdfDocument(pdf([FACT, *filler]))[0].render(scale=3).to_pil().save(scan, "PNG")
    path = saved("scan.png", scan.getvalue())
    assert tree_of(path.with_suffix(".html")).xpath("//image")
    assert only(path).status == "intact"
    path.write_text(path.read_text().replace("90 metres", "95 metres"))
    assert "OCR" in only(path).reason


def test_a_saved_answer(stocked, models, tmp_path):
    models.reader.knows("Ada Lund")
    answer = stocked({"pier.txt": "The pier was built by Ada Lund."}).ask("Who built the pier?")
    save(answer, tmp_path / "answer.json")
    assert only(tmp_path / "answer.json").status == "intact"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<!DOCTYPE html>", "it is not JSON"),
        ("", "it is not JSON"),
        ("[1]", "not a saved answer or report"),
        ('{"schema": 1, "hits": []}', "not a saved answer or report"),
        ('{"schema": 2, "citations": [], "sections": []}', "has schema 2"),
        ('{"schema": 1, "citations": [{"id": 1}], "sections": []}', "'source' is missing"),
        ('{"schema": 1, "citations": [{"id": [], "source": {}}], "sections": []}', "at 'id'"),
        ('{"schema": 1, "citations": [3], "sections": []}', "is damaged"),
        ('{"schema": 1, "citations": [], "sentences": [{"citations": [4]}]}', r"cites \[4\]"),
        (
            '{"schema": 1, "citations": [], "sections": [], "conflicts": [{"citations": [5]}]}',
            r"cites \[5\]",
        ),
    ],
)
def test_what_is_no_saved_result_is_refused(tmp_path, text, cause):
    (tmp_path / "other.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        verify(tmp_path / "other.json")


@each_holder
def test_the_originals_are_found_through_a_library_or_a_root(
    saved, library, folder, monkeypatch, name
):
    path = saved(name)
    monkeypatch.setenv("STACKROOM_LIBRARY", str(folder / "none"))
    assert "not known where the folder 'archive' is" in only(path).reason
    assert only(path, library=library.path).status == "intact"
    assert only(path, roots={"archive": folder}).status == "intact"
    with pytest.raises(LibraryError, match="no library"):
        verify(path, library=folder / "none")


@each_holder
def test_a_file_with_absolute_paths_needs_neither(saved, library, folder, monkeypatch, name):
    """As the first release saved them."""
    path = saved(name)
    edit(path, lambda c: c["source"].update(path=str(folder / c["source"].pop("file"))))
    monkeypatch.setenv("STACKROOM_LIBRARY", str(folder / "none"))
    assert only(path).status == "intact"
    moved = folder.rename(folder.with_name("moved"))
    assert only(path, roots={"archive": moved}).status == "intact"
    library.ingest(roots={"archive": moved})
    assert only(path, library=library.path).status == "intact"


def test_a_root_that_was_taken_over_is_still_found(library, folder):
    (folder / "sub").mkdir()
    (folder / "sub/notes.txt").write_text(FACT)
    library.ingest(folder / "sub")
    save(citing(*library.search("pier").hits), path := folder.with_name("report.json"))
    library.ingest(folder)
    assert (only(path).root, only(path).status) == ("sub", "intact")


def test_a_mistaken_root_is_refused(saved, folder):
    path = saved("notes.txt")
    with pytest.raises(InputError, match="The roots: archive"):
        verify(path, roots={"archiv": folder})
    with pytest.raises(InputError, match="is not a folder"):
        verify(path, roots={"archive": folder / "nowhere"})


def test_the_command(saved, cli, folder, tmp_path, monkeypatch):
    monkeypatch.setattr("stackroom.checks.saved.verify.LocalPool", LocalPool)
    path = saved("locked.pdf", pdf([FACT], password="tide"), passwords=["tide"])
    moved = folder.rename(tmp_path / "elsewhere")
    lost = cli("verify", path)
    assert lost.exit_code == 1
    assert "1 citation: 1 missing." in lost.output
    assert "--root archive=DIR" in lost.output
    monkeypatch.chdir(tmp_path)
    Path("keys").write_text("tide\n")
    found = cli("verify", path, "--root", f"archive={moved.name}", "--passwords", "keys", "--json")
    assert found.exit_code == 0
    check = {"id": 1, "root": "archive", "doc": "sub/locked.pdf", "status": "intact"}
    expected = {"schema": 1, "intact": True, "citations": [check | {"reason": None}]}
    assert json.loads(found.stdout) == expected


def test_a_quote_that_an_earlier_version_misread_is_not_vouched_for(saved, folder):
    """The first release saved absolute paths, and joined struck text to what replaced it."""
    path = saved("survey.html", b"<p>The pier is <s>80</s>90 metres long.</p>")
    edit(path, lambda cited: cited["source"].update(path=str(folder / "sub" / "survey.html")))
    assert only(path).status == "intact"
    misread = FACT.replace("90", "8090")
    edit(path, lambda cited: cited.update(quote=misread))
    edit(path, lambda cited: cited["source"].update(span=[0, len(misread)]))
    check = only(path)
    assert check.status == "changed"
    assert check.reason.startswith("The document is the same, but does not have this quote")
