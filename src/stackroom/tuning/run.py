"""`tune`: score the plain model, sample pairs, train, and score again. Each stage resumes."""

import math
import time
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, cast

from stackroom.core.errors import InputError, ModelError
from stackroom.core.files import replacing
from stackroom.core.progress import OnProgress, Progress
from stackroom.engine import Engine
from stackroom.index.store import open_store
from stackroom.models.adapters import (
    IN_USE,
    Adapter,
    adapter_in_use,
    adapters_in,
    tuned_prompts,
    tuning_folder,
)
from stackroom.models.folder import ModelFolder
from stackroom.models.install.trainable import trainable_checkpoint, trainable_source
from stackroom.models.profiles import choose_models, pull_command
from stackroom.models.runtimes.gguf.tunable_chat import TunableChat
from stackroom.retrieval.view import Filters, View
from stackroom.tuning import subprocesses
from stackroom.tuning.clock import Clock, OutOfTime
from stackroom.tuning.costs import Device, choose_device, estimate
from stackroom.tuning.erasing import purge_tuning
from stackroom.tuning.excerpts import Excerpt, Excerpts, key
from stackroom.tuning.held_out import PLAIN, add_drafts, judge, paired_drafts, plain_record
from stackroom.tuning.records import (
    CHECKPOINT,
    Use,
    add_record,
    read_value,
    records,
    stored_pairs,
    write_value,
)
from stackroom.tuning.results import Tuning
from stackroom.tuning.sampling import Sampler
from stackroom.tuning.scoring import Scorer

_MOST_LEARNED = 200  # Excerpts a run.
_MOST_ASIDE = 60  # Excerpts in all.
_SCORING_SHARE = 0.15  # Of a time limit, before training and again after it.
_PAIRS_AN_EXCERPT = 1.2
_RESCORING = 1.2  # Of the time that the plain model's drafts took.
# The last `adapter` and its `pairs`, and the `excerpts` that were sampled when a run last ended.
_STATE = "state.json"
_UNUSED = (
    "With these settings the chat model only completes follow-ups, which an adapter leaves alone. "
    "It takes effect where the chat model reads and writes: add --model reader=chat."
)


def tune(engine: Engine, max_minutes: float | None, on_progress: OnProgress) -> Tuning:
    if max_minutes is not None and not max_minutes > 0:
        raise InputError("max_minutes must be above 0.")
    clock, library = Clock(max_minutes), engine.settings.library
    # As the library's one writer, so that no document can leave while its words are learned.
    with open_store(library, write=True) as store:
        warnings = purge_tuning(library)
        view = View(store, Filters())
        identity, checkpoint = _trainable(engine)
        subprocesses.require_extra()
        run = _Run(engine, view, tuning_folder(library, identity), checkpoint, clock, on_progress)
        if not engine.models.reading_chat:
            warnings += (_UNUSED,)
        with suppress(OutOfTime):
            run.work()
        return replace(run.conclude(), seconds=round(clock.elapsed, 1), warnings=warnings)


def _trainable(engine: Engine) -> tuple[str, Path]:
    """The chat model's identity, and its checkpoint."""
    settings, folder = engine.settings, ModelFolder(engine.settings.models_dir)
    profile = folder.profile_in_use(settings)
    spec = choose_models(profile, settings)["chat"]
    status = folder.inspect(spec)
    if status.state == "ready" and status.model and (kept := trainable_checkpoint(status.model)):
        return status.model.manifest.identity, kept
    raise ModelError(
        f"Tuning needs the checkpoint {trainable_source(spec).name}, which is not kept unless you "
        f"ask. Run: {pull_command(profile, settings)} --trainable"
    )


