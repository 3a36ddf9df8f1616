"""Asking the chat model to do a task, and pairing its best reply with its worst."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from stackroom.checks.prompt_injection import is_planted
from stackroom.models.adapters import Adapter
from stackroom.models.cache import digest
from stackroom.models.runtimes.gguf.tunable_chat import Sample
from stackroom.tuning.clock import Clock
from stackroom.tuning.excerpts import Excerpt
from stackroom.tuning.questions import Question, question_on
from stackroom.tuning.scoring import Grade, Scorer
from stackroom.tuning.tasks import Task, tasks_of

_TEMPERATURE = 0.8
_LEAST_REPLIES, _MOST_REPLIES = 3, 6
_CLEAR = 0.5  # Once two scores are so far apart, more replies would teach little more.
_TIE = 0.15
_WORTH_TEACHING = 0.4  # The better reply is learned word for word, even if it is only less bad.


@dataclass(frozen=True, slots=True)
class Attempt:
    sample: Sample
    mark: Grade


@dataclass(frozen=True, slots=True)
class Sampler:
    scorer: Scorer
    clock: Clock

    def new_tasks(self, excerpt: Excerpt) -> tuple[Question | None, list[Task]]:
        """None of an excerpt with a planted order, which the adapter must not learn to repeat."""
        view, models = self.scorer.view, self.scorer.models
        self.clock.check()
        if any(is_planted(quote, view, None, models.verifier) for quote in excerpt):
            return None, []
        question = question_on(excerpt, view, models)
        return question, tasks_of(excerpt, question, view, self.scorer.chat)

    def attempt(self, task: Task, number: int = 0, adapter: Adapter | None = None) -> Attempt:
        """Number 0 is the greedy reply, which the product would get."""
        self.clock.check()
        call = task.call
        sample = self.scorer.chat.sample(
            call.messages,
            max_tokens=call.max_tokens,
            grammar=call.grammar,
            temperature=_TEMPERATURE * bool(number),
            seed=int(digest(call.messages[-1].text, number)[:8], 16),
            adapter=adapter,
        )
        return Attempt(sample, self.scorer.mark(task, sample.text, finished=sample.finished))

    def pairs(self, tasks: Sequence[Task]) -> list[dict[str, Any]]:
        """A refusal is taught only beside an answer, or the model would learn always to decline."""
        pairs: list[dict[str, Any]] = []
        for task in tasks:
            if (task.kind != "withheld" or pairs) and (pair := self._pair(task)):
                pairs.append(pair)
        return pairs

    def _pair(self, task: Task) -> dict[str, Any] | None:
        attempts = []
        for number in range(_MOST_REPLIES):
            attempts.append(self.attempt(task, number))
            # Of equals the first, so that the greedy reply is the one to be corrected.
            best, worst = (pick(attempts, key=lambda each: each.mark.score) for pick in (max, min))
            lead = best.mark.score - worst.mark.score
            if len(attempts) >= _LEAST_REPLIES and lead >= _CLEAR:
                break
        if lead < _TIE or best.mark.score < _WORTH_TEACHING:
            return None
        return {
            "kind": task.kind,
            "request": task.call.messages[-1].text,
            "chosen": best.sample.text,
            "rejected": worst.sample.text,
            "scores": [best.mark.score, worst.mark.score],
            # As llama.cpp read and wrote them, so that training sees the very same.
            "opening_ids": best.sample.opening,
            "request_ids": best.sample.request,
            "chosen_ids": best.sample.reply,
            "rejected_ids": worst.sample.reply,
        }
