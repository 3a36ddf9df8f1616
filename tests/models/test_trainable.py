"""Keeping the checkpoint that `tune` trains on."""

from dataclasses import replace

import pytest

from stackroom.core.errors import ModelError
from stackroom.core.progress import ignore_progress
from stackroom.models.install.bundle import export_bundle, import_bundle
from stackroom.models.install.pull import pull_models
from stackroom.models.installed import InstalledModels
from stackroom.models.profiles import PROFILES
from tests.models.mock_hub import CHAT_REPO

COMPACT = PROFILES["compact"]["chat"]


def kept(settings):
    return [path.read_bytes() for path in settings.models_dir.rglob("trainable/model.safetensors")]


def test_it_is_kept_when_asked_carried_in_a_bundle_and_dropped(hub, pulled, checkpoints, tmp_path):
    settings, weights = replace(pulled, profile="compact"), hub.repos[COMPACT]["model.safetensors"]
    before = InstalledModels(settings).identities()
    assert kept(settings) == []
    pull_models(settings, trainable=True)
    pull_models(settings)
    assert kept(settings) == [weights]
    assert InstalledModels(settings).identities() == before

    export_bundle(settings, tmp_path / "models.tar", ignore_progress)
    far = replace(settings, models_dir=tmp_path / "far")
    import_bundle(far, tmp_path / "models.tar", ignore_progress)
    assert kept(far) == [weights]

    assert pull_models(settings, trainable=False)[0].state == "ready"
    assert kept(settings) == []


def test_a_first_pull_downloads_it_once(hub, pulled):
    hub.repos["someone/chat"] = hub.repos[COMPACT]
    pull_models(replace(pulled, models={"chat": "someone/chat"}), trainable=True)
    assert len(kept(pulled)) == len(hub.downloads("model.safetensors")) == 1


def test_the_ready_made_model_gets_the_checkpoint_that_it_was_made_from(hub, pulled):
    hub.repos["HuggingFaceTB/SmolLM3-3B"] = hub.repos[COMPACT]
    assert pull_models(replace(pulled, profile="standard"), trainable=True)[0].state == "ready"
    assert kept(pulled) == [hub.repos[COMPACT]["model.safetensors"]]


def test_a_checkpoint_that_has_changed_is_refused(hub, pulled):
    hub.repos[COMPACT]["model.safetensors"] += b" "
    with pytest.raises(ModelError, match="has changed since it was converted"):
        pull_models(replace(pulled, profile="compact"), trainable=True)
    assert kept(pulled) == []


def test_any_other_gguf_file_is_refused_before_a_download(hub, pulled):
    with pytest.raises(ModelError, match="cannot be tuned"):
        pull_models(
            replace(pulled, models={"chat": f"{CHAT_REPO}/other-Q8_0.gguf"}), trainable=True
        )
    assert hub.requests == []