class _Run:
    def __init__(
        self,
        engine: Engine,
        view: View,
        folder: Path,
        checkpoint: Path,
        clock: Clock,
        on_progress: OnProgress,
    ) -> None:
        self._models, self._view = engine.models, view
        self._folder, self._checkpoint = folder, checkpoint
        self._clock, self._on_progress = clock, on_progress
        self._excerpts = Excerpts(view, folder)

    def work(self) -> None:
        device, parameters, notice = choose_device(self._checkpoint, self._clock.left)
        if notice:
            self._on_progress(Progress(notice))
        self._costs = estimate(device, parameters, self._models.chat)
        aside, learned = self._forecast(device)
        self._folder.parent.mkdir(0o700, exist_ok=True)
        for messages in tuned_prompts():  # Or the first task would seem to take as long as this.
            self._clock.check()
            self._models.chat.complete(messages, max_tokens=1)
        self._score_plain(aside)
        with suppress(OutOfTime):
            self._sample(learned)
        self._clock.check()
        if self._untrained():
            self._train(device)
        if adapter := self._latest()[0]:
            kept, sampler = records(self._folder, "aside"), self._sampler()
            for done, record in enumerate(kept):
                self._on_progress(Progress("Scoring the adapter", done, len(kept)))
                add_drafts(record, adapter, sampler)

    def _forecast(self, device: Device) -> tuple[int, int]:
        """How many further excerpts to keep aside and to learn from, at most."""
        costs, kept = self._costs, len(records(self._folder, "aside"))
        aside = min(_MOST_ASIDE - kept, self._excerpts.passages(aside=True))
        learned = min(self._allowance(), self._excerpts.passages(aside=False))
        each = costs.sampling + _PAIRS_AN_EXCERPT * costs.step
        seconds = costs.start + (2 * aside + kept) * costs.scoring + learned * each
        seconds += self._untrained() * costs.step
        where = "the processor" if device.name == "cpu" else f"the GPU ({device.name})"
        forecast = f"Forecast: up to about {math.ceil(seconds / 60):,} min, training on {where}."
        if seconds > self._clock.left:
            share = f"{math.ceil(100 * max(self._clock.left, 0) / seconds)}%"
            forecast += f" The limit of {self._clock.limit / 60:g} min allows about {share} of it."
        self._on_progress(Progress(f"{forecast} After Ctrl-C, the same command goes on."))
        return aside, learned

    def _score_plain(self, expected: int) -> None:
        sampler, kept = self._sampler(), len(records(self._folder, "aside"))
        started, share = self._clock.elapsed, _SCORING_SHARE * self._clock.limit
        for done, excerpt in enumerate(
            islice(self._excerpts.unseen(aside=True), _MOST_ASIDE - kept)
        ):
            if (done or kept) and max(self._rescoring(), self._clock.elapsed - started) >= share:
                return
            self._on_progress(Progress("Scoring the plain model", done, max(expected, done + 1)))
            self._keep("aside", excerpt, plain_record(excerpt, sampler))

    def _sample(self, expected: int) -> None:
        """While the time that is left would do to train on the pairs, and to score."""
        sampler, costs, waiting = self._sampler(), self._costs, self._untrained()
        reserved = costs.start + self._rescoring()
        for done, excerpt in enumerate(
            islice(self._excerpts.unseen(aside=False), self._allowance())
        ):
            needed = reserved + waiting * costs.step if waiting else 0
            if waiting and self._clock.left < needed + costs.sampling + costs.step:
                return
            self._on_progress(Progress("Sampling replies", done, max(expected, done + 1)))
            with self._clock.reserving(needed):  # It may take longer than was forecast.
                pairs = sampler.pairs(sampler.new_tasks(excerpt)[1])
            record = {"quotes": list(map(key, excerpt)), "pairs": pairs}
            self._keep("learned" if pairs else "tied", excerpt, record)
            waiting += len(pairs)

    def _train(self, device: Device) -> None:
        self._models.close()  # The memory is needed.
        total = len(stored_pairs(self._folder))
        order = {
            "folder": str(self._folder),
            "checkpoint": str(self._checkpoint),
            "device": device.name,
            "dtype": device.dtype,
            "until": time.time() + self._clock.left - self._rescoring(),
        }

        def receive(sent: dict[str, Any]) -> None:
            if "adapter" in sent:
                self._note(adapter=sent["adapter"], pairs=sent["pairs"])
            self._on_progress(Progress("Training", sent["pairs"], total))

        self._on_progress(Progress("Loading the checkpoint"))
        subprocesses.run_child("trainer", order, receive, self._clock.left)

    def conclude(self) -> Tuning:
        """Put the latest adapter to use, or say why not."""
        folder, (adapter, pairs) = self._folder, self._latest()
        if folder.exists():
            self._note(excerpts=self._sampled())
        if adapter is None:
            plain = judge(paired_drafts(folder, PLAIN, PLAIN))
            is_late = self._clock.left <= 0
            return Tuning(
                before=plain.before if plain else None,
                tasks=plain.tasks if plain else 0,
                reason="The time ran out before an adapter was trained. The same command goes on."
                if is_late
                else "No task had a better and a worse reply, so there was nothing to train on.",
            )
        earlier, verdict = adapter_in_use(folder), judge(paired_drafts(folder, PLAIN, adapter.name))
        objection = verdict.objection if verdict else "no task was scored with it"
        if earlier and earlier != adapter:
            compared = judge(paired_drafts(folder, earlier.name, adapter.name))
            if not objection and not (compared and compared.after > compared.before):
                objection = "it scores no higher than the last one"
            objection = objection and f"{objection}. The library keeps {earlier.name}"
        if not objection:
            with replacing(folder / IN_USE) as draft:
                draft.write_text(adapter.name, encoding="utf-8")
        elif earlier == adapter:
            (folder / IN_USE).unlink()
        for unused in set(adapters_in(folder)) - {adapter, adapter_in_use(folder)}:
            unused.path.unlink()
        return Tuning(
            pairs=pairs,
            before=verdict.before if verdict else None,
            after=verdict.after if verdict else None,
            tasks=verdict.tasks if verdict else 0,
            low=verdict.low if verdict else None,
            high=verdict.high if verdict else None,
            adapter=str(adapter.path),
            in_use=not objection,
            reason=objection and f"The adapter is not used, as {objection}.",
        )

    def _sampler(self) -> Sampler:
        chat = cast(TunableChat, self._models.chat)
        return Sampler(Scorer(self._view, self._models, chat), self._clock)

    def _keep(self, use: Use, excerpt: Excerpt, record: dict[str, Any]) -> None:
        sha256 = excerpt[0].passage.sha256
        add_record(
            self._folder, use, sha256, self._view.store.edits.numbers().get(sha256, 0), record
        )

    def _state(self) -> dict[str, Any]:
        return dict(read_value(path)) if (path := self._folder / _STATE).exists() else {}

    def _note(self, **changes: object) -> None:
        write_value(self._folder / _STATE, self._state() | changes)

    def _sampled(self) -> int:
        return len(records(self._folder, "learned") + records(self._folder, "tied"))

    def _allowance(self) -> int:
        """Of excerpts. Those of an interrupted run count, so that it is finished and not redone."""
        since = self._sampled() - int(self._state().get("excerpts", 0))
        return min(max(_MOST_LEARNED - since, 0), _MOST_LEARNED)

    def _latest(self) -> tuple[Adapter | None, int]:
        latest = self._state()
        named = (each for each in adapters_in(self._folder) if each.name == latest.get("adapter"))
        adapter = next(named, None)
        return adapter, latest["pairs"] if adapter else 0

    def _untrained(self) -> int:
        has_state = (self._folder / CHECKPOINT).exists()
        return len(stored_pairs(self._folder)) - has_state * self._latest()[1]

    def _rescoring(self) -> float:
        """The seconds to keep for scoring the adapter."""
        taken = sum(record.read()["seconds"] for record in records(self._folder, "aside"))
        return float(min(_RESCORING * taken, 2 * _SCORING_SHARE * self._clock.limit))
