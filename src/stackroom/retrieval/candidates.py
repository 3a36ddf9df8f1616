"""Gathering the ranked lists that a search fuses, each with its weight."""

from collections.abc import Iterator
from dataclasses import dataclass

from stackroom.core.passages import Passage
from stackroom.core.results import Kind
from stackroom.core.terms import holds_phrase, terms
from stackroom.index.lexical import Scored
from stackroom.retrieval.cues import is_quantitative, is_visual
from stackroom.retrieval.fusion import fuse, ranks_of
from stackroom.retrieval.indexes import Indexes
from stackroom.retrieval.query import Query, parse_query
from stackroom.retrieval.references import referenced
from stackroom.retrieval.scope import Scope
from stackroom.retrieval.view import View

DAMPING = 10
_STRONG_SCOPE = 0.6  # Of the highest preference: the documents that are searched on their own.
_PAGED_DOCUMENTS = 3
_SHORTEST_PHRASE = 3
W = dict(
    lexical=1.0,
    dense=1.0,
    scoped=2.0,
    table=0.3,
    table_q=0.6,
    figure=0.1,
    figure_v=0.6,
    image=0.1,
    image_v=1.5,
    phrase=2.0,
    reference=3.0,
)


@dataclass(frozen=True, slots=True)
class Ranking:
    name: str
    weight: float
    passages: list[tuple[Passage, float]]  # With scores, best first.


class Candidates:
    def __init__(
        self, view: View, indexes: Indexes, query: Query, kind: Kind | None, depth: int
    ) -> None:
        self._view = view
        self._indexes = indexes
        self._query = query
        self._kind = kind
        self._depth = depth
        self._passages: dict[int, Passage] = {}

    def lexical(self) -> Ranking:
        found = self._indexes.lexical(self._query, self._kind, self._view.contents, self._depth)
        return self.ranking("lexical", W["lexical"], found)

    def dense(self) -> Ranking:
        found = self._indexes.dense(self._query.text, self._kind, self._view.contents, self._depth)
        return self.ranking("dense", W["dense"], found)

    def image(self, picture: bytes | None = None) -> Ranking:
        wanted = picture or self._query.text
        figures = self._kind in (None, "figure")
        found = self._indexes.image(wanted, self._view.contents, self._depth) if figures else []
        visual = picture or self._kind or is_visual(self._query.text)
        return self.ranking("image", W["image_v"] if visual else W["image"], found)

    def every(self, scope: Scope) -> list[Ranking]:
        rankings = [
            self.lexical(),
            self.dense(),
            self.image(),
            self._phrase(),
            *self._narrow(scope),
        ]
        rankings.append(self._references(scope, rankings))
        return [ranking for ranking in rankings if ranking.passages]

    def ranking(self, name: str, weight: float, scored: Scored) -> Ranking:
        self._passages |= self._view.store.passages.get(
            {id for id, _ in scored} - self._passages.keys()
        )
        found = [(self._passages[id], score) for id, score in scored if id in self._passages]
        found.sort(key=lambda hit: (-round(hit[1], 4), hit[0].order))
        return Ranking(name, weight, [hit for hit in found if self._is_eligible(hit[0])])

    def _is_eligible(self, passage: Passage) -> bool:
        # An attachment is stored before its mail, and has no name until that is.
        return bool(self._view.names(passage.content)) and all(
            holds_phrase(passage.text, phrase) or holds_phrase(passage.title, phrase)
            for phrase in self._query.exact
        )

    def _phrase(self) -> Ranking:
        """Words typed as they stand in a document find it, with or without quote marks."""
        text = self._query.text
        if len(terms(text)) < _SHORTEST_PHRASE:
            return Ranking("phrase", 0, [])
        whole = Query(text=text, phrases=(), exact=(text,))
        found = self._indexes.lexical(whole, self._kind, self._view.contents, self._depth)
        passages = self.ranking("phrase", 0, found).passages
        return Ranking(
            "phrase", W["phrase"], [hit for hit in passages if holds_phrase(hit[0].text, text)]
        )

    def _narrow(self, scope: Scope) -> Iterator[Ranking]:
        """Lists of the favoured documents alone, and of table rows and figures alone."""
        query, contents, text = self._query, self._view.contents, self._query.text
        if scope.preference:
            strength = max(scope.preference.values())
            query = parse_query(scope.rest)
            contents = frozenset(
                c for c, p in scope.preference.items() if p >= _STRONG_SCOPE * strength
            )
            yield self._both("scope", W["scoped"] * strength, query, self._kind, contents)
        if self._kind is None and self._view.store.passages.exist("table"):
            weight = W["table_q"] if is_quantitative(text) else W["table"]
            yield self._both("table", weight, query, "table", contents)
        if self._kind is None and self._view.store.passages.exist("figure"):
            weight = W["figure_v"] if is_visual(text) else W["figure"]
            yield self._both("figure", weight, query, "figure", contents)

    def _both(
        self,
        name: str,
        weight: float,
        query: Query,
        kind: Kind | None,
        contents: frozenset[int] | None,
    ) -> Ranking:
        lists = (
            self._indexes.lexical(query, kind, contents, self._depth),
            self._indexes.dense(query.text, kind, contents, self._depth),
        )
        fused = fuse([(1.0, ranks_of(scored)) for scored in lists], DAMPING)
        return self.ranking(name, weight, list(fused.items()))

    def _references(self, scope: Scope, others: list[Ranking]) -> Ranking:
        fused = fuse([(r.weight, ranks_of(r.passages)) for r in others], DAMPING)
        leading = sorted(fused, key=lambda passage: (-fused[passage], passage.order))
        documents = sorted(
            dict.fromkeys(p.content for p in leading), key=lambda c: -scope.preference.get(c, 0)
        )
        named = referenced(self._query.text, self._view, documents[:_PAGED_DOCUMENTS])
        found = [
            (passage.id, scope.preference.get(passage.content, 0) + fused.get(passage, 0))
            for passage in named
            if self._kind in (None, passage.kind)
        ]
        return self.ranking("reference", W["reference"], list(dict(found).items()))
