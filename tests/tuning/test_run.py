"""The whole path on a tiny model: its result, its limits, and going on after an interruption."""

import json
import shutil
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from stackroom import InputError, Library, LibraryError, ModelError
from stackroom.cli import main
from stackroom.index.privacy import exposed
from stackroom.tuning import run, subprocesses
from stackroom.tuning.clock import Clock, OutOfTime
from stackroom.tuning.records import records, stored_pairs
from tests.tuning import tiny


def work_of(library):
    (folder,) = (Path(library) / "tuning").iterdir()
    return folder


def test_a_better_adapter_is_trained_and_used(first_run, home):
    result = first_run.result
    assert 0 <= result["before"] < result["after"] <= 1
    assert result["in_use"] and result["low"] > 0 and result["tasks"] >= 8
    assert Path(result["adapter"]).is_relative_to(home / "tuned")
    assert first_run.stderr.startswith("Forecast: up to about")
    assert list(exposed(home / "tuned")) == []

    folder = work_of(home / "tuned")
    pairs = stored_pairs(folder)
    assert len(pairs) == result["pairs"]
    assert {pair["kind"] for pair in pairs} == {"read", "withheld", "write"}
    assert all(pair["scores"][0] > pair["scores"][1] for pair in pairs)
    learned, aside = ({r.sha256 for r in records(folder, use)} for use in ("learned", "aside"))
    assert len(aside) == 6 and not learned & aside


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_no_process_even_attempts_a_connection(first_run, home):
    calls = [call for call in (home / "calls").read_text().splitlines() if "(" in call]
    assert any("stackroom.tuning.trainer" in call for call in calls)
    assert [call for call in calls if "execve" not in call] == []


def test_nothing_is_written_to_the_home_or_the_temporary_folder(first_run, home):
    assert [path for path in (home / "outside").rglob("*") if path.is_file()] == []


def test_a_second_run_with_nothing_new_repeats_the_result(tuned, first_run):
    printed = CliRunner().invoke(main, ["tune", "-L", str(tuned.path)]).stdout
    result = first_run.result
    assert f"{result['before']:.2f} without the adapter, {result['after']:.2f} with it" in printed
    assert Path(result["adapter"]).name in printed and "now uses it" in printed


def test_after_each_interruption_it_goes_on_to_the_same_pairs_and_steps(
    plain, first_run, home, monkeypatch
):
    monkeypatch.setattr("stackroom.tuning.trainer._SAVING_SECONDS", 0)
    stops = [("Scoring the plain model", 2), ("Sampling replies", 4), ("Training", 5)]
    stops.append(("Scoring the adapter", 2))
    steps = []

    def interrupt(progress):
        if stops and (progress.stage, progress.done) == stops[0]:
            stops.pop(0)
            raise KeyboardInterrupt
        steps.extend([progress.done] * (progress.stage == "Training"))

    while stops:
        with pytest.raises(KeyboardInterrupt):
            plain.tune(on_progress=interrupt)
        assert plain.adapter is None
    result = plain.tune(on_progress=interrupt)

    assert stored_pairs(work_of(plain.path)) == stored_pairs(work_of(home / "tuned"))
    assert steps == [*range(1, result.pairs + 1), result.pairs]
    assert (result.pairs, result.after) == (first_run.result["pairs"], first_run.result["after"])
    assert plain.adapter.name == Path(first_run.result["adapter"]).name


def test_an_adapter_that_is_no_better_is_scored_and_not_used(plain, monkeypatch):
    monkeypatch.setattr("stackroom.tuning.trainer._LEARNING_RATE", 0.0)
    monkeypatch.setattr(run, "_MOST_LEARNED", 1)
    result = plain.tune()
    assert result.pairs and result.before == result.after and Path(result.adapter).exists()
    assert not result.in_use and "no higher" in result.reason
    assert plain.adapter is None


def test_an_adapter_stays_until_a_later_one_beats_it(tuned, tmp_path, monkeypatch):
    earlier, attempt = tuned.adapter, run.Sampler.attempt

    def just_as_well(sampler, task, number=0, adapter=None):
        return attempt(sampler, task, number, adapter and run.Adapter(earlier))

    monkeypatch.setattr(run.Sampler, "attempt", just_as_well)
    (tmp_path / "more.txt").write_text(f"{tiny.BUILT.format(5)[:-1]} b. {tiny.PAINT.format('5 b')}")
    (tmp_path / "most.txt").write_text(f"{tiny.BUILT.format(6)[:-1]} b. {tiny.PAINT.format('6 b')}")
    before = len(stored_pairs(work_of(tuned.path)))
    tuned.ingest(tmp_path / "more.txt", tmp_path / "most.txt")
    result = tuned.tune()
    assert result.pairs > before and result.adapter != str(earlier)
    assert not result.in_use and earlier.stem in result.reason
    assert tuned.adapter == earlier


@pytest.fixture
def seconds_a_reply(monkeypatch):
    """A clock on which each reply takes five seconds, and nothing else any time."""
    spent = []
    monkeypatch.setattr(Clock, "elapsed", property(lambda clock: 5.0 * len(spent)))
    sample = run.TunableChat.sample

    def timed(*arguments, **options):
        spent.append(None)
        return sample(*arguments, **options)

    monkeypatch.setattr(run.TunableChat, "sample", timed)


