"""Whether two runs differ by more than chance: a paired bootstrap over their questions."""

import json
import math
from pathlib import Path

import numpy as np

from stackroom.core.errors import InputError
from stackroom.core.settings import PathLike
from stackroom.core.statistics import paired_interval
from stackroom.evaluation.results import Comparison, Difference, Evaluation, Scorecard


def compare(first: Evaluation | PathLike, second: Evaluation | PathLike) -> Comparison:
    """Compare two evaluations, or files of their JSON, on the questions that both scored."""
    (set_a, cards_a), (set_b, cards_b) = _cards(first), _cards(second)
    if set_a != set_b:
        raise InputError(f"The runs are of different sets, {set_a} and {set_b}.")
    others = {card.id: card.metrics for card in cards_b}
    pairs: dict[str, list[tuple[float, float]]] = {}
    for card in cards_a:
        for metric, value in card.metrics.items():
            if metric in others.get(card.id, {}):
                pairs.setdefault(metric, []).append((value, others[card.id][metric]))
    if not pairs:
        raise InputError("The runs have no scored question in common.")
    return Comparison(differences=tuple(_difference(*metric) for metric in pairs.items()))


def _difference(metric: str, pairs: list[tuple[float, float]]) -> Difference:
    first, second = np.array(pairs).T
    gains = second - first
    low, high = paired_interval(gains)
    return Difference(
        metric=metric,
        questions=len(pairs),
        first=round(float(first.mean()), 4),
        second=round(float(second.mean()), 4),
        difference=round(float(gains.mean()), 4),
        low=round(low, 4),
        high=round(high, 4),
    )


def _cards(run: Evaluation | PathLike) -> tuple[str, tuple[Scorecard, ...]]:
    if isinstance(run, Evaluation):
        return run.set, run.questions
    try:
        saved = json.loads(Path(run).expanduser().read_bytes())
        cards = tuple(Scorecard(**card) for card in saved["questions"])
        if not all(math.isfinite(value) for card in cards for value in card.metrics.values()):
            raise ValueError("a metric is not a finite number")
        return saved["set"], cards
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{run} is not a run saved by `stackroom eval --json`: {error}."
        ) from error
