"""What a chain is worth, and whether it is enough.

Each is a logistic model over the chain's signals. benchmarks/fit_planner.py estimates the
weights, which are kept in weights.json.
"""

import json
import math
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from stackroom.planner.chain import Chain
from stackroom.planner.desk import Desk
from stackroom.planner.signals import Signals, reading_signals, rereading_signals, unread_signals


def estimate(chain: Chain, desk: Desk) -> float:
    """The reward, as far as it can be told without the reader."""
    return predict("estimate", unread_signals(chain, desk))


def reward(chain: Chain, desk: Desk) -> float:
    """How nearly this is the evidence that the question needs, and no more; from 0 to 1."""
    return predict("reward", reading_signals(chain, desk))


def sufficiency(chain: Chain, desk: Desk) -> float:
    """The chance that the chain's answer is right and rests on all the evidence it needs."""
    return predict("sufficiency", rereading_signals(chain, desk)) if desk.answer(chain) else 0.0


def predict(model: str, signals: Signals) -> float:
    weights = _weights()[model]
    total = weights["bias"] + sum(weights.get(name, 0) * value for name, value in signals.items())
    return 1 / (1 + math.exp(-total))


@cache
def _weights() -> Mapping[str, Mapping[str, float]]:
    stored: dict[str, dict[str, float]] = json.loads(
        files(__package__).joinpath("weights.json").read_bytes()
    )
    return stored
