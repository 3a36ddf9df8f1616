"""What memory asks of the library: where a hash's text is now, and what has come since."""

import hashlib
import json
from collections.abc import Iterable

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.index.store import Store
from stackroom.memory.records import Excerpt, Origin, Place, Reach
from stackroom.retrieval.view import View

_NAMED = "EXISTS (SELECT 1 FROM documents WHERE documents.content = contents.id)"


class Originals:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._db = store._db

    def names(self, hashes: Iterable[str]) -> dict[str, list[Origin]]:
        """Those that the library holds. In the middle of an ingest, one may have no name."""
        found: dict[str, list[Origin]] = {}
        for sha256, root, doc in self._db.execute(
            "SELECT sha256, root, doc FROM contents LEFT JOIN documents ON content = id"
            " WHERE NOT withdrawn AND sha256 IN (SELECT value FROM json_each(?))"
            " ORDER BY root, doc",
            (json.dumps(list(hashes)),),
        ):
            named = found.setdefault(sha256, [])
            if doc is not None:
                named.append(Origin(sha256=sha256, root=root, doc=doc))
        return found

    def successor(self, origin: Origin) -> Origin | None:
        """The document that now goes by this one's name."""
        row = self._db.execute(
            "SELECT sha256 FROM documents JOIN contents ON content = id"
            " WHERE root = ? AND doc = ? AND sha256 IS NOT NULL AND NOT withdrawn",
            (origin.root, origin.doc),
        ).fetchone()
        return Origin(sha256=row[0], root=origin.root, doc=origin.doc) if row else None

    def holds(self, term: str) -> bool:
        return self._store.lexical.frequency(term) > 0

    def passage(self, place: Place) -> Passage | None:
        """The passage that has the most of this place."""
        row = self._db.execute(
            "SELECT passages.id FROM contents JOIN passages ON content = contents.id"
            f" WHERE sha256 = ? AND element = ? AND {_NAMED}"
            " ORDER BY max(start, ?) - min(stop, ?), passages.id LIMIT 1",
            (place.sha256, place.element, *place.span),
        ).fetchone()
        return self._store.passages.get([row[0]])[row[0]] if row else None

    def quote(self, excerpt: Excerpt) -> Quote | None:
        """None unless the library still has those very words in that place."""
        if (passage := self.passage(excerpt.place)) is None:
            return None
        text = self._store.contents.element(passage.content, passage.element).text
        if text[slice(*excerpt.place.span)] != excerpt.text:
            return None
        return Quote(passage=passage, span=excerpt.place.span, text=excerpt.text)

    def horizon(self) -> int:
        """The id up to which every content can be searched.

        Passage ids would not do, since a new embedder gives every passage a new one.
        """
        row = self._db.execute(
            "SELECT (SELECT max(id) FROM contents),"
            f" (SELECT min(id) - 1 FROM contents WHERE NOT {_NAMED}),"
            " (SELECT min(+content) - 1 FROM passages WHERE id > ?)",
            (self._store.lexical.last_id(),),
        ).fetchone()
        return min((int(id) for id in row if id is not None), default=0)

    def added_since(self, horizon: int) -> set[int]:
        query = "SELECT DISTINCT content FROM passages WHERE content > ?"
        return {row[0] for row in self._db.execute(query, (horizon,))}


def reach_of(view: View, horizon: int) -> Reach:
    """By the documents that pass a filter and not by its wording, since files get renamed."""
    if view.contents is None:
        return Reach(horizon=horizon, filtered=None)
    passing = sorted(content for content in view.contents if content <= horizon)
    return Reach(horizon=horizon, filtered=hashlib.sha256(repr(passing).encode()).hexdigest())


def is_same_reach(view: View, reach: Reach) -> bool:
    return reach_of(view, reach.horizon) == reach
