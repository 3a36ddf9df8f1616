"""The chance that a checked answer is right: a logistic model of the checks' signals.

benchmarks/answers.py shows how often each band of it is right.
"""

import math
from collections.abc import Mapping

Signals = Mapping[str, float]

SURE = 0.6  # From here on an answer is `answered`.
DOUBTFUL = 0.4  # The most for one that something speaks against.
GUESS = 0.2  # Below it, there is no answer.

_BY_CHAT = {
    "bias": -3.0,
    "judged": 2.0,  # The model's own verdict on the cited quotes, asked apart.
    "commitment": 0.7,  # How readily it answered rather than declined.
    "confidence": 0.4,
    "copied": 2.2,  # The share of the answer's words that the quotes have.
    "coverage": 1.0,  # The same of the question's.
    "echo": -0.8,  # The answer is words of the question.
    "other_year": -1.2,  # Its sentence has a year, and only the title has the one asked about.
    "not_text": -0.3,
    "steps": -0.1,
    "english": -0.8,  # Offsets the three below, which only English has.
    "relevance": 0.4,  # By the reranker.
    "entailed": 0.4,  # By the verifier.
    "seconded": 0.5,  # The small reader gives the same answer, or another.
}
_BY_SMALL_READER = {
    "bias": -4.0,
    "judged": 1.5,
    "confidence": 1.5,
    "coverage": 3.5,
    "echo": -2.0,
    "relevance": 0.7,
}
_OF_FORMULA = {
    "bias": -1.8,
    "commitment": 0.7,
    "confidence": 3.0,
    "coverage": 1.5,
    "lacking": -1.0,  # Of the words for a figure that it needs, those that its quotes lack.
    "unnoted": -1.5,  # The formula has a figure that the model's own sentences do not.
    "misread": -1.5,  # Those sentences put a figure under another row or column.
    "unforeseen": -0.3,  # The question did not seem to need a formula.
}
_OF_QUERY = {
    "bias": -1.0,
    "weakest": 3.0,  # Its least likely token.
    "confidence": 1.0,
    "coverage": 1.5,
    "unasked": -0.4,  # It looks for words that the question does not have.
    "retried": -0.7,
}


def certainty(signals: Signals, *, by_chat: bool) -> float:
    return _logistic(signals, _BY_CHAT if by_chat else _BY_SMALL_READER)


def certainty_of_formula(signals: Signals) -> float:
    return _logistic(signals, _OF_FORMULA)


def certainty_of_query(signals: Signals) -> float:
    return _logistic(signals, _OF_QUERY)


def _logistic(signals: Signals, weights: Signals) -> float:
    total = weights["bias"] + sum(weights.get(name, 0) * value for name, value in signals.items())
    return 1 / (1 + math.exp(-total))


def log_odds(probability: float) -> float:
    """Scaled to run from about -1.5 to 1.5, like the other signals."""
    return math.log((probability + 0.002) / (1.002 - probability)) / 4
