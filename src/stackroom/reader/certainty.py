"""The chance that a checked answer is right: a logistic model of the checks' signals.

benchmarks/fit_certainty.py estimates the weights, which are kept in weights.json.
"""

import json
import math
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

Signals = Mapping[str, float]

SURE = 0.6  # From here on an answer is `answered`.
DOUBTFUL = 0.4  # The most for one that something speaks against.
GUESS = 0.2  # Below it, only the quotes are shown.


def certainty(signals: Signals, *, by_chat: bool) -> float:
    weights = _weights()["chat" if by_chat else "small"]
    total = weights["bias"] + sum(weights.get(name, 0) * value for name, value in signals.items())
    return 1 / (1 + math.exp(-total))


def log_odds(probability: float) -> float:
    """Scaled to run from about -1.5 to 1.5, like the other signals."""
    return math.log((probability + 0.002) / (1.002 - probability)) / 4


@cache
def _weights() -> Mapping[str, Signals]:
    stored: dict[str, Signals] = json.loads(
        files(__package__).joinpath("weights.json").read_bytes()
    )
    return stored
