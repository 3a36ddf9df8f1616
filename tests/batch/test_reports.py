import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import lxml.html
import pytest

from stackroom import InputError, Library, LibraryError, ModelError, run_batch
from stackroom.batch.file_names import FileNames
from stackroom.batch.output_folder import OutputFolder
from tests.files import archive, lines

FILES = {
    "ferries/heron.txt": "The ferry Heron carries ninety cars across the sound each morning.",
    "ferries/old/wren.txt": "The ferry Wren carries forty cars to the island on market days.",
    "lights/skerry.txt": "The lighthouse on the skerry burns paraffin through the winter.",
    "notes.txt": "Harbour dues for a ferry are paid in advance every quarter.",
}
TOPICS = ["ferry cars", "lighthouse paraffin", "harbour dues"]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def batch(library, out):
    return lambda jobs, **options: run_batch(library, jobs, out, **{"write": False, **options}).jobs


def saved(job):
    return json.loads(Path(job.files[-1]).read_text())


def cited(job):
    return {citation["source"]["doc"] for citation in saved(job)["citations"]}


def redone(jobs):
    return [job.name for job in jobs if not job.reused]


def break_reports(monkeypatch, errors):
    """Topics named in `errors` raise theirs."""
    real = Library.report

    def report(self, topic, **options):
        if topic in errors:
            raise errors[topic]
        return real(self, topic, **options)

    monkeypatch.setattr(Library, "report", report)


def test_each_job_gets_its_report_and_a_line_of_the_index(stocked, batch, out):
    library = stocked(FILES)
    ferries, lights, nothing = batch([*TOPICS[:2], "zebra migration"])
    assert "ferries/heron.txt" in cited(ferries)
    assert cited(lights) == {"lights/skerry.txt"}
    assert [job.state for job in (ferries, lights, nothing)] == ["written", "written", "not_found"]
    page = lxml.html.parse(out / "index.html")
    assert page.xpath("//td[@class='state']/text()") == ["written", "written", "nothing found"]
    links = {out / unquote(link) for link in page.xpath("//a/@href")}
    assert links == set(out.glob("[!.]*")) - {out / "index.html"}
    assert not library.list_memory()


def test_a_rerun_does_what_is_missing_or_changed(stocked, batch):
    stocked(FILES)
    first = batch(TOPICS)
    assert redone(batch(["ferry Wren", *reversed(TOPICS)])) == ["ferry-Wren"]
    Path(first[1].files[0]).unlink()
    assert redone(batch(TOPICS)) == ["lighthouse-paraffin"]
    assert redone(batch(TOPICS[:1], length="short")) == ["ferry-cars"]
    assert redone(batch(TOPICS[:1], length="short", formats="md")) == ["ferry-cars"]
    # Its .html and .json files are still there, but from other options.
    batch(TOPICS[:1], formats="md")
    assert redone(batch(TOPICS[:1])) == ["ferry-cars"]


def test_a_changed_document_or_model_redoes_the_reports_that_depend_on_it(stocked, batch, models):
    stocked(FILES)
    batch(["ferry"], per="folder")
    stocked({"ferries/old/wren.txt": "The ferry Wren was sold."})
    assert redone(batch(["ferry"], per="folder")) == ["ferry--ferries"]
    identities = models.identities() | {"chat": "better@2"}
    models.identities = lambda: identities
    assert len(redone(batch(["ferry"], per="folder"))) == 3


def test_per_folder_takes_the_level_where_the_documents_part(stocked, batch):
    stocked(FILES)
    assert {job.doc: cited(job) for job in batch(["ferry"], per="folder")} == {
        "ferries/": {"ferries/heron.txt", "ferries/old/wren.txt"},
        "lights/": set(),
        "./": {"notes.txt"},
    }
    assert {job.doc: cited(job) for job in batch(["ferry"], per="folder", doc="ferries")} == {
        "ferries/": {"ferries/heron.txt"},
        "ferries/old/": {"ferries/old/wren.txt"},
    }


def test_a_document_is_told_from_its_namesakes(stocked, batch, tmp_path):
    names = ["log [a].txt", "log a.txt", "old/log a.txt", "old/b.txt"]
    texts = {name: f"The ferry carries {n + 20} cars on route {n}." for n, name in enumerate(names)}
    stocked(texts | {"box.zip": archive({"log a.txt": b"The ferry carries no cars at night."})})
    expected = {name: {name} for name in [*names, "box.zip/log a.txt"]}
    assert {job.doc: cited(job) for job in batch(["ferry cars"], per="document")} == expected
    jobs = tmp_path / "jobs.csv"
    jobs.write_text("Topic;Doc\n" + "".join(f"ferry cars;{doc}\n" for doc in [*names, "old/b*"]))
    assert [cited(job) for job in batch(jobs)] == [{name} for name in [*names, "old/b.txt"]]


def test_an_unreadable_document_is_listed_with_its_reason(stocked, batch):
    stocked({"notes.txt": FILES["notes.txt"], "torn.pdf": b"%PDF-1.4 torn"})
    notes, torn = batch(["harbour dues"], per="document")
    assert (notes.state, torn.state, torn.files) == ("written", "unreadable", ())
    assert "corrupt" in torn.reason


