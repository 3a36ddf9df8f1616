import hashlib
import random
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from stackroom.core.errors import ModelError
from stackroom.models.install import hub as hub_client
from stackroom.models.install.pull import pull_models
from stackroom.models.installed import InstalledModels, list_models
from stackroom.models.manifest import MANIFEST
from stackroom.models.profiles import FORMER_STANDARD_CHAT, PROFILES
from stackroom.models.runtimes.gguf.llama import Llama
from tests.models.mock_hub import CHAT_FILE, CHAT_REPO

MEGABYTE = 1 << 20


def states(infos):
    return {info.role: info.state for info in infos if info.active}


def chat_state(settings):
    return states(list_models(replace(settings, profile="standard"), verify=True))["chat"]


@pytest.fixture
def large_chat(hub):
    hub.repos[CHAT_REPO][CHAT_FILE] = b"GGUF" + random.Random(0).randbytes(3 * MEGABYTE)
    return hub.repos[CHAT_REPO][CHAT_FILE]


def test_standard_is_pulled_by_default_with_progress_and_checksums(hub, empty, gguf_file):
    hub.repos[PROFILES["standard"]["embedder"]]["pytorch_model.bin"] = b"the same weights again"
    events = []
    infos = pull_models(empty, events.append)

    assert {info.profile for info in infos} == {"standard"}
    assert states(infos) == dict.fromkeys(PROFILES["standard"], "ready") | {"image": "unavailable"}
    assert infos[0].sha256 == hashlib.sha256(gguf_file.read_bytes()).hexdigest()
    assert "HTTP 403" in infos[-1].reason
    last = {event.stage: event for event in events if event.total}
    assert len(last) == 5
    assert all(event.done == event.total for event in last.values())
    notices = " ".join(event.stage for event in events if event.total is None)
    assert "Converting google/flan-t5-base" in notices
    assert "without the optional image model" in notices
    assert not hub.downloads("other-Q8_0.gguf") + hub.downloads(".bin")
    assert not list(empty.models_dir.rglob("*.safetensors"))
    assert not any("flan-t5-base/resolve/main" in path for path, _ in hub.requests)


def test_a_later_pull_gets_the_image_model_and_then_needs_no_hub(hub, pulled, clip_checkpoint):
    files = {path.name: path.read_bytes() for path in clip_checkpoint.iterdir()}
    # The real repository also holds the model in transformers' format, and as a pickle.
    others = ["config.json", "model.safetensors", "open_clip_pytorch_model.bin", "tokenizer.json"]
    hub.repos[PROFILES["compact"]["image"]] = files | dict.fromkeys(others, b"unused")
    settings = replace(pulled, profile="compact")

    assert set(states(pull_models(settings)).values()) == {"ready"}
    assert len(hub.downloads()) == 2
    assert InstalledModels(settings).image.embed_query("a red circle").shape == (1, 32)
    hub.requests.clear()
    pull_models(settings)
    assert hub.requests == []


@pytest.mark.parametrize("damage", ["flip", "truncate", "delete", "manifest"])
def test_damage_is_found_and_repaired(hub, pulled, damage):
    settings = replace(pulled, profile="compact")
    identities = InstalledModels(settings).identities()
    path = next(pulled.models_dir.rglob("model.gguf"))
    data = path.read_bytes()
    if damage == "delete":
        path.unlink()
    elif damage == "manifest":
        path.with_name("stackroom-model.json").write_text("[]")
    else:
        path.write_bytes(data[:-1] + (bytes([data[-1] ^ 1]) if damage == "flip" else b""))

    assert states(list_models(settings, verify=True))["chat"] == "damaged"
    assert states(pull_models(settings))["chat"] == "ready"
    assert path.read_bytes() == data
    assert InstalledModels(settings).identities() == identities


