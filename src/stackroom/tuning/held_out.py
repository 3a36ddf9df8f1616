"""The quantised model's first drafts on the documents kept aside, with an adapter and without."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from stackroom.core.statistics import paired_interval
from stackroom.models.adapters import Adapter
from stackroom.reader.evidence import spelt_out
from stackroom.tuning.excerpts import Excerpt, key, located, places
from stackroom.tuning.questions import Question
from stackroom.tuning.records import Record, records, write_value
from stackroom.tuning.sampling import Sampler
from stackroom.tuning.scoring import facts_in
from stackroom.tuning.tasks import Task, tasks_of

PLAIN = "plain"  # In the place of an adapter's name.
_LEAST_TASKS = 8  # Fewer give a bootstrap too little to draw from.
_SLACK = 0.02  # By which reading or writing may fall while the other gains.
_COPYING_SLACK = 0.05

Drafts = dict[str, dict[str, Any]]  # An excerpt's, by the kind of task.


def plain_record(excerpt: Excerpt, sampler: Sampler) -> dict[str, Any]:
    question, tasks = sampler.new_tasks(excerpt)
    started = sampler.clock.elapsed
    return {
        "quotes": list(map(key, excerpt)),
        "places": places(excerpt),
        "question": question and asdict(question),
        "drafts": {PLAIN: _drafts(tasks, sampler, None)},
        "seconds": sampler.clock.elapsed - started,
    }


def add_drafts(record: Record, adapter: Adapter, sampler: Sampler) -> None:
    kept, view = record.read(), sampler.scorer.view
    if adapter.name in kept["drafts"] or not kept["drafts"][PLAIN]:
        return
    if excerpt := located(record.sha256, kept["places"], view):
        question = kept["question"] and Question(**kept["question"])
        tasks = tasks_of(excerpt, question, view, sampler.scorer.chat)
        kept["drafts"][adapter.name] = _drafts(tasks, sampler, adapter)
        write_value(record.path, kept)


def _drafts(tasks: Sequence[Task], sampler: Sampler, adapter: Adapter | None) -> Drafts:
    drafts: Drafts = {}
    for task in tasks:
        attempt = sampler.attempt(task, adapter=adapter)
        facts = facts_in(attempt.sample.text.partition("Answer:")[0], task)
        drafts[task.kind] = asdict(attempt.mark) | {
            "request": task.call.messages[-1].text,
            "text": attempt.sample.text,
            "sentences": [[fact.text, list(map(spelt_out, fact.quotes))] for fact in facts],
        }
    return drafts


def paired_drafts(folder: Path, first: str, second: str) -> list[tuple[Drafts, Drafts]]:
    """Of each excerpt that was put to both."""
    kept = (record.read()["drafts"] for record in records(folder, "aside"))
    return [(d[first], d[second]) for d in kept if d.get(first) and d.get(second)]


def task_scores(drafts: Drafts) -> dict[str, float]:
    """A question and its withheld twin are one task, so a model that always declines gets 0."""
    scores = {kind: float(draft["score"]) for kind, draft in drafts.items()}
    if "withheld" in scores:
        scores["read"] *= (1 + scores.pop("withheld")) / 2
    return scores


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict:
    tasks: int
    before: float
    after: float
    low: float
    high: float
    objection: str | None  # To using the second.


def judge(paired: Sequence[tuple[Drafts, Drafts]]) -> Verdict | None:
    scores = [(task_scores(first), task_scores(second)) for first, second in paired]
    rows = [(kind, a[kind], b[kind]) for a, b in scores for kind in a if kind in b]
    if not rows:
        return None
    low, high = paired_interval([after - before for _, before, after in rows])
    before, after = fmean(row[1] for row in rows), fmean(row[2] for row in rows)
    gains = {row[0]: [b - a for kind, a, b in rows if kind == row[0]] for row in rows}
    copying = [
        b[kind]["copied"] - draft["copied"]
        for a, b in paired
        for kind, draft in a.items()
        if kind in b and None not in (draft["copied"], b[kind]["copied"])
    ]
    objections = {
        "it scores no higher": after <= before,
        f"fewer than {_LEAST_TASKS} tasks were scored": len(rows) < _LEAST_TASKS,
        "its gain could be chance": low <= 0,
        "it answers questions worse": fmean(gains.get("read", [0])) < -_SLACK,
        "it writes worse": fmean(gains.get("write", [0])) < -_SLACK,
        "it copies more": fmean(copying or [0]) > _COPYING_SLACK,
    }
    return Verdict(
        tasks=len(rows),
        before=round(before, 4),
        after=round(after, 4),
        low=round(low, 4),
        high=round(high, 4),
        objection=next((text for text, holds in objections.items() if holds), None),
    )
