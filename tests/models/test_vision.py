"""The vision role, on a server and as a GGUF file with its projector."""

import base64
import shutil
from contextlib import closing
from dataclasses import replace

import gguf
import numpy as np
import pytest

from stackroom.core.errors import InputError, ModelError
from stackroom.core.progress import ignore_progress
from stackroom.core.settings import load_settings
from stackroom.models.install.bundle import export_bundle, import_bundle
from stackroom.models.installed import InstalledModels
from tests.documents.reading import png
from tests.models.mock_server import MockServer, reply

REMOTE = "http://models.invalid/v1"  # Never contacted.


@pytest.fixture
def server():
    started = MockServer()
    yield started
    started.stop()


def write_projector(path, output):
    """Gemma's kind, with random weights."""
    side, patch, width = 32, 8, 32
    writer = gguf.GGUFWriter(path, "clip")
    writer.add_bool("clip.has_vision_encoder", True)
    writer.add_bool("clip.use_gelu", True)
    writer.add_string("clip.projector_type", "gemma3")
    sizes = {"image_size": side, "patch_size": patch, "block_count": 1}
    sizes |= {"embedding_length": width, "feed_forward_length": width, "projection_dim": output}
    for name, size in (sizes | {"attention.head_count": 2, "projector.scale_factor": 2}).items():
        writer.add_uint32(f"clip.vision.{name}", size)
    writer.add_float32("clip.vision.attention.layer_norm_epsilon", 1e-6)
    writer.add_array("clip.vision.image_mean", [0.5] * 3)
    writer.add_array("clip.vision.image_std", [0.5] * 3)
    shapes = {
        "v.patch_embd": (width, 3, patch, patch),
        "v.position_embd": ((side // patch) ** 2, width),
        "mm.input_projection": (width, output),
        "mm.soft_emb_norm": (width,),
    }
    for name in "attn_q", "attn_k", "attn_v", "attn_out", "ffn_up", "ffn_down", "ln1", "ln2":
        shapes[f"v.blk.0.{name}"] = (width,) if name.startswith("ln") else (width, width)
    chance = np.random.default_rng(0)
    for name, shape in shapes.items():
        writer.add_tensor(f"{name}.weight", chance.normal(0, 0.2, shape).astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture
def own(gguf_file, tmp_path):
    (tmp_path / "own").mkdir()
    write_projector(tmp_path / "own" / "mmproj-tiny.gguf", output=64)
    return shutil.copyfile(gguf_file, tmp_path / "own" / "tiny.gguf")


def with_vision(settings, source):
    return closing(InstalledModels(replace(settings, models={"vision": str(source)})))


def test_there_is_none_unless_it_is_named(empty):
    assert InstalledModels(empty).vision is None


def test_a_gguf_model_sees_the_picture(own, empty, monkeypatch, capfd):
    from llama_cpp import Llama

    replies, complete = [], Llama.create_chat_completion

    def stopping(*args, **options):
        """Random weights never come to an end of their own."""
        replies.append(complete(*args, **options))
        if len(replies) > 1:
            replies[-1]["choices"][0]["finish_reason"] = "stop"
        return replies[-1]

    monkeypatch.setattr(Llama, "create_chat_completion", stopping)
    with with_vision(empty, own) as models:
        colours = "red", "red", "blue", "red"
        cut, red, blue, again = (models.vision.read_picture("What?", png(c)) for c in colours)
    assert cut == "" != red == again != blue
    assert "image" not in "".join(capfd.readouterr())


def test_a_missing_or_foreign_projector_is_named(own, empty):
    write_projector(projector := own.with_name("mmproj-tiny.gguf"), output=48)
    with with_vision(empty, own) as models, pytest.raises(ModelError, match="projector beside it"):
        models.vision.read_picture("What?", png())
    projector.unlink()
    with with_vision(empty, own) as models, pytest.raises(ModelError, match="mmproj"):
        models.vision.read_picture("What?", png())


def test_a_bundle_carries_the_projector(own, pulled, tmp_path):
    export_bundle(replace(pulled, models={"vision": str(own)}), tmp_path / "b", ignore_progress)
    there = replace(pulled, models_dir=tmp_path / "there")
    [info] = [
        i for i in import_bundle(there, tmp_path / "b", ignore_progress) if i.role == "vision"
    ]
    with with_vision(there, info.path) as carried, with_vision(pulled, own) as original:
        assert carried.identities()["vision"] == original.identities()["vision"]
    assert list(there.models_dir.rglob("mmproj-tiny.gguf"))


def test_a_server_is_sent_the_picture_itself_and_only_its_own_key(server, empty, monkeypatch):
    monkeypatch.setenv("STACKROOM_CHAT_API_KEY", "for-chat")
    monkeypatch.setenv("STACKROOM_VISION_API_KEY", "for-vision")
    server.models = [{"id": "a"}, {"id": "llava:7b"}]
    server.gives(reply("Red"))
    with with_vision(empty, server.url) as models, pytest.raises(ModelError, match="vision=NAME@"):
        models.vision.read_picture("What?", png())
    with with_vision(empty, f"llava:7b@{server.url}") as models:
        assert models.vision.read_picture("What?", png()) == "Red"
    body = server.requests[-1][2]
    url = body["messages"][0]["content"][0]["image_url"]["url"]
    assert (body["model"], base64.b64decode(url.partition(",")[2])) == ("llava:7b", png())
    assert {headers["Authorization"] for _, headers, _ in server.requests} == {"Bearer for-vision"}


def test_a_server_on_another_machine_needs_the_users_permission(tmp_path):
    with pytest.raises(InputError, match="--allow-remote-chat"):
        load_settings(tmp_path, models={"vision": f"llava@{REMOTE}"})
    assert load_settings(tmp_path, models={"vision": REMOTE}, allow_remote_chat=True).models
    (tmp_path / "stackroom.toml").write_text(f'[models]\nvision = "{REMOTE}"')
    with pytest.raises(InputError, match="on this machine only"):
        load_settings(tmp_path, allow_remote_chat=True)
