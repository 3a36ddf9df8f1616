"""Where an adapter acts, what names it, and what erases it."""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from stackroom import Library, ModelError, run_batch, run_grid
from stackroom.batch.snapshot import snapshot
from stackroom.cli import main
from stackroom.library import engine_of
from stackroom.models.cache import Cache, CachedModels
from stackroom.models.prompts import with_examples
from stackroom.tuning.erasing import ERASED
from stackroom.tuning.records import records
from tests.tuning import tiny


def a_document(library, use):
    (folder,) = (library.path / "tuning").iterdir()
    record = records(folder, use)[0]
    return next(each for each in library.status().documents if each.sha256 == record.sha256)


def files_of(library):
    return [path for path in (library.path / "tuning").rglob("*") if path.is_file()]


def draft(library, models=None):
    """With its probabilities, which any adapter moves."""
    chat = (models or engine_of(library).models).reading_chat
    messages = with_examples("stackroom.writer", "section", f"Document: a\n[1] {tiny.BUILT}")
    return chat.complete_scored(messages, max_tokens=60)


@pytest.fixture
def small_reader(monkeypatch):
    """It answers, as the tiny model could not, so only the models' names differ."""
    monkeypatch.setattr(tiny.TinyModels, "reading_chat", None)
    monkeypatch.setattr(tiny.TinyModels, "final_reader", tiny.TinyModels.reader)


def test_the_adapter_writes_for_its_own_library_alone(tuned, plain):
    assert draft(tuned) != draft(plain)
    assert draft(tuned) != draft(plain)  # Also once the prompt's state is cached.


def test_other_prompts_and_saved_states_are_the_plain_models(tuned, plain, home):
    def states():
        return {path: path.read_bytes() for path in (home / "models").rglob("state")}

    judging = with_examples("stackroom.reader", "judge", "Right?")
    found = []
    for library in plain, tuned:
        shutil.rmtree(home / "models" / "prepared", ignore_errors=True)
        draft(library)
        found.append((engine_of(library).models.chat.next_logits(judging).tolist(), states()))
    assert found[0] == found[1] and len(found[0][1]) == 2


def test_results_name_the_adapter(tuned, plain, small_reader):
    named, bare = (each.ask(tiny.QUESTION, effort="quick").models for each in (tuned, plain))
    assert named["chat"] == named["final_reader"] == f"{bare['chat']}+{tuned.adapter.stem}"
    assert named["embedder"] == bare["embedder"]


def test_cached_calls_are_not_mixed_up(tuned, plain, tmp_path):
    cache = Cache(tmp_path / "calls.sqlite")
    drafts = [draft(e, CachedModels(engine_of(e).models, cache, "")) for e in (plain, tuned, plain)]
    cache.close()
    assert drafts == [draft(plain), draft(tuned), draft(plain)] and drafts[0] != drafts[1]


def test_memory_and_checkpoints_are_not_mixed_up(tuned, tmp_path, small_reader):
    def reused():
        only = {"doc": "survey-1.txt"}
        answer = tuned.ask(tiny.QUESTION, **only)
        grid = run_grid(tuned, [tiny.QUESTION], tmp_path / "grid.json", **only)
        batch = run_batch(tuned, ["harbour ferry"], tmp_path / "reports", formats="json", **only)
        return answer.usage.memory_hits, grid.reused, batch.jobs[0].reused

    assert [reused(), reused()] == [(0, 0, False), (1, 1, True)]
    tuned.forget_tuning()
    assert reused() == (0, 0, False)


def test_a_clusters_copy_has_the_adapter_and_no_pairs(tuned, plain):
    with snapshot(tuned.path, tuned.adapter) as copy, Library(copy) as replica:
        assert draft(replica) == draft(tuned) != draft(plain)
        assert {path.name for path in files_of(replica)} == {tuned.adapter.name, "in-use"}


def test_a_damaged_adapter_is_refused(tuned):
    tuned.adapter.write_bytes(tuned.adapter.read_bytes()[:-1] + b"?")
    with pytest.raises(ModelError, match=r"damaged.*--forget"):
        draft(tuned)


def test_removing_a_learned_document_erases_all_also_for_another_open_library(tuned, plain):
    assert draft(tuned) != draft(plain)
    with Library(tuned.path) as other:
        assert other.remove(a_document(tuned, "learned").doc).warnings == (ERASED,)
    assert files_of(tuned) == []
    assert draft(tuned) == draft(plain)
    assert "adapter" not in engine_of(tuned).models.identities()["chat"]


@pytest.mark.parametrize("change", [Path.unlink, lambda path: path.write_text("Nothing now.")])
def test_deleting_or_changing_a_learned_file_erases_all(tuned, home, tmp_path, change):
    archive = shutil.copytree(home / "archive", tmp_path / "archive")
    assert tuned.ingest(roots={"archive": archive}).warnings == () and tuned.adapter
    change(archive / a_document(tuned, "learned").doc)
    assert ERASED in tuned.ingest().warnings
    assert files_of(tuned) == []


def test_a_new_title_for_a_learned_document_erases_all(tuned):
    arguments = ["edit", a_document(tuned, "learned").doc, "--title", "New", "-L", str(tuned.path)]
    assert ERASED in CliRunner().invoke(main, arguments).stderr
    assert files_of(tuned) == []


def test_removing_a_document_kept_aside_erases_its_words_and_keeps_the_adapter(tuned):
    def mentions():
        return sum(name.encode() in path.read_bytes() for path in files_of(tuned))

    name = a_document(tuned, "aside").doc
    assert mentions() == 1
    assert tuned.remove(name).warnings == ()
    assert mentions() == 0 and tuned.adapter


def test_forget_erases_all(tuned, plain):
    arguments = ["tune", "--forget", "-L", str(tuned.path)]
    assert "Erased" in CliRunner().invoke(main, arguments).stdout
    assert not (tuned.path / "tuning").exists() and draft(tuned) == draft(plain)
    assert "not been tuned" in CliRunner().invoke(main, arguments).stdout
    assert (
        '"adapter": null, "in_use": false'
        in CliRunner().invoke(main, [*arguments, "--json"]).stdout
    )


def test_a_bundle_has_the_checkpoint_and_no_adapter(tuned, home, tmp_path, monkeypatch):
    def chat_alone(profile, settings):
        return dict.fromkeys(("chat", "image"), choose(profile, settings)["chat"])

    from stackroom.models.install import bundle

    choose = bundle.choose_models
    monkeypatch.setattr(bundle, "choose_models", chat_alone)
    tuned.export_models(tmp_path / "models.tar")
    packed = (tmp_path / "models.tar").read_bytes()
    assert (home / "chat" / "model.safetensors").read_bytes() in packed
    assert b"lora" in tuned.adapter.read_bytes() and b"lora" not in packed
    assert tuned.adapter.stem.encode() not in packed
