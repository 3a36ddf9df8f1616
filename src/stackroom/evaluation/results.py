"""What an evaluation and a comparison report."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

Task = Literal["retrieval", "answer"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Scorecard:
    """One question's result. It has only the metrics that apply to it."""

    id: str
    kind: str
    half: str
    metrics: Mapping[str, float]
    status: str | None = None
    answer: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Evaluation:
    set: str
    task: Task
    options: Mapping[str, object]
    models: Mapping[str, str]
    metrics: Mapping[str, float]  # Means over the questions that each applies to.
    counts: Mapping[str, int]  # How many questions that is.
    by_half: Mapping[str, Mapping[str, float]]
    by_kind: Mapping[str, Mapping[str, float]]
    resumed: int  # Questions taken from a checkpoint.
    warnings: tuple[str, ...]
    questions: tuple[Scorecard, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Difference:
    metric: str
    questions: int
    first: float
    second: float
    difference: float  # Second minus first.
    low: float  # The 95% interval of the difference.
    high: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Comparison:
    differences: tuple[Difference, ...]


def means(cards: Iterable[Scorecard]) -> dict[str, float]:
    values = defaultdict(list)
    for card in cards:
        for metric, value in card.metrics.items():
            values[metric].append(value)
    return {metric: round(fmean(each), 4) for metric, each in values.items()}


def means_by(
    cards: Iterable[Scorecard], group: Callable[[Scorecard], str]
) -> dict[str, dict[str, float]]:
    groups = defaultdict(list)
    for card in cards:
        groups[group(card)].append(card)
    return {name: means(members) for name, members in sorted(groups.items())}