def test_a_refusal_says_what_to_do_and_keeps_the_profile_in_use(hub, pulled):
    del hub.repos[CHAT_REPO]
    with pytest.raises(
        ModelError, match=r"refused HuggingFaceTB/SmolLM3.*403.*pull --profile compact"
    ):
        pull_models(pulled)
    assert len(hub.requests) == 2
    assert InstalledModels(pulled).profile == "compact"


@pytest.mark.parametrize("lacking", ["the repository", "the file"])
def test_the_checkpoint_is_converted_where_the_hub_lacks_the_ready_made_file(
    hub, pulled, lacking, tmp_path
):
    from tests.models import tiny_checkpoints

    del hub.repos[CHAT_REPO][CHAT_FILE]
    if lacking == "the repository":
        del hub.repos[CHAT_REPO]
    checkpoint = tiny_checkpoints.smollm3(tmp_path / "smollm3")
    hub.repos["HuggingFaceTB/SmolLM3-3B"] = {f.name: f.read_bytes() for f in checkpoint.iterdir()}
    events = []
    chat = pull_models(pulled, events.append)[0]

    assert (chat.profile, chat.state) == ("standard", "ready")
    assert "made from HuggingFaceTB/SmolLM3-3B" in events[0].stage
    assert not any("SmolLM3" in path and "/main" in path for path, _ in hub.requests)
    assert {file.name for file in Path(chat.path).iterdir()} == {"model.gguf", MANIFEST}
    tokens, expected = tiny_checkpoints.last_logits(checkpoint, "the 42 théâtres?")
    with closing(Llama(Path(chat.path) / "model.gguf")) as llama:
        assert llama.vocabulary.encode("the 42 théâtres?") == tokens
        assert np.corrcoef(llama.read(tokens), expected)[0, 1] > 0.95


def test_a_standard_profile_with_the_former_chat_model_gets_the_next_step(hub, pulled, gguf_file):
    repo, file = FORMER_STANDARD_CHAT.rsplit("/", 1)
    hub.repos[repo] = {file: gguf_file.read_bytes()}
    former = replace(pulled, models={"chat": FORMER_STANDARD_CHAT})
    pull_models(replace(former, profile="standard"))

    with pytest.raises(ModelError, match=r"(?s)pull --profile standard.*CHAT_MODEL=unsloth/Qwen"):
        _ = InstalledModels(pulled).chat
    with closing(InstalledModels(former)) as models:
        assert models.reading_chat is models.chat


@pytest.mark.parametrize("listening", [False, True])
def test_a_closed_or_silent_hub_is_reported(empty, monkeypatch, listening):
    monkeypatch.setattr(hub_client, "ANSWER_SECONDS", 0.2)
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if listening:
            server.listen()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.getsockname()[1]}")
        with pytest.raises(ModelError, match=r"Cannot reach http://127.*--model chat=PATH"):
            pull_models(empty)


@pytest.mark.parametrize("name", ["model.safetensors", "config.json"])
def test_a_file_with_the_wrong_checksum_is_not_installed(hub, empty, name):
    hub.corrupt = name
    with pytest.raises(ModelError, match=f"{name} of .* wrong checksum"):
        pull_models(replace(empty, profile="compact"))
    assert {info.state for info in list_models(empty)} == {"missing"}