def test_a_failed_job_costs_only_itself(stocked, cli, out, tmp_path, monkeypatch):
    stocked(FILES)
    jobs = tmp_path / "jobs.jsonl"
    rows = [{"topic": "ferry", "doc": "gone.pdf"}, {"topic": "???"}]
    rows += [{"topic": topic} for topic in TOPICS]
    jobs.write_text(lines(*rows))
    errors = {"ferry cars": KeyError("slip"), "harbour dues": ModelError("the prompt is too long")}
    break_reports(monkeypatch, errors)
    first = cli("batch", jobs, "-o", out, "--no-write")
    assert first.exit_code == 1
    for cause in "No document matches", "holds no words", "KeyError", "too long":
        assert cause in first.stdout
        assert cause in (out / "index.html").read_text()
    errors.clear()
    jobs.write_text(lines(*rows[2:]))
    second = cli("batch", jobs, "-o", out, "--no-write", "--json")
    assert second.exit_code == 0
    assert [job["reused"] for job in json.loads(second.stdout)["jobs"]] == [False, True, False]


def test_what_would_fail_every_job_stops_the_run(stocked, batch, models, out, monkeypatch):
    with pytest.raises(LibraryError, match="no library"):
        batch(TOPICS)
    assert not out.exists()
    stocked(FILES)
    break_reports(monkeypatch, dict.fromkeys(TOPICS, ModelError("the server is down")))
    with pytest.raises(ModelError, match="down"):
        batch(TOPICS)
    models.identities = dict
    with pytest.raises(ModelError):
        batch(TOPICS[:1])


@pytest.mark.parametrize(
    ("jobs", "options", "cause"),
    [
        ([], {}, "no jobs"),
        ("ferry cars", {}, "no file of jobs"),
        (TOPICS, {"formats": ["rtf"]}, "Unknown format"),
        (TOPICS, {"per": "page"}, "Unknown per"),
        (TOPICS, {"effort": "heroic"}, "Unknown effort"),
        (TOPICS, {"doc": "gone.pdf"}, "No document matches"),
        (TOPICS, {"after": "2990"}, "dated"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(stocked, batch, out, jobs, options, cause):
    stocked(FILES)
    with pytest.raises(InputError, match=cause):
        batch(jobs, **options)
    assert not out.exists()


def test_two_batches_do_not_share_a_folder(stocked, batch, out):
    stocked(FILES)
    with OutputFolder(out, [".html"]).locked(), pytest.raises(InputError, match="Another run"):
        batch(TOPICS)


def test_users_words_stay_words(stocked, batch, out, tmp_path):
    stocked(FILES)
    topic = "ferry <b>cars</b> & {{ vans }}"
    names = ["../beside", "Index.html", "Q1/Q2"]
    jobs = tmp_path / "jobs.jsonl"
    jobs.write_text(lines(*({"topic": topic, "name": name} for name in names)))
    assert {Path(file).parent for job in batch(jobs) for file in job.files} == {out}
    page = lxml.html.parse(out / "index.html")
    assert page.xpath("//td[1]/a/bdi/text()") == [topic] * 3
    assert not page.xpath("//b")


def test_file_names_are_distinct_on_any_file_system():
    titles = ["Café", "CAFE\u0301", "café", "café", "NUL", "...", "a:b", "a?b", "船" * 300] * 2
    names = FileNames("index")
    claimed = [names.claim(title, "深/" * 200) for title in titles]
    claimed += [names.claim(title, "") for title in titles]
    assert len({name.casefold() for name in claimed}) == len(claimed)
    assert max(len(f".{name}.receipt.part".encode()) for name in claimed) <= 255
    assert {"Café", "report"} <= set(claimed)
    assert "NUL" not in claimed


_KILLED_WHILE_SAVING = """
import os, sys, stackroom, tests.stand_ins
library = stackroom.Library(sys.argv[1])
from stackroom.library import engine_of, library_on
library = library_on(engine_of(library).using(tests.stand_ins.StandIns()))
def die(event, args):
    if event == "os.rename" and str(args[1]).endswith("lighthouse-paraffin.json"):
        os.kill(os.getpid(), 9)
sys.addaudithook(die)
stackroom.run_batch(library, sys.argv[3:], sys.argv[2], write=False)
"""


@pytest.mark.skipif(os.name != "posix", reason="sends SIGKILL")
def test_after_kill_9_a_rerun_does_the_rest(stocked, batch, out):
    library = stocked(FILES)
    command = [sys.executable, "-c", _KILLED_WHILE_SAVING, library.path, out, *TOPICS]
    assert subprocess.run(command).returncode == -9
    assert not (out / "lighthouse-paraffin.json").exists()
    assert "1 written, 2 not yet made" in (out / "index.html").read_text()
    assert redone(batch(TOPICS)) == ["lighthouse-paraffin", "harbour-dues"]
    assert not list(out.rglob("*.part"))


def named_in(out):
    paths = [path for path in out.rglob("*") if path.is_file()]
    everything = " ".join(f"{path.name} {path.read_text()}" for path in paths)
    return {name for name in ("dues", "lawsuit", "salaries", "sealed") if name in everything}


@pytest.mark.parametrize("per", ["document", "folder"])
def test_the_folder_names_only_the_documents_that_are_cited(stocked, batch, out, per):
    stocked(
        {
            "dues/a.txt": FILES["notes.txt"],
            "salaries/lawsuit.txt": FILES["lights/skerry.txt"],
            "sealed/a.pdf": b"%PDF-1.4 torn",
        }
    )
    batch(["ferry"], per=per, with_workings=True)
    assert named_in(out) >= {"dues", "salaries", "sealed"}
    jobs = batch(["ferry"], per=per)
    assert named_in(out) == {"dues"}
    assert [(job.doc.split("/")[0], job.state) for job in jobs] == [
        ("dues", "written"),
        ("salaries", "not_found"),
        ("sealed", "unreadable"),
    ]
    assert "1 written, 1 nothing found, 1 unreadable" in (out / "index.html").read_text()
    assert [job.reused for job in batch(["ferry"], per=per)] == [True, True, False]
    stocked({"dues/a.txt": "The gate is open."})
    batch(["ferry"], per=per)
    assert named_in(out) == set()
