"""A passage with its standing in a search."""

from collections.abc import Mapping
from dataclasses import dataclass

from stackroom.core.passages import Passage


@dataclass(frozen=True, slots=True, kw_only=True)
class Ranked:
    passage: Passage
    score: float
    ranks: Mapping[str, int]
    relevance: float | None = None  # The reranker's logit, where it was asked.
    similar: tuple[Passage, ...] = ()  # Passages of other documents that say the same.
