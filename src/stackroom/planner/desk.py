"""The costly steps of one question: each is done once, and counted against the budget."""

import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from stackroom.core.passages import Passage
from stackroom.core.progress import OnProgress, Progress
from stackroom.core.quotes import Quote
from stackroom.core.results import Kind
from stackroom.core.terms import key_terms
from stackroom.models.roles import Models, Reading
from stackroom.planner.answers import is_usable
from stackroom.planner.bridges import Bridge, find_bridges, is_about, means_the_same
from stackroom.planner.chain import Action, Chain, Finding, covered, mentions
from stackroom.planner.mismatch import answers_another_question
from stackroom.planner.proposals import propose
from stackroom.planner.wording import in_full
from stackroom.retrieval.compression import compress, quotes_of, term_weights
from stackroom.retrieval.query import parse_query
from stackroom.retrieval.ranked import Ranked
from stackroom.retrieval.references import named_pages
from stackroom.retrieval.retriever import Retriever

T = TypeVar("T")

_HITS = 8
_WORDS_A_FINDING = 80  # Four findings then fit the smallest reader's window.
_WORDS_A_GIST = 50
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

    def first_hits(self, chain: Chain) -> list[Ranked]:
        """Those of the question itself, if it has been searched for."""
        return self.results.get((chain.placed(chain.question), None), [])

    def hits(self, chain: Chain, action: Action) -> list[tuple[Ranked, float]]:
        """The new passages that the action finds, with how well each fits it, best first."""
        view = self.view
        given = [Ranked(passage=action.passage, score=0.0, ranks={})] if action.passage else []
        hits = given or self.search(chain.placed(action.query), action.kind)
        hits = [hit for hit in hits if self._is_open(chain, hit.passage)]
        if name := action.bridge:
            hits = [hit for hit in hits if mentions(hit.passage.indexed, name, view)]
            hits = [hit for hit in hits if means_the_same(name, chain, hit.passage, view)]
        asked = term_weights(view, key_terms(action.query))
        texts = (in_full(hit.passage.indexed, hit.passage, chain.question, view) for hit in hits)
        fits = [(h, _fit(h, t, asked, action.bridge)) for h, t in zip(hits, texts, strict=True)]
        return sorted(fits, key=lambda fit: -fit[1])

    def skim(self, chain: Chain, action: Action) -> Reading:
        """The reader's answer from the chain and the gist of all the action's hits at once."""
        gists = self.gists(chain, action)
        question, known = (action.asking, ()) if action.asking else (chain.question, chain.texts)
        reading = self.read(question, [*known, *gists]) if gists else Reading(None, 0)
        usable = reading.answer and is_usable(question, reading.answer, gists)
        return reading if usable else replace(reading, answer=None)

    def gists(self, chain: Chain, action: Action) -> list[str]:
        hits = self.hits(chain, action)
        return [self._excerpt(chain, action, hit.passage, _WORDS_A_GIST)[1] for hit, _ in hits]

    def extend(self, chain: Chain, action: Action) -> Chain | None:
        """The chain with the passage that the action finds, if it finds a new one."""
        hits = self.hits(chain, action)
        if action.pick >= len(hits):
            return None
        hit, fit = hits[action.pick]
        quotes, text = self._excerpt(chain, action, hit.passage, _WORDS_A_FINDING)
        finding = Finding(
            action=action,
            hit=hit,
            behind=hits[0][1] - fit,
            relevance=hit.relevance or self.relevance(action.query, hit.passage.indexed),
            quotes=quotes,
            text=text,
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
        return ("read", chain.asking, *chain.latest_texts) in self._done

    def step_reading(self, chain: Chain) -> Reading:
        """Of the question as it now stands, from what has been found for that."""
        return self.read(chain.asking, chain.latest_texts)

    def reading(self, chain: Chain) -> Reading:
        step = self.step_reading(chain)
        usable = step.answer and is_usable(chain.asking, step.answer, chain.texts)
        return step if usable else self.read(chain.question, chain.texts)

    def answer(self, chain: Chain) -> str | None:
        """The reader's answer, if it is in the evidence and fits what was asked."""
        answer = self.reading(chain).answer if chain.findings else None
        if not answer or not is_usable(chain.question, answer, chain.texts):
            return None
        return None if answers_another_question(chain, answer, self.view) else answer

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

    def _is_open(self, chain: Chain, passage: Passage) -> bool:
        if passage.id in chain.key[1] or not passage.text:
            return False
        anywhere = not chain.place or passage.page is None
        return anywhere or passage.page in named_pages(chain.place, self.view, passage.content)

    def _excerpt(
        self, chain: Chain, action: Action, passage: Passage, words: int
    ) -> tuple[tuple[Quote, ...], str]:
        wanted = term_weights(self.view, key_terms(action.query)) | chain.missing
        quotes = tuple(compress(quotes_of(self.view, passage), wanted, words))
        body = " ".join(quote.body for quote in quotes)
        text = f"{passage.context}: {body}" if passage.context else body
        return quotes, in_full(text, passage, chain.question, self.view)


def _fit(hit: Ranked, text: str, asked: Mapping[str, float], bridge: str | None) -> float:
    """On about the scale of the reranker's logits.

    The reranker likes a passage on the right topic even where it lacks the very name or month
    that was asked about, so the query's words and the bridge count again here.
    """
    fit = 2 * hit.score + 0.6 * (hit.relevance or 0.0) + 10 * covered(asked, text)
    if bridge:
        fit += 5 * covered(dict.fromkeys(key_terms(bridge), 1.0), text)
        fit += 3 * is_about(hit.passage, bridge)
    return fit