def test_a_time_limit_leaves_room_to_train_and_score(plain, first_run, seconds_a_reply):
    said = []
    result = plain.tune(max_minutes=5, on_progress=lambda progress: said.append(progress.stage))
    assert result.seconds <= 300
    assert 0 < result.pairs < first_run.result["pairs"]
    assert result.after is not None and 0 < result.tasks < first_run.result["tasks"]


def test_a_limit_too_short_for_anything_says_so(plain, seconds_a_reply):
    result = plain.tune(max_minutes=0.1)
    assert (result.pairs, result.adapter, result.in_use, result.seconds) == (0, None, False, 10)
    assert "time ran out" in result.reason


def test_training_stops_in_time_and_the_next_run_takes_the_other_pairs(tuned, home):
    folder, sent = work_of(tuned.path), []
    (folder / "checkpoint.pt").unlink()
    checkpoint = next((home / "models").rglob("trainable"))
    order = {"folder": folder, "checkpoint": checkpoint, "device": "cpu", "dtype": "float32"}
    for _ in range(2):
        subprocesses.run_child("trainer", order | {"until": time.time()}, sent.append, 60)
    assert [each["pairs"] for each in sent if "adapter" in each] == [1, 2]


def test_a_slow_opening_is_not_taken_for_a_slow_step(tuned, home, monkeypatch):
    from stackroom.tuning import trainer

    folder, now, read = work_of(tuned.path), [0], trainer.read_plainly
    (folder / "checkpoint.pt").unlink()

    def slowly(model, ids, after=None):
        now[0] += 1 if after else 100
        return read(model, ids, after)

    monkeypatch.setattr(trainer, "read_plainly", slowly)
    monkeypatch.setattr(trainer, "time", SimpleNamespace(time=lambda: now[0]))
    checkpoint = next((home / "models").rglob("trainable"))
    order = {"folder": folder, "checkpoint": checkpoint, "device": "cpu", "dtype": "float32"}
    assert trainer.train(order | {"until": 204}, lambda sent: None)[1] == 4


def test_a_child_is_ended_at_the_limit():
    with pytest.raises(OutOfTime):
        subprocesses.run_child("probe", {"checkpoint": "."}, print, 0.01)


def test_a_childs_failure_is_named():
    with pytest.raises(ModelError, match=r"Training failed: .*No module named"):
        subprocesses.run_child("absent", {}, print, 60)


def test_short_memory_is_refused_before_any_work(plain, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("stackroom.tuning.probe.free_memory", lambda: 500_000_000)
    with pytest.raises(ModelError, match=r"needs about 1.5 GB of memory, and 0.5 GB is free"):
        plain.tune()
    assert not (plain.path / "tuning").exists()


def test_a_containers_limit_counts_as_the_memory(tmp_path):
    from stackroom.tuning.probe import free_memory

    (tmp_path / "memory.stat").write_text("anon 1000\nfile 7000\n")
    (tmp_path / "memory.max").write_text("9000\n")
    assert free_memory(tmp_path) == 8000
    (tmp_path / "memory.max").write_text("max\n")
    assert free_memory(tmp_path) > 9000


@pytest.mark.parametrize(("gpu_memory", "chosen"), [(8e9, "cuda"), (1e9, "cpu")])
def test_a_gpu_is_chosen_if_it_has_the_memory(home, monkeypatch, gpu_memory, chosen):
    devices = [
        {"name": "cuda", "dtype": "bfloat16", "memory": gpu_memory, "flops": 1e13},
        {"name": "cpu", "dtype": "float32", "memory": 8e9, "flops": 1e11},
    ]
    found = {"parameters": 1e6, "devices": devices}
    monkeypatch.setattr(subprocesses, "run_child", lambda module, order, send, seconds: send(found))
    device, _, notice = run.choose_device(home / "chat", 60)
    assert device.name == chosen
    assert (notice or "").startswith("Training on the GPU needs") == (chosen == "cpu")


def test_no_document_can_leave_while_it_runs(plain):
    def remove(progress):
        with Library(plain.path) as other:
            other.remove("survey-1.txt")

    with pytest.raises(LibraryError, match="Another process is writing"):
        plain.tune(on_progress=remove)


def test_what_is_missing_is_named(plain, home, tmp_path, monkeypatch):
    for bad in 0, float("nan"):
        with pytest.raises(InputError, match="above 0"):
            plain.tune(max_minutes=bad)
    with pytest.raises(ModelError, match="on a server cannot be tuned"):
        Library(plain.path, chat_url="http://localhost:1").tune()
    with pytest.raises(ModelError, match="checkpoint that it was made from is not known"):
        Library(plain.path, models={"chat": next((home / "models").rglob("*.gguf"))}).tune()
    with pytest.raises(ModelError, match=r"Run: stackroom models pull .* --trainable"):
        Library(plain.path, models={"chat": "someone/chat"}).tune()
    with Library(tmp_path / "single") as single, pytest.raises(LibraryError, match="too few"):
        single.ingest(home / "archive" / "survey-1.txt")
        single.tune()
    monkeypatch.setattr(subprocesses, "find_spec", lambda name: name != "trl")
    with pytest.raises(ModelError, match=r"trl cannot be found.*\[tune\]"):
        plain.tune()


def test_where_the_chat_model_does_not_read_it_says_how_to_use_the_adapter(tuned):
    arguments = ["tune", "--json", "--profile", "compact", "-L", str(tuned.path)]
    (warning,) = json.loads(CliRunner().invoke(main, arguments).stdout)["warnings"]
    assert "--model reader=chat" in warning
