"""Search: each index's list, fused, then reranked."""

from collections.abc import Mapping
from dataclasses import dataclass

from stackroom.core.passages import Passage
from stackroom.core.results import Mode
from stackroom.core.terms import holds_phrase
from stackroom.index.lexical import Scored
from stackroom.models.roles import Models
from stackroom.retrieval.fusion import fuse, ranks_of
from stackroom.retrieval.indexes import Indexes
from stackroom.retrieval.query import Query
from stackroom.retrieval.view import View

_DEPTH = 50
_RERANKED = 15
_DAMPING = 20


@dataclass(frozen=True, slots=True, kw_only=True)
class Ranked:
    passage: Passage
    score: float
    ranks: Mapping[str, int]
    relevance: float | None  # The reranker's logit, where it was asked.


class Retriever:
    def __init__(self, view: View, models: Models) -> None:
        self.view = view
        self._models = models
        self._indexes = Indexes(view.store, models)

    def search(self, query: Query, limit: int, mode: Mode = "hybrid") -> list[Ranked]:
        lists = self._lists(query, max(limit, _DEPTH), mode)
        found = self.view.store.passages.get({id for scored in lists.values() for id, _ in scored})
        passages = {
            id: passage
            for id, passage in found.items()
            if self.view.names(passage.content)
            and all(holds_phrase(passage.text, phrase) for phrase in query.exact)
        }
        ranks = {
            name: ranks_of(hit for hit in scored if hit[0] in passages)
            for name, scored in lists.items()
        }
        scores = fuse([(1.0, ranked) for ranked in ranks.values()], _DAMPING)

        def best_first() -> list[int]:
            return sorted(scores, key=lambda id: (-scores[id], passages[id].order))

        relevance: dict[int, float] = {}
        if mode == "hybrid":
            top = [id for id in best_first()[:_RERANKED] if passages[id].text]
            logits = self._models.reranker.score(query.text, [passages[id].indexed for id in top])
            relevance = dict(zip(top, logits, strict=True))
            ranks["rerank"] = ranks_of(sorted(relevance.items(), key=lambda hit: -hit[1]))
            scores = fuse([(1.0, ranked) for ranked in ranks.values()], _DAMPING)
        return [
            Ranked(
                passage=passages[id],
                score=scores[id],
                ranks={name: ranked[id] for name, ranked in ranks.items() if id in ranked},
                relevance=relevance.get(id),
            )
            for id in best_first()[:limit]
        ]

    def _lists(self, query: Query, depth: int, mode: Mode) -> dict[str, Scored]:
        kind, contents = self.view.filters.kind, self.view.contents
        lists = {}
        if mode in ("hybrid", "lexical"):
            lists["lexical"] = self._indexes.lexical(query, kind, contents, depth)
        if mode in ("hybrid", "dense"):
            lists["dense"] = self._indexes.dense(query.text, kind, contents, depth)
        if mode in ("hybrid", "image") and kind in (None, "figure"):
            lists["image"] = self._indexes.image(query.text, contents, depth)
        return lists
