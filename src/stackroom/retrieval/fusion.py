"""Weighted reciprocal-rank fusion (Cormack, Clarke and Büttcher, 2009)."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

K = TypeVar("K", bound=Hashable)

_DAMPING = 10  # The usual 60 lets two middling ranks beat a first place.
# More that tie, as a long table's rows do on its headers, count at the middle of their places.
_CROWD = 25


def ranks_of(scored: Iterable[tuple[K, float]]) -> dict[K, int]:
    """Ranks from 1 for items given best first. Equal scores share one; a repeat is passed over."""
    ranks: dict[K, int] = {}
    previous, rank = None, 0
    for item, score in scored:
        if item not in ranks:
            score = round(score, 4)  # Sums differ in their last bits with the order of addition.
            rank = rank if score == previous else len(ranks) + 1
            ranks[item], previous = rank, score
    return ranks


def fuse(lists: Iterable[tuple[float, Mapping[K, int]]]) -> dict[K, float]:
    """Scaled so that first place in two lists of weight 1 is worth 1."""
    fused: dict[K, float] = defaultdict(float)
    for weight, ranks in lists:
        tied = Counter(ranks.values())
        for item, rank in ranks.items():
            place = rank + (tied[rank] - 1) / 2 * (tied[rank] > _CROWD)
            fused[item] += weight * (_DAMPING + 1) / 2 / (_DAMPING + place)
    return dict(fused)
