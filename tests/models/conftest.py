import shutil
from contextlib import closing
from dataclasses import replace

import pytest

from stackroom.core.errors import ModelError
from stackroom.core.progress import ignore_progress
from stackroom.core.settings import Settings
from stackroom.models.convert.__main__ import run_converter
from stackroom.models.folder import ModelFolder
from stackroom.models.install import steps as install
from stackroom.models.install.pull import pull_models
from stackroom.models.installed import InstalledModels
from stackroom.models.profiles import PROFILES, choose_models
from tests.models import tiny_clip
from tests.models.mock_hub import CHAT_FILE, CHAT_REPO, MockHub


def _convert_here(spec, checkpoint, target):
    """The real converters, without the seconds that a child process spends on imports."""
    try:
        run_converter(spec.kind, spec.source, target, checkpoint)
    except ModelError as error:
        raise ModelError(f"Cannot convert {spec.source}: {error}.") from error


@pytest.fixture(scope="session")
def checkpoints(tmp_path_factory):
    from tests.models import tiny_checkpoints

    root = tmp_path_factory.mktemp("checkpoints")
    return {
        "chat": tiny_checkpoints.llama(root / "chat"),
        "reader": tiny_checkpoints.t5(root / "reader"),
        "verifier": tiny_checkpoints.entailment(root / "verifier"),
        "embedder": tiny_checkpoints.embedder(root / "embedder"),
        "reranker": tiny_checkpoints.reranker(root / "reranker"),
    }


@pytest.fixture(scope="session")
def clip_checkpoint(tmp_path_factory):
    return tiny_clip.train(tmp_path_factory.mktemp("clip"))


@pytest.fixture(scope="session")
def compact(tmp_path_factory, checkpoints):
    """Settings for a compact profile of tiny models, without the image model. Read-only."""
    root = tmp_path_factory.mktemp("compact")
    settings = Settings(library=root / "library", models_dir=root / "models")
    hub = MockHub({PROFILES["compact"][role]: path for role, path in checkpoints.items()})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_ENDPOINT", hub.url)
        patch.setattr(install, "convert", _convert_here)
        pull_models(replace(settings, profile="compact"))
    hub.stop()
    return settings


@pytest.fixture(scope="session")
def gguf_file(compact):
    return next(compact.models_dir.rglob("*.gguf"))


@pytest.fixture
def models(compact):
    with closing(InstalledModels(compact)) as installed:
        yield installed


@pytest.fixture
def empty(tmp_path):
    return Settings(library=tmp_path / "library", models_dir=tmp_path / "models")


@pytest.fixture
def pulled(compact, empty):
    """A copy of `compact` that a test may change."""
    shutil.copytree(compact.models_dir, empty.models_dir)
    return empty


@pytest.fixture
def convert_here(monkeypatch):
    monkeypatch.setattr(install, "convert", _convert_here)


@pytest.fixture
def hub(checkpoints, gguf_file, monkeypatch, convert_here):
    """Serves both profiles, and refuses the image model."""
    server = MockHub({PROFILES["compact"][role]: path for role, path in checkpoints.items()})
    server.repos[CHAT_REPO] = {CHAT_FILE: gguf_file.read_bytes(), "other-Q8_0.gguf": b"GGUF"}
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    yield server
    server.stop()


@pytest.fixture
def with_local(empty, convert_here):
    """Convert one local checkpoint, and return the models that use it."""

    def build(role, path):
        settings = replace(empty, models={role: str(path)})
        spec = choose_models("compact", settings)[role]
        install.install(spec, ModelFolder(settings.models_dir), ignore_progress)
        return InstalledModels(settings)

    return build
