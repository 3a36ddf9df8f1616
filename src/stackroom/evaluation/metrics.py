"""One function a formula."""

import math
import re
import string
from collections import Counter
from collections.abc import Collection, Hashable, Sequence


def recall(ranking: Sequence[Hashable], relevant: Collection[Hashable], k: int) -> float:
    return sum(item in relevant for item in ranking[:k]) / len(relevant)


def ndcg(ranking: Sequence[Hashable], relevant: Collection[Hashable], k: int) -> float:
    """With binary gains (Järvelin and Kekäläinen, 2002)."""
    discounts = [1 / math.log2(rank + 1) for rank in range(1, k + 1)]
    gained = sum(d for item, d in zip(ranking, discounts, strict=False) if item in relevant)
    return gained / sum(discounts[: len(relevant)])


def exact_match(answer: str, accepted: str) -> float:
    return float(_tokens(answer) == _tokens(accepted))


def f1(answer: str, accepted: str) -> float:
    given, wanted = Counter(_tokens(answer)), Counter(_tokens(accepted))
    shared = (given & wanted).total()
    return 2 * shared / (given.total() + wanted.total()) if shared else 0.0


def _tokens(text: str) -> list[str]:
    """Normalised as for SQuAD (Rajpurkar et al., 2016)."""
    bare = text.lower().translate(str.maketrans("", "", string.punctuation))
    return re.sub(r"\b(?:a|an|the)\b", " ", bare).split()
