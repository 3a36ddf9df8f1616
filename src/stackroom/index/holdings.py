"""What a library holds, by hash: the way back from something noted earlier to today's tables."""

import json
import sqlite3
from collections.abc import Iterable

from stackroom.core.geometry import Span

_NAMED = "EXISTS (SELECT 1 FROM documents WHERE documents.content = contents.id)"


class Holdings:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def names(self, hashes: Iterable[str]) -> dict[str, list[tuple[str, str]]]:
        """The roots and docs of those that are held. During an ingest, one may have none."""
        found: dict[str, list[tuple[str, str]]] = {}
        for sha256, root, doc in self._db.execute(
            "SELECT sha256, root, doc FROM contents LEFT JOIN documents ON content = id"
            " WHERE NOT withdrawn AND sha256 IN (SELECT value FROM json_each(?))"
            " ORDER BY root, doc",
            (json.dumps(list(hashes)),),
        ):
            named = found.setdefault(sha256, [])
            if doc is not None:
                named.append((root, doc))
        return found

    def hashes(self) -> set[str]:
        query = "SELECT sha256 FROM contents WHERE sha256 IS NOT NULL AND NOT withdrawn"
        return {row[0] for row in self._db.execute(query)}

    def hash_of(self, root: str, doc: str) -> str | None:
        row = self._db.execute(
            "SELECT sha256 FROM documents JOIN contents ON content = id"
            " WHERE root = ? AND doc = ? AND sha256 IS NOT NULL AND NOT withdrawn",
            (root, doc),
        ).fetchone()
        return str(row[0]) if row else None

    def content_of(self, sha256: str) -> int | None:
        query = f"SELECT id FROM contents WHERE sha256 = ? AND NOT withdrawn AND {_NAMED}"
        row = self._db.execute(query, (sha256,)).fetchone()
        return int(row[0]) if row else None

    def passage_at(self, sha256: str, element: int, span: Span) -> int | None:
        """The id of the passage that has the most of this span."""
        row = self._db.execute(
            "SELECT passages.id FROM contents JOIN passages ON content = contents.id"
            f" WHERE sha256 = ? AND element = ? AND {_NAMED}"
            " ORDER BY max(start, ?) - min(stop, ?), passages.id LIMIT 1",
            (sha256, element, *span),
        ).fetchone()
        return int(row[0]) if row else None

    def horizon(self, last_indexed: int) -> int:
        """The id up to which every content can be searched, given the last passage that can.

        Passage ids would not do, since a new embedder gives every passage a new one.
        """
        row = self._db.execute(
            "SELECT (SELECT max(id) FROM contents),"
            f" (SELECT min(id) - 1 FROM contents WHERE NOT {_NAMED}),"
            " (SELECT min(+content) - 1 FROM passages WHERE id > ?)",
            (last_indexed,),
        ).fetchone()
        return min((int(id) for id in row if id is not None), default=0)

    def added_since(self, horizon: int) -> set[int]:
        query = "SELECT DISTINCT content FROM passages WHERE content > ?"
        return {row[0] for row in self._db.execute(query, (horizon,))}
