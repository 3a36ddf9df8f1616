"""The whole path, through the installed command, with the compact models."""

import json
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import anyio
import pdfplumber
import psutil
import pytest
from mcp import Client, StdioServerParameters

from stackroom import Library
from stackroom.text.terms import words
from tests.files import words_inside
from tests.web.client import Tab

pytestmark = pytest.mark.real_models

CORPUS = Path(__file__).parent.parent / "sample_corpus" / "corpus"
QUESTION = "Who owns the vessel that damaged the export cable?"
OWNER = "Who owns the Sable Wren?"
STRACE = ["strace", "-f", "--seccomp-bpf", "-e", "trace=execve,connect,sendto,sendmsg,sendmmsg"]


@dataclass
class Run:
    result: dict
    imported: set
    calls: list


def traced(folder, *arguments):
    log = folder / "calls"
    watch = [*STRACE, "-o", log] if shutil.which("strace") else []
    command = [*watch, sys.executable, "-X", "importtime", "-m", "stackroom", *arguments]
    options = ["--json", "--profile", "compact", "-L", folder / "library"]
    done = subprocess.run([*command, *options], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    return Run(json.loads(done.stdout), imported, log.read_text().splitlines() if watch else [])


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("real")


@pytest.fixture(scope="module")
def runs(home):
    return {
        "ingest": traced(home, "ingest", CORPUS),
        "search": traced(home, "search", "creels lost by the fishers"),
        "ask": traced(home, "ask", QUESTION),
    }


def test_the_sample_corpus_is_read_whole_and_its_scan_is_found(runs):
    assert {document["state"] for document in runs["ingest"].result["documents"]} == {"read"}
    sources = [hit["source"] for hit in runs["search"].result["hits"][:3]]
    assert ("correspondence/creel-fishers-letter.pdf", True) in [
        (s["doc"], s["ocr"]) for s in sources
    ]


def test_a_question_that_takes_two_documents(runs):
    answer = runs["ask"].result
    assert (answer["status"], answer["answer"]) == ("answered", "Ulverne Towage Ltd")
    assert [citation["source"]["doc"] for citation in answer["citations"]] == [
        "reports/cable-fault-investigation.pdf",
        "contracts/charter-sable-wren-2024.pdf",
    ]
    assert {sentence["origin"] for sentence in answer["sentences"]} == {"quoted"}
    assert len(answer["evidence"]) >= 5


def test_a_question_that_the_library_cannot_answer(runs, home):
    with Library(home / "library", profile="compact") as library:
        answer = library.ask("What is the capital of France?", effort="quick")
    assert (answer.status, answer.answer, answer.citations) == ("not_found", None, ())


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
def test_the_rendered_page_shows_the_quoted_words_inside_the_cited_boxes(runs):
    for citation in runs["ask"].result["citations"]:
        source = citation["source"]
        assert words_inside(CORPUS / source["doc"], source["boxes"]) == words(citation["quote"])


def test_another_parser_finds_each_hits_words_inside_its_boxes(runs, home):
    with Library(home / "library", profile="compact") as library:
        hits = library.search(
            "cable turbine trust cost", k=60, doc="reports/*", mode="lexical"
        ).hits
    typed = [hit for hit in hits if hit.kind != "figure"]
    assert {hit.kind for hit in typed} == {"text", "table"}
    for hit in typed:
        with pdfplumber.open(hit.source.path) as document:
            inside = [
                char["text"]
                for box in hit.source.boxes
                for page in [document.pages[box.page - 1]]
                for char in page.chars
                if box.left <= (char["x0"] + char["x1"]) / 2 / page.width <= box.right
                and box.top <= (char["top"] + char["bottom"]) / 2 / page.height <= box.bottom
            ]
        assert [c for c in "".join(inside) if c.isalnum()] == [c for c in hit.text if c.isalnum()]


@pytest.mark.parametrize("command", ["ingest", "search", "ask"])
def test_no_command_imports_torch(runs, command):
    assert "onnxruntime" in runs[command].imported
    assert not {"torch", "transformers", "huggingface_hub"} & runs[command].imported


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
@pytest.mark.parametrize("command", ["ingest", "search", "ask"])
def test_no_process_even_attempts_a_connection(runs, command):
    calls = [call for call in runs[command].calls if "(" in call]
    assert any("execve(" in call for call in calls)
    assert [call for call in calls if "execve" not in call] == []


def outgoing(log):
    """A server answers on sockets that it was given, so only a call with an address counts."""
    calls = log.read_text().splitlines()
    assert any("execve(" in call for call in calls)
    return [call for call in calls if "connect(" in call or "sa_family=" in call]


def server_command(home, name):
    options = ["--profile", "compact", "-L", home / "library"]
    watched = [*STRACE, "-o", home / name, sys.executable, "-m", "stackroom", name, *options]
    return list(map(str, watched))


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_the_web_reader_listens_here_only_and_attempts_no_connection(runs, home):
    command = [*server_command(home, "serve"), "--port", "0", "--no-browser", "--watch", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as tracer:
        url = json.loads(tracer.stdout.readline())["url"]
        (server,) = psutil.Process(tracer.pid).children()
        try:
            with Tab(url) as tab:
                turn = tab.answered(OWNER, effort="quick")
                source = turn["result"]["citations"][0]["source"]
                assert tab.raw(f"/documents/{source['sha256']}/pages/{source['page']}").is_success
                assert tab.raw(f"/jobs/{turn['id']}/download/pdf").content.startswith(b"%PDF")
            listening = [c.laddr.ip for c in server.net_connections() if c.status == "LISTEN"]
        finally:
            server.send_signal(signal.SIGTERM)
    assert listening == ["127.0.0.1"]
    assert outgoing(home / "serve") == []


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_the_mcp_server_speaks_on_its_pipes_and_attempts_no_connection(runs, home):
    command, *args = server_command(home, "mcp")

    async def ask():
        started = StdioServerParameters(command=command, args=args, env=dict(os.environ))
        async with Client(started) as client:
            asked = {"question": OWNER, "effort": "quick"}
            return await client.call_tool("ask", asked)

    assert "Ulverne Towage" in anyio.run(ask).structured_content["answer"]
    assert outgoing(home / "mcp") == []


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_the_watch_would_see_an_attempt(tmp_path):
    script = (
        "from socket import *; own = create_server(('127.0.0.1', 0));"
        "create_connection(own.getsockname())"
    )
    subprocess.run([*STRACE, "-o", tmp_path / "calls", sys.executable, "-c", script], check=True)
    assert "connect(" in (tmp_path / "calls").read_text()
