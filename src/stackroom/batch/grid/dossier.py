"""One document's sentences and rows, found by what a question needs."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from stackroom.batch.grid.values import CellStatus, Value
from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.core.terms import key_terms, words
from stackroom.models.roles import Models
from stackroom.retrieval.blending import Blend, each_alone
from stackroom.retrieval.candidates import Candidates
from stackroom.retrieval.compression import quotes_of
from stackroom.retrieval.indexes import Indexes
from stackroom.retrieval.query import parse_query
from stackroom.retrieval.scope import Scope
from stackroom.retrieval.view import View

_DEPTH = 40
_ENDS = 3  # Passages.
_ITEM = re.compile(r"\(?\w{1,4}\)|[-•–*] |[a-z]|\d+(?:\.\d+){2}")


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """What a document says to a question."""

    status: CellStatus
    answer: str | None = None
    value: Value | None = None
    unit: str | None = None
    scale: str | None = None
    reason: str | None = None
    quotes: tuple[Quote, ...] = ()
    rests_on_silence: bool = False  # So a page that was not read could overturn it.


NOT_FOUND = Result(
    status="not_found", reason="Nothing in the document answers this.", rests_on_silence=True
)


class Dossier:
    def __init__(self, view: View, models: Models, content: int) -> None:
        view.contents = frozenset({content})
        self.view = view
        self.models = models
        self.ids = sorted(view.store.passages.ids_in([content]))
        self._indexes = Indexes(view.store, models)

    @property
    def has_final_reader(self) -> bool:
        """Whether a larger model has the last word."""
        return self.models.final_reader is not self.models.reader

    def search(self, queries: Sequence[str], limit: int) -> list[Passage]:
        """Not reranked: that is spent on sentences, which are shorter."""
        each = (Candidates(self.view, self._indexes, parse_query(q), None, _DEPTH) for q in queries)
        rankings = [
            replace(ranking, name=f"{ranking.name} {number}")
            for number, candidates in enumerate(each)
            for ranking in candidates.every(Scope())
        ]
        hits = Blend(rankings, Scope(), each_alone).hits()
        return [hit.passage for hit in hits if hit.passage.text][:limit]

    def rows(self, wanted: set[str]) -> list[Passage]:
        """Those with a wanted term in their label. A search is misled by their long captions."""
        headed = (row for row in self._passages(self.ids) if row.columns)
        return [row for row in headed if wanted & key_terms(row.text.partition("\t")[0])]

    def opening(self) -> list[Passage]:
        """Parties and dates stand there, seldom in a question's words."""
        return self._passages(self.ids[:_ENDS])

    def closing(self) -> list[Passage]:
        return self._passages(self.ids[-_ENDS:])

    def quotes(self, passages: Iterable[Passage]) -> list[Quote]:
        """An item of a list is read with the words that introduce the list."""
        found: dict[tuple[int, tuple[int, int]], Quote] = {}
        for passage in passages:
            lead = ""
            if passage.kind == "text":
                section = self.view.element(passage.content, passage.element).section
                passage = replace(passage, context=" > ".join([passage.title, *section]))
            for quote in filter(lambda quote: words(quote.text), quotes_of(self.view, passage)):
                listed = bool(lead and _ITEM.match(quote.text))
                whole = replace(quote, focus=f"{lead} {quote.text}") if listed else quote
                found.setdefault((passage.element, quote.span), whole)
                lead = whole.body if quote.text.endswith((":", "—")) else lead * listed
        return list(found.values())

    def _passages(self, ids: Sequence[int]) -> list[Passage]:
        found = self.view.store.passages.get(ids)
        return [found[id] for id in ids]
