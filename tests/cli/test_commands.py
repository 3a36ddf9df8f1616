import json
import sqlite3
import subprocess
import sys

import pytest
from click.testing import CliRunner

from stackroom.cli import main
from tests.files import pdf

SOURCE = {"root", "doc", "sha256", "date", "copies", "page", "page_label", "anchor", "element"}
SOURCE |= {"span", "ocr", "boxes"}


@pytest.fixture
def mill(stocked, llm):
    llm.reads("Oda Fenn", ("Oda Fenn", "The mill is owned by Oda Fenn."), asked="mill")
    return stocked({"deeds/mill.pdf": pdf(["Deeds."], ["Oda Fenn owns the mill."]), "x.bin": b"\0"})


def printed(result):
    assert result.exit_code == 0
    value = json.loads(result.stdout)
    assert value["schema"] == 1
    return value


def test_search_json(cli, mill):
    hit = printed(cli("search", "mill owner", "--json"))["hits"][0]
    assert {"text", "kind", "score", "ranks", "source"} <= hit.keys()
    assert hit["source"].keys() >= SOURCE
    assert [hit["source"][key] for key in ("root", "doc", "page")] == [
        "archive",
        "deeds/mill.pdf",
        2,
    ]
    assert hit["source"]["boxes"][0].keys() == {"page", "left", "top", "right", "bottom"}


def test_ask_json(cli, mill):
    answer = printed(cli("ask", "Who owns the mill?", "--json"))
    assert (answer["status"], answer["answer"]) == ("answered", "Oda Fenn")
    (sentence,), (citation,) = answer["sentences"], answer["citations"]
    assert (sentence["origin"], sentence["citations"], sentence["support"]) == (
        "written",
        [1],
        0.95,
    )
    assert (citation["id"], citation["quote"]) == (1, "Oda Fenn owns the mill.")
    assert citation["source"].keys() >= SOURCE
    assert answer["conflicts"] == []
    assert [(each["root"], each["doc"]) for each in answer["unread"]] == [("archive", "x.bin")]
    usage = answer["usage"]
    assert {"seconds", "memory_hits"} <= usage.keys()
    assert (usage["searches"], usage["prompt_tokens"] > 0, usage["output_tokens"]) == (1, True, 16)


def test_status_json(cli, mill):
    status = printed(cli("status", "--json"))
    lines = [(d["doc"], d["state"], bool(d["reason"]), d["pages"]) for d in status["documents"]]
    assert lines == [("deeds/mill.pdf", "read", False, 2), ("x.bin", "skipped", True, None)]
    assert (status["pending_vectors"], status["format"]) == (0, 3)
    assert status["models"] == {"embedder": "hash@1", "image": None}


def test_an_answer_for_a_person(cli, mill):
    result = cli("ask", "Who owns the mill?", "--explain")
    assert "The mill is owned by Oda Fenn. [1]\n\n[1] deeds/mill.pdf, page 2" in result.stdout
    assert "visits" in result.stdout
    assert "Searching: Who owns the mill?" in result.stderr


def test_not_found_is_no_failure(cli, mill):
    result = cli("ask", "What is the pilot's salary?")
    assert result.exit_code == 0
    assert "Not found in the library" in result.stdout
    assert "Found no support for: pilot's, salary" in result.stdout


