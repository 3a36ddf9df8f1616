"""What the readers and verifiers have in common, whichever model is behind them."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from stackroom.core.errors import InputError
from stackroom.models.roles import Reading

NO_ANSWER = "unanswerable"  # The word that the prompts offer as a way out.
ANSWER_TOKENS = 48
LEAST_VERDICT = 0.01  # If yes and no together are less likely, their ratio says nothing.
_LONGEST_WORD = 40  # Characters. Some scripts have no spaces to cut at.


def fit_evidence(evidence: Sequence[str], fits: Callable[[str], bool]) -> str:
    """As much of the evidence, from its start, as leaves the whole prompt within the window."""
    text = "\n".join(filter(None, map(str.strip, evidence)))
    if fits(text):
        return text
    length = bisect_left(range(len(text)), True, key=lambda end: not fits(text[:end])) - 1
    if length <= 0:
        raise InputError("The question or claim is too long for the reader model. Shorten it.")
    # Half of a number or a name would read as another one.
    space = max(text.rfind(gap, 0, length + 1) for gap in " \n")
    whole_words = text[:space] if space > max(0, length - _LONGEST_WORD) else text[:length]
    return whole_words if fits(whole_words) else text[:length]


def to_reading(text: str, log_probabilities: Sequence[float]) -> Reading:
    answer = text.strip()
    declined = answer.strip(" .!\"'*").casefold() in ("", NO_ANSWER)
    confidence = math.exp(fmean(log_probabilities)) if log_probabilities else 0.0
    return Reading(None if declined else answer, confidence)


def share_of_yes(logits: NDArray[np.float32], yes: Sequence[int], no: Sequence[int]) -> float:
    """P(yes) / (P(yes) + P(no)), each summed over its spellings' tokens."""
    for_yes, for_no = (np.logaddexp.reduce(logits[list(ids)].astype(float)) for ids in (yes, no))
    return math.exp(for_yes - np.logaddexp(for_yes, for_no))


def chance_of_any(logits: NDArray[np.float32], tokens: Sequence[int]) -> float:
    chances = np.exp(logits.astype(float) - logits.max())
    return float(chances[list(tokens)].sum() / chances.sum())
