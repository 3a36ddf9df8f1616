"""The costly steps of one question: each is done once, and counted against the budget."""

import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from stackroom.core.progress import OnProgress, Progress
from stackroom.core.results import Kind
from stackroom.core.terms import key_terms
from stackroom.models.roles import Models, Reading
from stackroom.planner.answers import is_usable
from stackroom.planner.bridges import Bridge, find_bridges, is_about
from stackroom.planner.chain import Action, Chain, Finding, covered
from stackroom.planner.proposals import propose
from stackroom.retrieval.compression import compress, quotes_of, term_weights
from stackroom.retrieval.query import parse_query
from stackroom.retrieval.ranked import Ranked
from stackroom.retrieval.retriever import Retriever

T = TypeVar("T")

_HITS = 8
_WORDS_A_FINDING = 80  # Four findings then fit the smallest reader's window.
_NAMED = 0.5  # Of a bridge's name: a passage may have "Fenn" for "Oda Fenn".
_PROPOSAL_COST = 3  # A search or a reading is 1; these are roughly their shares of time.


class Desk:
    def __init__(
        self,
        retriever: Retriever,
        models: Models,
        *,
        budget: int,
        deadline: float | None,
        on_progress: OnProgress,
        neighbours: Callable[[Sequence[str]], Sequence[str]] = lambda names: (),
    ) -> None:
        self.view = retriever.view
        self.models = models
        self.neighbours = neighbours  # Names that earlier research tied to these, best first.
        self.results: dict[tuple[str, Kind | None], list[Ranked]] = {}
        self.budget = budget
        self.work = 0
        self.proposals = 0
        self._retriever = retriever
        self._deadline = deadline
        self._on_progress = on_progress
        self._done: dict[Hashable, Any] = {}

    @property
    def out_of_time(self) -> bool:
        return self._deadline is not None and time.monotonic() >= self._deadline

    def search(self, query: str, kind: Kind | None = None) -> list[Ranked]:
        if (query, kind) not in self.results:
            self._on_progress(Progress(f"Searching{f' {kind}s' if kind else ''}: {query}"))
            self.work += 1
            parsed = parse_query(query)
            self.results[query, kind] = self._retriever.passages(parsed, _HITS, kind)
        return self.results[query, kind]

    def extend(self, chain: Chain, action: Action) -> Chain | None:
        """The chain with the passage that the action finds, if it finds a new one."""
        given = [Ranked(passage=action.passage, score=0.0, ranks={})] if action.passage else []
        hits = given or self.search(action.query, action.kind)
        hits = [hit for hit in hits if hit.passage.id not in chain.key[1] and hit.passage.text]
        if action.bridge:
            name = term_weights(self.view, key_terms(action.bridge))
            hits = [hit for hit in hits if covered(name, hit.passage.indexed) >= _NAMED]
        if action.pick >= len(hits):
            return None
        asked = term_weights(self.view, key_terms(action.query))
        fits = {hit.passage: _fit(hit, asked, action.bridge) for hit in hits}
        hit = sorted(hits, key=lambda hit: -fits[hit.passage])[action.pick]
        wanted = asked | chain.missing
        finding = Finding(
            action=action,
            hit=hit,
            behind=max(fits.values()) - fits[hit.passage],
            relevance=hit.relevance or self.relevance(action.query, hit.passage.indexed),
            quotes=tuple(compress(quotes_of(self.view, hit.passage), wanted, _WORDS_A_FINDING)),
        )
        longer = replace(chain, findings=(*chain.findings, finding))
        if action.also:
            rest = replace(action, query=action.also[0], also=action.also[1:])
            return self.extend(longer, rest)
        return longer

    def read(self, question: str, evidence: Sequence[str]) -> Reading:
        key = ("read", question, *evidence)
        return self.once(key, 1, lambda: self.models.reader.read(question, evidence))

    def support(self, claim: str, evidence: Sequence[str]) -> float:
        key = ("support", claim, *evidence)
        return self.once(key, 1, lambda: self.models.reader.support(claim, evidence))

    def has_read(self, chain: Chain) -> bool:
        return ("read", chain.question, *chain.texts) in self._done

    def answer(self, chain: Chain) -> str | None:
        """The reader's answer, if it is in the evidence and of the sort that was asked for."""
        answer = self.read(chain.question, chain.texts).answer if chain.findings else None
        return answer if answer and is_usable(chain.question, answer, chain.texts) else None

    def relevance(self, query: str, text: str) -> float:
        key = ("relevance", query, text)
        return self.once(key, 0, lambda: self.models.reranker.score(query, [text])[0])

    def bridges(self, chain: Chain) -> list[Bridge]:
        return self.once(("bridges", chain.key), 0, lambda: find_bridges(chain, self.view))

    def propose(self, chain: Chain) -> str | None:
        def ask() -> str | None:
            self.proposals += 1
            known = [chain.most_telling(finding.quotes).body for finding in chain.findings]
            return propose(self.models.chat, chain.question, known)

        # A sub-question is of no use without the budget to look it up and read the result.
        if self.work + _PROPOSAL_COST + 2 > self.budget:
            return None
        return self.once(("propose", chain.key), _PROPOSAL_COST, ask)

    def once(self, key: Hashable, cost: int, step: Callable[[], T]) -> T:
        if key not in self._done:
            self.work += cost
            self._done[key] = step()
        result: T = self._done[key]
        return result


def _fit(hit: Ranked, asked: Mapping[str, float], bridge: str | None) -> float:
    """On about the scale of the reranker's logits.

    The reranker likes a passage on the right topic even where it lacks the very name or month
    that was asked about, so the query's words and the bridge count again here.
    """
    text = hit.passage.indexed
    fit = 2 * hit.score + 0.6 * (hit.relevance or 0.0) + 10 * covered(asked, text)
    if bridge:
        fit += 5 * covered(dict.fromkeys(key_terms(bridge), 1.0), text)
        fit += 3 * is_about(hit.passage, bridge)
    return fit
