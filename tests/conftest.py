import os

import pytest
from click.testing import CliRunner

from stackroom import Library
from stackroom.cli import main
from tests.asking import FILLER
from tests.reading_chat import ScriptedReadingChat
from tests.stand_ins import InlinePool, StandIns

# Some tests import torch, whose idle threads would otherwise spin against llama.cpp's.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")


@pytest.fixture(autouse=True)
def _no_ambient_settings(monkeypatch):
    for name in list(os.environ):
        if name.startswith("STACKROOM_") and name != "STACKROOM_MODELS":
            monkeypatch.delenv(name)


@pytest.fixture
def models(monkeypatch):
    """Stand-ins that every Library in this process gets."""
    stand_ins = StandIns()
    monkeypatch.setattr("stackroom.models.installed.InstalledModels", lambda settings: stand_ins)
    monkeypatch.setattr("stackroom.ingest.sync.LocalPool", InlinePool)
    return stand_ins


@pytest.fixture
def llm(models):
    """A chat model that reads, as the standard profile has."""
    models.reading_chat = ScriptedReadingChat()
    return models.reading_chat


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "archive"
    path.mkdir()
    return path


@pytest.fixture
def library(tmp_path, models):
    with Library(tmp_path / "library") as opened:
        yield opened


@pytest.fixture
def stocked(library, folder):
    """Call with {path: text or bytes} to get the library with those files ingested."""

    def stock(files, **options):
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        library.ingest(folder, **options)
        return library

    return stock


@pytest.fixture
def cli(library, monkeypatch):
    """Runs the command line in this process, on the `library` fixture's folder."""
    monkeypatch.setenv("STACKROOM_LIBRARY", str(library.path))
    return lambda *args: CliRunner().invoke(main, [str(a) for a in args], catch_exceptions=False)


@pytest.fixture
def ask(stocked):
    """Call with {path: content} and a question, to ask it among some other documents."""

    def asking(files, question, **options):
        return stocked(FILLER | files).ask(question, memory=False, **options)

    return asking
