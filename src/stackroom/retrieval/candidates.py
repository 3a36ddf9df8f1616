"""Gathering the ranked lists that a search fuses, each with its weight."""

from collections.abc import Iterator
from dataclasses import dataclass

from stackroom.core.passages import Passage
from stackroom.core.results import Kind
from stackroom.index.lexical.backend import Scored
from stackroom.retrieval.cues import is_quantitative
from stackroom.retrieval.fusion import fuse, ranks_of
from stackroom.retrieval.indexes import Indexes
from stackroom.retrieval.query import Query, parse_query, word_pairs
from stackroom.retrieval.references import referenced
from stackroom.retrieval.same_figures import rows_with_the_figures_of
from stackroom.retrieval.scope import Scope
from stackroom.retrieval.view import View
from stackroom.text.terms import holds_phrase, terms

_WEIGHTS = {
    "lexical": 1.0,
    "dense": 1.0,
    "pairs": 0.3,
    "phrase": 4.0,
    "scope": 3.0,
    "reference": 3.0,
    "same_figures": 2.0,
    "table": 0.1,
    "figure": 0.1,
    "image": 0.1,
}
_FOR_A_QUANTITY = 0.3  # The weight of rows.
CLEAR_MATCH = 1.3  # Of a picture to a text, where 1 is a likely one.
_FOR_A_MATCH = 0.5
_FOR_THE_BEST_MATCH = 1.0
_SEARCHED_ALONE = 0.6  # Of the highest preference: the documents that get lists of their own.
_LIKELY_DOCUMENTS = 3
_SHORTEST_PHRASE = 3
_FOLLOWED, _FOLLOWED_AMONG = 10, 60  # The best rows, among so many hits.

Contents = frozenset[int] | None
Fused = dict[Passage, float]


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
        self._weights = _WEIGHTS | (
            {"table": _FOR_A_QUANTITY} if is_quantitative(query.text) else {}
        )

    def lexical(self) -> Ranking:
        return self._ranking("lexical", self._by_words(self._query, self._view.contents))

    def dense(self) -> Ranking:
        found = self._indexes.dense(self._query.text, self._kind, self._view.contents, self._depth)
        return self._ranking("dense", found)

    def image(self, picture: bytes | None = None) -> Ranking:
        wanted = picture or self._query.text
        figures = self._kind in (None, "figure")
        found = self._indexes.image(wanted, self._view.contents, self._depth) if figures else []
        return self._ranking("image", found)

    def every(self, scope: Scope, *, follow_figures: bool = False) -> list[Ranking]:
        rankings = [self.lexical(), self.dense(), *self._matching(), *self._narrower(scope)]
        fused = fuse((each.weight, ranks_of(each.passages)) for each in rankings)
        standing = {p: score + scope.preference.get(p.content, 0) for p, score in fused.items()}
        leading = sorted(standing, key=lambda passage: (-standing[passage], passage.order))
        rankings += [*self._phrase(), self._references(scope, leading, fused)]
        rankings += [self._same_figures(leading, fused)] if follow_figures else []
        return [ranking for ranking in rankings if ranking.passages]

    def _matching(self) -> list[Ranking]:
        """Some picture is always the nearest, so the list counts as far as its best is a match.

        Only that one can pass the best text: most slides match a question on their subject.
        """
        found = self.image()
        best = found.passages[0][1] if found.passages else 0
        if best < 1:
            return [found]
        strength = min(1, (best - 1) / (CLEAR_MATCH - 1))
        matches = [hit for hit in found.passages if hit[1] >= 1]
        return [
            Ranking(found.name, found.weight + _FOR_A_MATCH * strength, matches),
            Ranking("best_image", _FOR_THE_BEST_MATCH * strength, matches[:1]),
        ]

    def _narrower(self, scope: Scope) -> Iterator[Ranking]:
        """Within the favoured documents, if any: all passages, word pairs, rows, and figures."""
        query, contents = self._query, self._view.contents
        if scope.preference:
            strength = max(scope.preference.values())
            query = parse_query(scope.rest)
            contents = frozenset(
                content
                for content, preference in scope.preference.items()
                if preference >= _SEARCHED_ALONE * strength
            )
            yield self._ranking("scope", self._by_both(query, self._kind, contents), strength)
        if pairs := word_pairs(query.text):
            paired = Query(text=query.text, phrases=pairs)
            yield self._ranking("pairs", self._by_words(paired, contents))
        kinds: tuple[Kind, ...] = () if self._kind else ("table", "figure")
        for kind in filter(self._view.store.passages.exist, kinds):
            yield self._ranking(kind, self._by_both(query, kind, contents))

    def _phrase(self) -> Iterator[Ranking]:
        """Words typed as they stand in a document find it, with or without quote marks."""
        text = self._query.text
        if len(terms(text)) >= _SHORTEST_PHRASE:
            whole = Query(text=text, phrases=(), exact=(text,))
            found = self._ranking("phrase", self._by_words(whole, self._view.contents))
            holding = [hit for hit in found.passages if holds_phrase(hit[0].text, text)]
            yield Ranking(found.name, found.weight, holding)

    def _references(self, scope: Scope, leading: list[Passage], fused: Fused) -> Ranking:
        def standing(passage: Passage) -> float:
            return scope.preference.get(passage.content, 0) + fused.get(passage, 0)

        documents = list(dict.fromkeys(passage.content for passage in leading))
        named = referenced(self._query.text, self._view, documents[:_LIKELY_DOCUMENTS])
        return self._ranking("reference", list({p.id: standing(p) for p in named}.items()))

    def _same_figures(self, leading: list[Passage], fused: Fused) -> Ranking:
        """The list counts as much as the best row that it follows."""
        rows = [p for p in leading[:_FOLLOWED_AMONG] if p.kind == "table"][:_FOLLOWED]
        found = rows_with_the_figures_of({row: fused[row] for row in rows}, self._view)
        strength = max((fused[row] for row in rows), default=0)
        return self._ranking("same_figures", [(p.id, s) for p, s in found.items()], strength)

    def _by_words(self, query: Query, contents: Contents) -> Scored:
        return self._indexes.lexical(query, self._kind, contents, self._depth)

    def _by_both(self, query: Query, kind: Kind | None, contents: Contents) -> Scored:
        lists = (
            self._indexes.lexical(query, kind, contents, self._depth),
            self._indexes.dense(query.text, kind, contents, self._depth),
        )
        return list(fuse((1.0, ranks_of(scored)) for scored in lists).items())

    def _ranking(self, name: str, scored: Scored, strength: float = 1.0) -> Ranking:
        unseen = {id for id, _ in scored} - self._passages.keys()
        self._passages |= self._view.store.passages.get(unseen)
        found = [(self._passages[id], score) for id, score in scored if id in self._passages]
        found.sort(key=lambda hit: (-round(hit[1], 4), hit[0].order))
        eligible = [hit for hit in found if self._is_eligible(hit[0])]
        return Ranking(name, self._weights[name] * strength, eligible)

    def _is_eligible(self, passage: Passage) -> bool:
        # An attachment is stored before its mail, and has no name until that is.
        return (
            self._kind in (None, passage.kind)
            and bool(self._view.names(passage.content))
            and all(
                holds_phrase(passage.text, phrase) or holds_phrase(passage.title, phrase)
                for phrase in self._query.exact
            )
        )