def test_on_a_terminal_matches_are_highlighted_and_places_are_links(cli, mill, folder, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    shown = cli("search", "mills", "--explain", "-k", "1").stdout
    assert "\x1b[1;33mmill\x1b[0m" in shown
    assert f"{(folder / 'deeds' / 'mill.pdf').as_uri()}#page=2" in shown
    assert "ranks: lexical 1, dense 1" in shown


@pytest.mark.skipif(sys.platform == "win32", reason="such a name is not allowed there")
def test_text_is_never_obeyed_as_markup_or_escapes(cli, stocked):
    stocked({"a\x1b[2J.txt": "Mill [bold]x[/oops] :smile: \x1b]0;title\x07 \x9b31m."})
    shown = cli("search", "mill").output + cli("status").output + cli("ask", "mill\x1b[1m?").output
    assert "[bold]x[/oops] :smile:" in shown
    assert not {"\x1b", "\x07", "\x9b"} & set(shown)


def test_a_corrupt_pdf_is_listed_and_does_not_stop_the_others(cli, folder):
    (folder / "good.txt").write_text("Tides.")
    (folder / ".DS_Store").write_text("hidden")
    assert cli("ingest", folder, "--strict").exit_code == 0
    (folder / "torn.pdf").write_bytes(b"%PDF-1.7 and no more")
    result = cli("ingest", folder)
    assert result.exit_code == 0
    assert "torn.pdf" in result.stdout
    assert "The PDF is corrupt" in result.stdout
    assert "1 read, 0 partial, 1 failed" in result.stdout
    assert cli("ingest", "--strict").exit_code == 1


def test_passwords_come_from_a_file(cli, folder, tmp_path):
    (folder / "locked.pdf").write_bytes(pdf(["Tides."], password="sésame"))
    (tmp_path / "keys").write_bytes("wrong\r\n\r\nsésame\r\n".encode("utf-16"))
    assert cli("ingest", folder, "--strict", "--passwords", tmp_path / "keys").exit_code == 0


def failure(result):
    assert (result.exit_code, result.stdout) == (1, "")
    return result.stderr


def test_expected_failures_name_their_cause(cli, library, folder):
    for command in ["search", "x"], ["ask", "x"], ["status"], ["ingest"], ["remove", "x"]:
        assert "There is no library at" in failure(cli(*command))
    assert "does not exist" in failure(cli("ingest", folder / "typo"))
    assert not library.path.exists()
    cli("ingest", folder)
    assert "is empty. Add documents" in failure(cli("ask", "Who?"))
    assert "The question is empty" in failure(cli("ask", "  "))
    assert "holds no words" in failure(cli("search", "?!"))
    assert "the limit is 2,000" in failure(cli("ask", "why " * 600))
    assert cli("search", "x", "--mode", "psychic").exit_code == 2


def test_a_folder_of_other_files_is_never_made_a_library(cli, folder):
    (folder / "notes.txt").write_text("Mine.")
    assert "holds other files" in failure(cli("ingest", folder, "-L", folder))
    assert [path.name for path in folder.iterdir()] == ["notes.txt"]


def test_a_newer_or_damaged_library_is_refused_and_left_untouched(cli, mill):
    database = mill.path / "library.sqlite"
    connection = sqlite3.connect(database)
    connection.execute("PRAGMA user_version = 99")
    connection.close()
    before = database.read_bytes()
    assert "has format 99" in failure(cli("ingest"))
    assert database.read_bytes() == before
    database.write_bytes(b"not a database" * 100)
    assert "It is damaged" in failure(cli("search", "mill"))


def test_a_missing_model_says_how_to_get_it(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("STACKROOM_MODELS", str(tmp_path / "none"))
    result = CliRunner().invoke(main, ["ingest", str(folder), "-L", str(tmp_path / "library")])
    assert "stackroom models pull" in failure(result)
    assert not (tmp_path / "library").exists()
    listed = printed(CliRunner().invoke(main, ["models", "list", "--json"]))["models"]
    assert {model["state"] for model in listed} == {"missing"}


def test_help_imports_no_model_runtime():
    command = [sys.executable, "-X", "importtime", "-m", "stackroom", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    runtimes = {"torch", "transformers", "onnxruntime", "ctranslate2", "llama_cpp", "open_clip"}
    assert not imported & (runtimes | {"faiss", "tantivy", "tokenizers", "huggingface_hub"})


def test_every_result_of_a_search_counts_the_pending_vectors(stocked, cli):
    stocked({"mill.txt": "Oda Fenn owns the mill."}, vectors=False)
    for command in ("search", "ask", "report"):
        assert json.loads(cli(command, "the mill", "--json").stdout)["pending_vectors"] == 1
