"""What memory asks of the library: where a hash's text is now, and what has come since."""

import hashlib
from collections.abc import Iterable

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.index.store import Store
from stackroom.memory.records import Excerpt, Origin, Place, Reach
from stackroom.retrieval.view import View


class Originals:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._holdings = store.holdings

    def names(self, hashes: Iterable[str]) -> dict[str, list[Origin]]:
        """Those that the library holds. In the middle of an ingest, one may have no name."""
        return {
            sha256: [Origin(sha256=sha256, root=root, doc=doc) for root, doc in named]
            for sha256, named in self._holdings.names(hashes).items()
        }

    def successor(self, origin: Origin) -> Origin | None:
        """The document that now goes by this one's name."""
        sha256 = self._holdings.hash_of(origin.root, origin.doc)
        return Origin(sha256=sha256, root=origin.root, doc=origin.doc) if sha256 else None

    def holds(self, term: str) -> bool:
        return self._store.lexical.frequency(term) > 0

    def passage(self, place: Place) -> Passage | None:
        """The passage that has the most of this place."""
        id = self._holdings.passage_at(place.sha256, place.element, place.span)
        return None if id is None else self._store.passages.get([id])[id]

    def quote(self, excerpt: Excerpt) -> Quote | None:
        """None unless the library still has those very words in that place."""
        if (passage := self.passage(excerpt.place)) is None:
            return None
        text = self._store.contents.element(passage.content, passage.element).text
        if text[slice(*excerpt.place.span)] != excerpt.text:
            return None
        return Quote(passage=passage, span=excerpt.place.span, text=excerpt.text)

    def horizon(self) -> int:
        """The id up to which every content can be searched."""
        return self._holdings.horizon(self._store.lexical.last_id())

    def added_since(self, horizon: int) -> set[int]:
        return self._holdings.added_since(horizon)

    def edits(self) -> dict[str, int]:
        """The number of each edited document's latest edit, by hash."""
        return self._store.edits.numbers()


def reach_of(view: View, horizon: int) -> Reach:
    """By the documents that pass a filter and not by its wording, since files get renamed."""
    if view.contents is None:
        return Reach(horizon=horizon, filtered=None)
    passing = sorted(content for content in view.contents if content <= horizon)
    return Reach(horizon=horizon, filtered=hashlib.sha256(repr(passing).encode()).hexdigest())


def is_same_reach(view: View, reach: Reach) -> bool:
    return reach_of(view, reach.horizon) == reach
