"""The planner's state: what has been found so far, and what is still missing."""

from collections.abc import Mapping
from dataclasses import dataclass

from stackroom.core.quotes import Quote
from stackroom.core.terms import key_terms
from stackroom.retrieval.retriever import Ranked


@dataclass(frozen=True, slots=True, kw_only=True)
class Action:
    origin: str
    query: str
    pick: int = 0  # Which of the search's new passages to take.
    bridge: str | None = None  # The name that leads from an earlier finding to this one.


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    action: Action
    hit: Ranked
    quotes: tuple[Quote, ...]  # The sentences that bear on the question.


@dataclass(frozen=True, slots=True, kw_only=True)
class Chain:
    question: str
    weights: Mapping[str, float]  # Of the question's terms.
    findings: tuple[Finding, ...] = ()

    @property
    def ids(self) -> frozenset[int]:
        return frozenset(finding.hit.passage.id for finding in self.findings)

    @property
    def quotes(self) -> list[Quote]:
        return [quote for finding in self.findings for quote in finding.quotes]

    @property
    def missing(self) -> dict[str, float]:
        covered = key_terms(" ".join(quote.in_context for quote in self.quotes))
        return {term: weight for term, weight in self.weights.items() if term not in covered}

    @property
    def coverage(self) -> float:
        return 1 - sum(self.missing.values()) / (sum(self.weights.values()) or 1)
