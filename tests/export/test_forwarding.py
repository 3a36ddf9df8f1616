"""A saved file holds only what it cites."""

import json
import zipfile
from dataclasses import replace

import openpyxl
import pytest

from stackroom import Answer, Unread, run_grid, save
from stackroom.export import SUFFIXES
from tests.export.reports import citing, step, text_of
from tests.files import pdf

RENT = "The rent of the shop is 900 crowns."
PRIVATE = ("lawsuit", "salaries", "Quixotz", "sealed-bid")


@pytest.fixture
def office(stocked, models):
    models.reader.knows("900 crowns", asked="rent")
    return stocked(
        {
            "lease.txt": RENT,
            "zz/copy-for-lawsuit.txt": RENT,
            "hr/salaries.txt": "Quixotz earns 70 crowns a day.",
            "sealed-bid.pdf": pdf(["A bid."], password="tide"),
        }
    )


@pytest.fixture
def answer(office):
    """With private words wherever research may put some."""
    (lease,) = office.search("rent", mode="lexical").hits
    (salary,) = office.search("earns", mode="lexical").hits
    report = citing(lease)
    return Answer(
        question="What is the rent, and who pays it?",
        status="partial",
        answer="900 crowns",
        certainty=0.5,
        missing=("who pays", "Does Quixotz pay the rent?"),
        sentences=report.sections[0].sentences,
        citations=report.citations,
        evidence=(replace(lease, similar=(salary.source,)), salary),
        unread=(Unread(root="archive", doc="sealed-bid.pdf", reason="Quixotz locked it."),),
        usage=report.usage,
        tree=(replace(step(0, (), "Quixotz"), found=salary.text),),
        models={"chat": f"{office.path}/tiny.gguf"},
        settings={"doc": "lease.txt, hr/salaries.txt"},
        pending_vectors=0,
        warnings=(
            "An ingest of archive, lawsuit has not finished, so some files may be missing.",
            f"Cannot use the library at {office.path}: it is busy.",
        ),
    )


def everything_in(path):
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as packed:
            return " ".join(packed.read(name).decode(errors="ignore") for name in packed.namelist())
    return text_of(path) if path.suffix == ".pdf" else path.read_text(encoding="utf-8")


def disclosed(path, tmp_path):
    text = everything_in(path)
    return [words for words in (*PRIVATE, tmp_path.name) if words in text]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_answer_says_nothing_of_other_documents_but_how_many_are_unread(
    answer, tmp_path, suffix
):
    path = tmp_path / f"out{suffix}"
    nothing = replace(answer, status="not_found", answer="Quixotz", sentences=(), citations=())
    for result in nothing, answer:
        save(result, path)
        assert disclosed(path, tmp_path) == []
        if suffix == ".json":
            assert len(json.loads(path.read_text())["unread"]) == 1
        else:
            assert "1 document could not be read in full" in text_of(path)
    assert all(words in everything_in(path) for words in (RENT, "lease.txt", "has not finished"))
    save(answer, path, with_workings=True)
    assert set(disclosed(path, tmp_path)) >= set(PRIVATE)


def test_what_found_no_support_is_kept_in_the_questions_own_words(answer, tmp_path):
    save(answer, tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text())["missing"] == ["who pays"]


def test_a_cited_document_that_was_read_in_part_is_named(answer, tmp_path):
    unread = (*answer.unread, Unread(root="archive", doc="lease.txt", reason="page 2: illegible"))
    save(replace(answer, unread=unread), tmp_path / "out.md")
    assert "2 documents could not be read in full. lease.txt: page 2" in text_of(
        tmp_path / "out.md"
    )


@pytest.mark.parametrize("command", ["ask", "report"])
def test_standard_output_stays_whole(office, cli, tmp_path, command):
    path = tmp_path / "out.json"
    printed = cli(command, "The rent of the shop", "-o", path, "--json").stdout
    assert "sealed-bid" in printed
    assert disclosed(path, tmp_path) == []
    printed = cli(command, "The rent of the shop", "-o", path, "--json", "--with-workings").stdout
    assert printed == path.read_text()


def test_a_batch_is_saved_again_when_more_or_less_is_to_be_in_it(office, cli, folder, tmp_path):
    (tmp_path / "jobs.csv").write_text(
        f"topic,doc\nrent,\nshop,{folder}/lease.txt\nx,{folder}/no\n"
    )

    def in_folder(*options):
        cli("batch", tmp_path / "jobs.csv", "-o", tmp_path / "out", *options)
        files = list(filter(lambda path: path.is_file(), (tmp_path / "out").rglob("*")))
        assert not [path for path in files if "archive" in path.name]
        return {words for path in files for words in disclosed(path, tmp_path)}

    assert {"sealed-bid", tmp_path.name} <= in_folder("--with-workings")
    assert in_folder() == set()


@pytest.mark.parametrize("suffix", [".xlsx", ".csv", ".json"])
def test_a_grid_names_the_documents_that_answer_or_were_chosen(office, tmp_path, suffix):
    path = tmp_path / f"grid{suffix}"
    grid = run_grid(office, ["What is the rent?"], path)
    assert len({row.doc for row in grid.rows}) == 4
    assert disclosed(path, tmp_path) == ["lawsuit"]  # The copy has a row, which cites it.
    assert "unreadable" in everything_in(path)
    run_grid(office, ["What is the rent?"], path, doc=["lease.txt", "*.pdf"])
    assert disclosed(path, tmp_path) == ["sealed-bid"]
    run_grid(office, ["What is the rent?"], path, with_workings=True)
    assert {"salaries", "sealed-bid"} <= set(disclosed(path, tmp_path))


def test_a_grid_can_hold_the_text_of_whole_pages(stocked, models, cli, tmp_path):
    models.reader.knows("900 crowns", asked="rent")
    filler = [f"Clause {number} is about the upkeep of the yard." for number in range(20)]
    stocked({"lease.pdf": pdf([*filler, RENT], ["The second page."])})
    (tmp_path / "q.txt").write_text("What is the rent?")
    outputs = ["-o", tmp_path / "g.xlsx", "-o", tmp_path / "g.json"]
    cli("grid", tmp_path / "q.txt", *outputs)
    assert filler[0] not in everything_in(tmp_path / "g.json")
    cli("grid", tmp_path / "q.txt", *outputs, "--full-pages")
    assert filler[0] in everything_in(tmp_path / "g.json")
    page = openpyxl.load_workbook(tmp_path / "g.xlsx")["Evidence"]["I2"].value
    assert page.split() == " ".join([*filler, RENT]).split()


def test_a_pdf_is_set_without_the_temporary_folder(answer, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path / "absent"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    save(answer, tmp_path / "out.pdf")
    assert RENT in text_of(tmp_path / "out.pdf")


def test_an_open_question_does_not_name_what_only_an_uncited_document_does(office, tmp_path):
    (lease,) = office.search("rent", mode="lexical").hits
    harmless = "Who pays the 900 crowns? No sure answer was found."
    private = ("Does Quixotz pay the rent? No sure answer was found.", "Is it 70 crowns a day?")
    report = replace(citing(lease), open_questions=(*private, harmless))
    for with_workings, expected in (False, [harmless]), (True, [*private, harmless]):
        save(report, tmp_path / "report.json", with_workings=with_workings)
        assert json.loads((tmp_path / "report.json").read_text())["open_questions"] == expected
