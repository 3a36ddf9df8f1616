"""Runs of a document's sentences and rows to make tasks of, and which documents are kept aside."""

from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from stackroom.core.errors import LibraryError
from stackroom.core.quotes import Quote
from stackroom.models.cache import digest
from stackroom.reader.evidence import size
from stackroom.reader.selection import statements_of
from stackroom.retrieval.view import View
from stackroom.text.terms import key_terms, words
from stackroom.tuning.records import USES, records

Excerpt = tuple[Quote, ...]
Place = Sequence[int]  # An element's number, and a span of it.

_ASIDE = 4  # One document in so many.
_WINDOW = 6  # Passages that are taken together, so that an excerpt's quotes are neighbours.
_MOST_QUOTES = 4
_MOST_TOKENS = 200
_LONGEST_QUOTE = 100  # Tokens.
_LEAST_TERMS = 4


class Excerpts:
    """No sentence is given twice, in this run or another, so none is both learned and scored."""

    def __init__(self, view: View, folder: Path) -> None:
        self._view = view
        kept = {use: records(folder, use) for use in USES}
        self._seen = {key for use in USES for each in kept[use] for key in each.read()["quotes"]}
        # A document stays on its side, whatever has been added since.
        sides = {each.sha256: use == "aside" for use in USES for each in kept[use]}
        self._contents: dict[bool, list[tuple[str, int]]] = {True: [], False: []}
        held = {d.sha256: name.content for name, d in view.store.ledger.documents() if d.sha256}
        usable = (each for each in sorted(held.items()) if view.store.passages.ranges_in(each[1:]))
        for number, (sha256, content) in enumerate(usable):
            self._contents[sides.get(sha256, number % _ASIDE == 1)].append((sha256, content))
        if not all(self._contents.values()):
            raise LibraryError(
                "Tuning needs documents to learn from and others to keep aside, and this library "
                "has too few. Add more with `stackroom ingest FOLDER`."
            )

    def passages(self, *, aside: bool) -> int:
        ranges = self._view.store.passages.ranges_in([id for _, id in self._contents[aside]])
        return sum(last - first + 1 for first, last in ranges)

    def unseen(self, *, aside: bool) -> Iterator[Excerpt]:
        """One of each document in turn."""
        documents = deque(self._of_document(*each) for each in self._contents[aside])
        while documents:
            document = documents.popleft()
            if excerpt := next(document, None):
                documents.append(document)
                yield excerpt

    def _of_document(self, sha256: str, content: int) -> Iterator[Excerpt]:
        passages = self._view.store.passages
        ids = passages.ids_in([content])
        windows = [ids[start : start + _WINDOW] for start in range(0, len(ids), _WINDOW)]
        Random(sha256).shuffle(windows)
        for window in windows:
            run: list[Quote] = []
            own = (p for _, p in sorted(passages.get(window).items()) if p.kind != "figure")
            for quote in (quote for p in own for quote in statements_of(self._view, p)):
                if len(run) == _MOST_QUOTES or sum(map(size, run)) > _MOST_TOKENS - _LONGEST_QUOTE:
                    yield tuple(run)
                    run = []
                says_enough = len(key_terms(quote.body)) >= _LEAST_TERMS
                if says_enough and size(quote) <= _LONGEST_QUOTE and key(quote) not in self._seen:
                    self._seen.add(key(quote))
                    run.append(quote)
            if run:
                yield tuple(run)


def key(quote: Quote) -> str:
    return digest(words(quote.text))[:16]


def places(excerpt: Excerpt) -> list[Place]:
    return [(quote.passage.element, *quote.span) for quote in excerpt]


def located(sha256: str, wanted: Sequence[Place], view: View) -> Excerpt:
    """Empty if the document has since been read into other sentences."""
    found = []
    for element, start, end in wanted:
        id = view.store.holdings.passage_at(sha256, element, (start, end))
        near = view.store.passages.get([id] if id else []).values()
        found += [q for p in near for q in statements_of(view, p) if q.span == (start, end)]
    return tuple(found) if len(found) == len(wanted) else ()
