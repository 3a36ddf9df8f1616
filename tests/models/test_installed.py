import os
import shutil
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from stackroom.core.errors import InputError, ModelError
from stackroom.models import folder
from stackroom.models.install.pull import pull_models
from stackroom.models.installed import InstalledModels, list_models
from stackroom.models.profiles import PROFILES
from tests.models import tiny_clip


@pytest.mark.parametrize("role", ["chat", "reader", "verifier", "embedder", "reranker"])
def test_a_missing_model_names_the_command(empty, role):
    with pytest.raises(ModelError, match=r"Run: stackroom models pull --profile compact$"):
        getattr(InstalledModels(replace(empty, profile="compact")), role)


def test_an_empty_folder_lists_both_profiles_and_is_left_empty(empty):
    listed = [(info.profile, info.role, info.state, info.active) for info in list_models(empty)]
    assert listed == [
        (profile, role, "missing", profile == "standard")
        for profile in ("standard", "compact")
        for role in PROFILES[profile]
    ]
    assert InstalledModels(empty).image is None
    assert InstalledModels(empty).identities() == {}
    assert not empty.models_dir.exists()


def test_compact_shares_one_model_between_its_readers(models):
    assert models.profile == "compact"
    assert models.reader is models.final_reader
    assert models.identities()["final_reader"] == models.identities()["reader"]


def test_standard_is_preferred_once_pulled_and_its_chat_model_reads_last(hub, pulled):
    pull_models(pulled)
    with closing(InstalledModels(pulled)) as models:
        assert models.profile == "standard"
        assert models.final_reader is not models.reader
        assert models.identities()["final_reader"] == models.identities()["chat"]
        assert 0 < models.final_reader.read("Who?", ["Ada."]).confidence <= 1
    assert InstalledModels(replace(pulled, profile="compact")).profile == "compact"


def test_an_override_does_not_change_the_profile(hub, pulled, gguf_file):
    settings = replace(pulled, models={"chat": str(gguf_file)})
    assert {info.profile for info in pull_models(settings)} == {"compact"}
    assert InstalledModels(settings).profile == "compact"

    pull_models(replace(settings, profile="standard"))
    assert InstalledModels(settings).profile == "standard"
    assert InstalledModels(pulled).profile == "compact"  # Standard has no chat model of its own.


def test_a_chat_model_fills_the_reader_and_verifier_roles(empty, gguf_file, monkeypatch):
    monkeypatch.setattr(
        "stackroom.models.runtimes.gguf.chat.LEAST_VERDICT", 0
    )  # Its weights are random.
    sources = {"chat": str(gguf_file), "reader": "chat", "verifier": str(gguf_file)}
    with closing(InstalledModels(replace(empty, models=sources))) as models:
        assert models.reader is models.verifier
        assert 0 < models.verifier.support("It rains.", ["word " * 2000]) < 1


def test_the_readers_model_is_loaded_once_when_it_verifies_too(compact):
    settings = replace(compact, models={"verifier": PROFILES["compact"]["reader"]})
    with closing(InstalledModels(settings)) as models:
        assert models.reader is models.verifier


def test_identity_does_not_depend_on_where_a_model_lies(models, compact, empty, tmp_path):
    copy = shutil.copytree(next((compact.models_dir / "embedder").iterdir()), tmp_path / "carried")
    moved = InstalledModels(replace(empty, models={"embedder": str(copy)})).embedder
    assert moved.identity == models.embedder.identity
    assert (moved.embed_query("a") == models.embedder.embed_query("a")).all()
    with pytest.raises(ModelError, match="this role needs reranker"):
        _ = InstalledModels(replace(empty, models={"reranker": str(copy)})).reranker


def test_a_local_gguf_is_hashed_once_until_it_changes(empty, tmp_path, monkeypatch):
    path = tmp_path / "mine.gguf"
    path.write_bytes(b"GGUF one")
    settings = replace(empty, models={"chat": str(path)})
    first = InstalledModels(settings).identities()["chat"]
    with monkeypatch.context() as patch:
        patch.setattr(folder, "file_hash", lambda path: pytest.fail("hashed again"))
        assert InstalledModels(settings).identities()["chat"] == first
    path.write_bytes(b"GGUF another")
    assert InstalledModels(settings).identities()["chat"] != first


