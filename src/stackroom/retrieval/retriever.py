"""Search: gather the lists, rank them as one, and collapse repeats."""

import math
from dataclasses import dataclass, replace

from stackroom.core.passages import Passage
from stackroom.core.results import Kind, Mode, SearchResult
from stackroom.models.roles import Models
from stackroom.retrieval.blending import Blend, each_alone, page_of, table_of
from stackroom.retrieval.candidates import Candidates
from stackroom.retrieval.duplicates import collapse
from stackroom.retrieval.indexes import Indexes
from stackroom.retrieval.query import Query
from stackroom.retrieval.ranked import Ranked
from stackroom.retrieval.scope import Scope, find_scope
from stackroom.retrieval.view import View
from stackroom.text.terms import key_terms

_DEPTH = 100
_RERANKED_PAGES = 10
_SPARE = 10  # Hits past the limit that may turn out to repeat one within it.


@dataclass(frozen=True, slots=True, kw_only=True)
class Stages:
    mode: Mode = "hybrid"
    scope: bool = True
    rerank: bool = True


class Retriever:
    def __init__(self, view: View, models: Models) -> None:
        self.view = view
        self.notes: dict[str, None] = {}  # For the user, each once.
        self._models = models
        self._indexes = Indexes(view.store, models, self.notes)

    def result(
        self, query: Query, limit: int, stages: Stages, picture: bytes | None
    ) -> SearchResult:
        """A search as `Library.search` returns it."""
        return SearchResult(
            hits=tuple(map(self.view.hit, self.search(query, limit, stages, picture))),
            pending_vectors=self.view.store.pending_vectors(),
            warnings=(*self.view.warnings(), *self.notes),
        )

    def search(
        self, query: Query, limit: int, stages: Stages, picture: bytes | None = None
    ) -> list[Ranked]:
        """For a person: the best passage of each page comes ahead of its others."""
        self._indexes.require(stages.mode)
        kind, depth = self.view.filters.kind, max(_DEPTH, 2 * limit)
        candidates = Candidates(self.view, self._indexes, query, kind, depth)
        if stages.mode == "hybrid":
            scope = find_scope(query.text, self.view) if stages.scope else Scope()
            blend = Blend(candidates.every(scope, follow_figures=True), scope, page_of)
            if stages.rerank:
                blend.rerank(scope.rest or query.text, self._models.reranker, _RERANKED_PAGES)
        else:
            alone = {"lexical": candidates.lexical, "dense": candidates.dense}.get(stages.mode)
            blend = Blend([alone() if alone else candidates.image(picture)], Scope(), each_alone)
        hits = collapse(blend.hits()[: 2 * limit + _SPARE], query.text, limit)
        if len(hits) == limit or not query.exact or "?" not in query.text:
            return hits
        # In a question, quote marks as often set off a title or an example as ask for exact words.
        exact = {passage for hit in hits for passage in (hit.passage, *hit.similar)}
        loose = self.search(replace(query, exact=()), limit, stages)
        more = [hit for hit in loose if hit.passage not in exact][: limit - len(hits)]
        if more:
            counted = f"Passages with the quoted words exactly: {len(hits)}."
            self.notes[f"{counted} For the rest, they were taken loosely."] = None
        floor = hits[-1].score if hits else math.inf
        return hits + [replace(hit, score=min(hit.score, floor)) for hit in more]

    def passages(
        self,
        query: Query,
        limit: int,
        kind: Kind | None,
        within: frozenset[int] | None = None,
        named: Scope | None = None,
    ) -> list[Ranked]:
        """For the planner, which has no use for a passage that only repeats the question.

        It may know better than the query's spelling can show which documents are `named`.
        """
        view = self.view.within(within) if within else self.view
        scope = find_scope(query.text, view)
        scope = named.narrowed(scope) if named else scope
        candidates = Candidates(view, self._indexes, query, view.filters.kind or kind, _DEPTH // 2)
        asked = key_terms(query.text)
        rankings = [
            replace(each, passages=[hit for hit in each.passages if not _echoes(hit[0], asked)])
            for each in candidates.every(scope)
        ]
        # Among a few pages it is the clause that must be found, not the page.
        pages = {page_of(passage) for each in rankings for passage, _ in each.passages}
        blend = Blend(rankings, scope, page_of if len(pages) > 2 * limit else table_of)
        blend.rerank(named.rest if named else query.text, self._models.reranker, limit)
        return collapse(blend.hits()[: limit + _SPARE], query.text, limit)

    def pictures(self, description: str) -> dict[Passage, float]:
        """The figures that look most like it, best first. A score of 1 is a likely match."""
        query = Query(text=description, phrases=())
        return dict(Candidates(self.view, self._indexes, query, "figure", _SPARE).image().passages)

    def unranked(self, query: Query, depth: int) -> list[Passage]:
        """Fused, but neither reranked nor cleared of repeats."""
        candidates = Candidates(self.view, self._indexes, query, self.view.filters.kind, depth)
        return [hit.passage for hit in Blend(candidates.every(Scope()), Scope(), each_alone).hits()]


def _echoes(passage: Passage, asked: set[str]) -> bool:
    """A letterhead or a bare heading matches best of all, and has nothing to tell."""
    is_label = passage.kind == "text" and passage.text[-1:].isalpha()
    return is_label and key_terms(passage.text) <= asked
