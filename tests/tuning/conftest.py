import json
import os
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

from stackroom import Library
from stackroom.core.progress import ignore_progress
from stackroom.library import engine_of
from stackroom.models.folder import ModelFolder
from stackroom.models.install import steps
from stackroom.models.profiles import choose_models
from tests.models.conftest import _convert_here
from tests.stand_ins import InlinePool
from tests.test_real_models import STRACE
from tests.tuning import tiny

ROOT = Path(__file__).parents[2]


def _use_tiny_models(patch, home):
    patch.setenv("STACKROOM_MODELS", str(home / "models"))
    patch.setenv("STACKROOM_CHAT_MODEL", str(home / "chat"))
    patch.setenv("STACKROOM_PROFILE", "standard")
    patch.setattr("stackroom.models.installed.InstalledModels", tiny.TinyModels)
    patch.setattr("stackroom.ingest.sync.LocalPool", InlinePool)
    patch.setattr(steps, "convert", _convert_here)


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """Holds the archive, a library of it, and the tiny model with its checkpoint kept."""
    home = tmp_path_factory.mktemp("tuning")
    (home / "archive").mkdir()
    for name, text in tiny.FILES.items():
        (home / "archive" / name).write_text(text)
    with pytest.MonkeyPatch.context() as patch:
        _use_tiny_models(patch, home)
        with Library(home / "plain") as library:
            library.ingest(home / "archive")
            with engine_of(library).retriever() as retriever:
                tiny.train_chat_model(home / "chat", tiny.prompts_of(retriever.view))
            spec = choose_models("standard", engine_of(library).settings)["chat"]
        steps.install(spec, ModelFolder(home / "models"), ignore_progress, trainable=True)
    return home


@pytest.fixture(scope="session")
def first_run(home):
    """`stackroom tune` with its child processes, under strace."""
    shutil.copytree(home / "plain", home / "tuned")
    (outside := home / "outside").mkdir()
    watch = [*STRACE, "-o", home / "calls"] if shutil.which("strace") else []
    command = [*watch, sys.executable, "-m", tiny.__name__, "tune", "--json", "-L", home / "tuned"]
    # TRL sends nothing where CI is set, and this process has already switched telemetry off.
    hidden = ("CI", "HF_", "DO_NOT_TRACK", "XDG_")
    with pytest.MonkeyPatch.context() as patch:
        _use_tiny_models(patch, home)
        settings = {
            name: value for name, value in os.environ.items() if not name.startswith(hidden)
        }
    settings |= {"HOME": str(outside), "TMPDIR": str(outside)}
    done = subprocess.run(command, env=settings, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    return SimpleNamespace(result=json.loads(done.stdout), stderr=done.stderr)


@pytest.fixture
def tiny_models(home, monkeypatch, _no_ambient_settings):
    """Children run in this process, which has already imported torch."""

    def run_here(module, order, send, seconds):
        import_module(f"stackroom.tuning.{module}").main(order, send)

    _use_tiny_models(monkeypatch, home)
    monkeypatch.setattr("stackroom.tuning.subprocesses.run_child", run_here)


@pytest.fixture
def plain(home, tmp_path, tiny_models):
    with Library(shutil.copytree(home / "plain", tmp_path / "plain")) as library:
        yield library


@pytest.fixture
def tuned(home, first_run, tmp_path, tiny_models):
    with Library(shutil.copytree(home / "tuned", tmp_path / "tuned")) as library:
        yield library
