"""Whether a difference is more than chance."""

from collections.abc import Sequence

import numpy as np

_RESAMPLES = 10_000


def paired_interval(gains: Sequence[float]) -> tuple[float, float]:
    """The 95% bootstrap interval of their mean (Efron, 1979)."""
    random, values = np.random.default_rng(0), np.array(gains)
    resampled = [random.choice(values, len(values)).mean() for _ in range(_RESAMPLES)]
    low, high = np.quantile(resampled, [0.025, 0.975])
    return float(low), float(high)