def test_a_local_checkpoint_is_converted_by_pull(hub, pulled, checkpoints, tmp_path):
    source = shutil.copytree(checkpoints["reranker"], tmp_path / "my reranker")
    settings = replace(pulled, models={"reranker": str(source)})
    with pytest.raises(ModelError, match=r"pull --profile compact --model 'reranker=.*reranker'$"):
        _ = InstalledModels(settings).reranker

    pull_models(settings)
    assert not hub.downloads()
    assert (source / "model.safetensors").exists()
    scores = InstalledModels(settings).reranker.score("a", ["b"])

    os.utime(source / "model.safetensors", (0, 0))
    with pytest.raises(ModelError, match="has changed"):
        _ = InstalledModels(settings).reranker
    shutil.rmtree(source)
    assert InstalledModels(settings).reranker.score("a", ["b"]) == scores


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "no such file"), (b"<html>", "not in the GGUF format"), (b"GGUF\3\0", "Cannot load")],
)
def test_a_bad_gguf_is_explained(empty, tmp_path, capfd, content, message):
    path = tmp_path / "chat.gguf"
    if content:
        path.write_bytes(content)
    with pytest.raises(ModelError, match=message):
        _ = InstalledModels(replace(empty, models={"chat": str(path)})).chat
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("source", ["", "acme/embed/embed.gguf"])
def test_a_source_that_cannot_fill_the_role_is_refused(empty, source):
    with pytest.raises(InputError, match="embedder"):
        InstalledModels(replace(empty, models={"embedder": source}))


def test_a_corrupt_network_says_how_to_repair_it(pulled):
    path = next((pulled.models_dir / "embedder").rglob("*.onnx"))
    path.write_bytes(bytes(path.stat().st_size))
    with pytest.raises(ModelError, match="stackroom models pull"):
        InstalledModels(pulled).embedder.embed_query("a")


def test_a_failed_conversion_in_the_child_gives_its_cause(pulled, checkpoints, tmp_path):
    without = shutil.ignore_patterns("chat_template*")
    base = shutil.copytree(checkpoints["chat"], tmp_path / "base", ignore=without)
    settings = replace(pulled, models={"chat": str(base)})
    with pytest.raises(ModelError, match=r"Cannot convert .*base: it has no chat template"):
        pull_models(settings)
    assert list_models(settings)[0].state == "missing"


_USE_EVERY_ROLE = """
import io, pathlib, sys
from PIL import Image
from stackroom.core.settings import Settings
from stackroom.models.installed import InstalledModels
from stackroom.models.roles import Message

def loaded():
    heavy = "ctranslate2 huggingface_hub llama_cpp onnxruntime open_clip torch transformers"
    print(*(name for name in heavy.split() if name in sys.modules))

folder = pathlib.Path(sys.argv[1])
models = InstalledModels(Settings(library=folder, models_dir=folder, models={"image": sys.argv[2]}))
models.identities(), models.image.identity, models.embedder.identity
models.embedder.window, models.embedder.count_tokens(["a"])
loaded()
picture = io.BytesIO()
Image.new("RGB", (9, 9)).save(picture, "PNG")
models.image.embed_query("a"), models.image.embed_pictures([picture.getvalue()])
models.embedder.embed_query("a"), models.reranker.score("a", ["b"])
models.reader.read("a", ["b"]), models.verifier.support("a", ["b"])
models.chat.complete([Message("user", "a")], max_tokens=2)
loaded()
"""


def test_runtimes_load_late_and_silently_and_never_import_torch(pulled, clip_checkpoint):
    image = tiny_clip.convert(clip_checkpoint, pulled.models_dir)
    command = [sys.executable, "-c", _USE_EVERY_ROLE, pulled.models_dir, image]
    child = subprocess.run(command, capture_output=True, text=True)
    assert child.stderr == ""
    assert child.stdout.splitlines() == ["", "ctranslate2 llama_cpp onnxruntime"]
