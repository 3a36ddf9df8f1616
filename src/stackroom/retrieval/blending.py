"""One order from many lists: fused place by place, then nudged by the reranker."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

from stackroom.core.passages import Passage
from stackroom.models.roles import Reranker
from stackroom.retrieval.candidates import Ranking
from stackroom.retrieval.fusion import fuse, ranks_of
from stackroom.retrieval.ranked import Ranked
from stackroom.retrieval.scope import Scope

Place = Callable[[Passage], Hashable]

_LOGIT_SCALE = 8
_MOST_SWAY = 0.5  # Either way: as much as first place in one of the two main lists is worth.
_SECOND_ON_ITS_PAGE = 0.5
_RERANKED_A_PLACE = 2
_PICTURES = 3


def each_alone(passage: Passage) -> Hashable:
    return passage.id


def table_of(passage: Passage) -> Hashable:
    """Every row matches by its caption, and one table must not fill the list."""
    is_row = passage.kind == "table" and passage.page
    return (passage.content, passage.page, passage.context) if is_row else passage.id


def page_of(passage: Passage) -> Hashable:
    """So a row that matches by its words and a paragraph that matches by its sense add up.

    Pictures with no words stand apart, or any text near one would lift it over a better match.
    """
    return (passage.content, passage.page, bool(passage.text)) if passage.page else passage.id


class Blend:
    def __init__(self, rankings: Sequence[Ranking], scope: Scope, place: Place) -> None:
        self._ranks = {ranking.name: ranks_of(ranking.passages) for ranking in rankings}
        self._own = fuse((ranking.weight, self._ranks[ranking.name]) for ranking in rankings)
        self._places = fuse(
            (ranking.weight, ranks_of((place(p), score) for p, score in ranking.passages))
            for ranking in rankings
        )
        self._members: dict[Hashable, list[Passage]] = defaultdict(list)
        for passage in sorted(self._own, key=lambda p: (-self._own[p], p.order)):
            self._members[place(passage)].append(passage)
        for key, passages in self._members.items():
            self._places[key] += scope.preference.get(passages[0].content, 0)
        self._relevance: dict[Passage, float] = {}
        self._sway: dict[Passage, float] = defaultdict(float)

    def rerank(self, query: str, reranker: Reranker, places: int) -> None:
        """Its say is bounded, since on tables and long questions it is often simply wrong."""
        best = sorted(self._members, key=lambda key: -self._places[key])[:places]
        pictures = list(self._ranks.get("image", ()))[:_PICTURES]
        judged = [p for key in best for p in self._members[key][:_RERANKED_A_PLACE]] + pictures
        asked = [passage for passage in dict.fromkeys(judged) if passage.text]
        logits = reranker.score(query, [passage.indexed for passage in asked]) if asked else []
        self._relevance = dict(zip(asked, logits, strict=True))
        self._ranks["rerank"] = ranks_of(sorted(self._relevance.items(), key=lambda hit: -hit[1]))
        # What was not worth asking about counts as rejected; a picture with no words as neither.
        self._sway = defaultdict(lambda: -_MOST_SWAY)
        for passage in judged:
            logit = self._relevance.get(passage, 0.0)
            self._sway[passage] = _MOST_SWAY * math.tanh(logit / _LOGIT_SCALE)

    def hits(self) -> list[Ranked]:
        hits = [hit for key in self._members for hit in self._hits_at(key)]
        return sorted(hits, key=lambda hit: (-round(hit.score, 6), hit.passage.order))

    def _hits_at(self, key: Hashable) -> Iterator[Ranked]:
        passages = self._members[key]
        whole = self._places[key] + max(self._sway[passage] for passage in passages)
        alone = {passage: self._own[passage] + self._sway[passage] for passage in passages}
        for position, passage in enumerate(sorted(passages, key=lambda p: -alone[p])):
            yield Ranked(
                passage=passage,
                score=min(whole, alone[passage]) - _SECOND_ON_ITS_PAGE if position else whole,
                ranks={
                    name: ranks[passage] for name, ranks in self._ranks.items() if passage in ranks
                },
                relevance=self._relevance.get(passage),
            )