def test_a_dropped_connection_is_resumed(hub, pulled, large_chat, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.DOWNLOAD_CHUNK_SIZE", MEGABYTE)
    hub.cut_after = MEGABYTE + 5
    assert pull_models(pulled)[0].sha256 == hashlib.sha256(large_chat).hexdigest()
    assert hub.downloads(".gguf") == [0, MEGABYTE, 2 * MEGABYTE]


def test_a_killed_pull_leaves_no_model_and_is_resumed(hub, pulled, large_chat):
    hub.cut_after, hub.stall = 2 * MEGABYTE + 5, True
    script = (
        "import sys, pathlib, stackroom.core.settings as s, stackroom.models.install.pull as p\n"
        f"import huggingface_hub.constants as hub; hub.DOWNLOAD_CHUNK_SIZE = {MEGABYTE}\n"
        "folder = pathlib.Path(sys.argv[1])\n"
        "settings = s.Settings(library=folder, models_dir=folder)\n"
        "p.pull_models(settings, lambda progress: print(progress.done, flush=True))"
    )
    command = [sys.executable, "-c", script, pulled.models_dir]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        assert [int(child.stdout.readline()) for _ in range(2)] == [MEGABYTE, 2 * MEGABYTE]
        child.kill()
    assert chat_state(pulled) == "missing"

    hub.cut_after = None
    pull_models(pulled)
    assert chat_state(pulled) == "ready"
    assert hub.downloads(".gguf")[-1] >= MEGABYTE
    assert not [path for path in (pulled.models_dir / "staging").iterdir() if path.is_dir()]


def test_part_of_an_older_file_is_not_kept(hub, pulled, large_chat):
    def interrupt(progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        pull_models(pulled, interrupt)
    newer = hub.repos[CHAT_REPO][CHAT_FILE] = b"GGUF" + large_chat
    assert (Path(pull_models(pulled)[0].path) / CHAT_FILE).read_bytes() == newer


def test_pulls_at_once_download_once(hub, pulled, large_chat):
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(pull_models, [pulled] * 3))
    assert [infos[0].state for infos in results] == ["ready"] * 3
    assert hub.downloads(".gguf") == [0]


@pytest.mark.parametrize("source", [CHAT_REPO, f"{CHAT_REPO}/absent.gguf"])
def test_the_choice_of_gguf_files_is_listed(hub, pulled, source):
    with pytest.raises(ModelError, match=r"one of the GGUF files.*other-Q8_0"):
        pull_models(replace(pulled, models={"chat": source}))


def test_an_unsuitable_model_is_refused_before_its_weights_are_fetched(hub, pulled):
    with pytest.raises(ModelError, match=r"architecture is t5.*GGUF"):
        pull_models(replace(pulled, models={"chat": "google/flan-t5-base"}))
    assert not hub.downloads(".safetensors")


def test_every_part_of_a_split_gguf_is_pulled(hub, pulled):
    parts = [f"q4/big-0000{n}-of-00002.gguf" for n in (1, 2)]
    hub.repos["acme/big"] = dict.fromkeys([*parts, "small.gguf"], b"GGUF")
    info = pull_models(replace(pulled, models={"chat": f"acme/big/{parts[0]}"}))[0]
    assert {path.name for path in Path(info.path, "q4").iterdir()} == {p[3:] for p in parts}


def test_an_image_model_that_the_user_named_is_not_optional(hub, pulled):
    with pytest.raises(ModelError, match="refused acme/clip"):
        pull_models(replace(pulled, models={"image": "acme/clip"}))


def test_an_unusable_model_folder_is_named(hub, empty):
    empty.models_dir.write_text("a file")
    with pytest.raises(ModelError, match="STACKROOM_MODELS"):
        pull_models(empty)


@pytest.fixture
def no_extra(monkeypatch):
    monkeypatch.setattr("stackroom.models.convert.extra.find_spec", lambda name: name != "torch")


def test_without_the_extra_the_command_is_named_before_any_download(hub, empty, no_extra):
    with pytest.raises(ModelError, match=r"-m pip install .?stackroom\[convert\].?`, then pull"):
        pull_models(empty)
    assert hub.requests == []


def test_without_the_extra_a_ready_made_model_is_pulled(hub, pulled, no_extra):
    settings = replace(pulled, models={"chat": f"{CHAT_REPO}/other-Q8_0.gguf"})
    assert states(pull_models(settings))["chat"] == "ready"


def test_without_the_extra_no_checkpoint_is_fetched(hub, pulled, no_extra):
    hub.repos["someone/chat"] = hub.repos[PROFILES["compact"]["chat"]]
    with pytest.raises(ModelError, match=r"someone/chat must be converted.*stackroom\[convert\]"):
        pull_models(replace(pulled, models={"chat": "someone/chat"}))
    assert hub.downloads() == []
