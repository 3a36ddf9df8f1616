"""Scores by sense for the rows of a long table that have no vector of their own."""

from collections.abc import Collection
from functools import cache

from stackroom.index.lexical.backend import LexicalQuery, Scored
from stackroom.index.store import Store
from stackroom.models.roles import Models, Vectors
from stackroom.retrieval.query import parse_query

_BEST_BY_WORDS = 3


class RepeatedRows:
    """Found by its words alone, a row would lose to any that two lists hold."""

    def __init__(self, store: Store, models: Models) -> None:
        self._store = store
        self._vector = cache(lambda row: models.embedder.embed_passages([row.indexed])[0])

    def scored(self, text: str, vector: Vectors, contents: Collection[int] | None) -> Scored:
        """Those whose words match best are embedded now."""
        passages = self._store.passages
        if not passages.any_repeats():
            return []
        wanted = LexicalQuery(optional=parse_query(text).phrases, kind="table", contents=contents)
        best = (id for id, _ in self._store.lexical.search(wanted, _BEST_BY_WORDS))
        rows = passages.repeats_among(best)
        return [(row.id, float(self._vector(row) @ vector.ravel())) for row in rows]
