"""Search: the lists fused page by page, then blended with the reranker's opinion."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace

from stackroom.core.passages import Passage
from stackroom.core.results import Kind, Mode
from stackroom.models.roles import Models
from stackroom.retrieval.candidates import DAMPING, Candidates, Ranking
from stackroom.retrieval.duplicates import collapse
from stackroom.retrieval.fusion import fuse, ranks_of
from stackroom.retrieval.indexes import Indexes
from stackroom.retrieval.query import Query
from stackroom.retrieval.ranked import Ranked
from stackroom.retrieval.scope import Scope, find_scope
from stackroom.retrieval.view import View

Place = Callable[[Passage], Hashable]

_DEPTH = 100
_SPARE = 10  # Hits past the limit that may turn out to repeat one within it.
P = dict(pages=15, each=2, rerank=1.0, prefer=0.5, again=0.5, rest=True)
_PICTURES = 3


@dataclass(frozen=True, slots=True, kw_only=True)
class Stages:
    mode: Mode = "hybrid"
    scope: bool = True
    rerank: bool = True


class Retriever:
    def __init__(self, view: View, models: Models) -> None:
        self.view = view
        self._models = models
        self._indexes = Indexes(view.store, models)

    def search(
        self, query: Query, limit: int, stages: Stages, picture: bytes | None = None
    ) -> list[Ranked]:
        """For a person: one hit from each page comes before a second from any."""
        candidates = Candidates(
            self.view, self._indexes, query, self.view.filters.kind, max(_DEPTH, 2 * limit)
        )
        self._indexes.require(stages.mode)
        if stages.mode == "hybrid":
            scope = find_scope(query.text, self.view) if stages.scope else Scope()
            reranked = P["pages"] if stages.rerank else 0
            hits = self._rank(query, candidates.every(scope), scope, _page, reranked)
        else:
            alone = {"lexical": candidates.lexical, "dense": candidates.dense}.get(stages.mode)
            ranking = alone() if alone else candidates.image(picture)
            hits = self._rank(query, [ranking], Scope(), _itself, 0)
        return collapse(hits[: 2 * limit + _SPARE], query.text, limit)

    def passages(self, query: Query, limit: int, kind: Kind | None) -> list[Ranked]:
        """For the planner, to which two passages of one page are two findings."""
        scope = find_scope(query.text, self.view)
        rankings = Candidates(self.view, self._indexes, query, kind, _DEPTH // 2).every(scope)
        hits = self._rank(query, rankings, replace(scope, rest=query.text), _itself, limit)
        return collapse(hits[: limit + _SPARE], query.text, limit)

    def _rank(
        self, query: Query, rankings: Sequence[Ranking], scope: Scope, place: Place, reranked: int
    ) -> list[Ranked]:
        ranks = {ranking.name: ranks_of(ranking.passages) for ranking in rankings}
        own = _fused(rankings, _itself)
        places = _fused(rankings, place)
        members: dict[Hashable, list[Passage]] = defaultdict(list)
        for passage in sorted(
            (p for r in ranks.values() for p in r), key=lambda p: (-own[p.id], p.order)
        ):
            if passage not in members[place(passage)]:
                members[place(passage)].append(passage)
        for key, (first, *_) in members.items():
            places[key] += P["prefer"] * scope.preference.get(first.content, 0)
        order = sorted(members, key=lambda key: -places[key])
        pictures = [place(passage) for passage in ranks.get("image", {})][:_PICTURES]
        judged = dict.fromkeys([*order[:reranked], *pictures] if reranked else order)
        asked = [p for key in judged for p in members[key][: P["each"]] if p.text and reranked]
        wording = scope.rest if scope.rest and P["rest"] else query.text
        logits = (
            self._models.reranker.score(wording, [passage.indexed for passage in asked])
            if asked
            else []
        )
        relevance = dict(zip(asked, logits, strict=True))
        ranks["rerank"] = ranks_of(sorted(relevance.items(), key=lambda hit: -hit[1]))

        def opinion(passage: Passage) -> float:
            # A picture with no words is beyond the reranker: neither for it nor against.
            unheard = -1.2 if reranked and (passage.text or place(passage) not in judged) else 0
            return P["rerank"] * (relevance[passage] / 10 if passage in relevance else unheard)

        hits = []
        for key, passages in members.items():
            passages.sort(key=lambda passage: -(own[passage.id] + opinion(passage)))
            page = places[key] + max(map(opinion, passages))
            for position, passage in enumerate(passages):
                behind = min(page, own[passage.id] + opinion(passage)) - P["again"]
                hits.append(
                    Ranked(
                        passage=passage,
                        score=behind if position else page,
                        ranks={
                            name: listed[passage]
                            for name, listed in ranks.items()
                            if passage in listed
                        },
                        relevance=relevance.get(passage),
                    )
                )
        return sorted(hits, key=lambda hit: (-round(hit.score, 6), hit.passage.order))


def _itself(passage: Passage) -> Hashable:
    return passage.id


def _page(passage: Passage) -> Hashable:
    return (passage.content, passage.page) if passage.page else passage.id


def _fused(rankings: Sequence[Ranking], place: Place) -> dict[Hashable, float]:
    """Scaled so that first place in both the lexical and the dense list is worth 1."""
    lists = [
        (
            ranking.weight * (DAMPING + 1) / 2,
            ranks_of((place(p), score) for p, score in ranking.passages),
        )
        for ranking in rankings
    ]
    return fuse(lists, DAMPING)
