"""Saving findings, and looking them up by question, time, source and name."""

import math
import sqlite3
import zlib
from collections import defaultdict
from dataclasses import astuple, dataclass, replace
from typing import Any

from stackroom.memory.database import DamagedMemoryError
from stackroom.memory.graph import Mention, mentions_in
from stackroom.memory.records import Origin, Record, decode, encode
from stackroom.memory.similarity import gist

_ASKED = "id IN (SELECT finding FROM gists WHERE gist = ?)"


@dataclass(frozen=True, slots=True)
class Wear:
    id: int
    used_at: float
    uses: int
    valid: bool


class FindingTable:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def get(self, id: int) -> Record | None:
        return next(iter(self._select("id = ?", id)), None)

    def between(self, first: float = -math.inf, last: float = math.inf) -> list[Record]:
        return self._select("found_at >= ? AND found_at < ?", first, last)

    def answering(self, question: str) -> list[Record]:
        """The valid findings for this question."""
        return self._select(f"valid AND {_ASKED}", gist(question))

    def rejected_for(self, question: str) -> list[Record]:
        return self._select(f"NOT valid AND {_ASKED}", gist(question))

    def citing(self, sha256: str) -> list[Record]:
        return self._select("id IN (SELECT finding FROM origins WHERE sha256 = ?)", sha256)

    def emptied(self) -> list[Record]:
        return self._select("emptied")

    def origins(self) -> dict[Origin, list[int]]:
        """Each cited document, with the findings that cite it."""
        found = defaultdict(list)
        for finding, sha256, root, doc in self._rows("SELECT * FROM origins", int, str, str, str):
            found[Origin(sha256=sha256, root=root, doc=doc)].append(finding)
        return found

    def mentions(self) -> list[Mention]:
        return [Mention(*row) for row in self._rows("SELECT * FROM mentions", int, int, str, int)]

    def wear(self) -> list[Wear]:
        """Of all but the rejected, which never fade."""
        fading = "valid OR id NOT IN (SELECT finding FROM gists)"
        query = f"SELECT id, used_at, uses, valid FROM findings WHERE {fading}"
        rows = self._rows(query, int, float, int, int)
        return [Wear(*row) for row in rows]

    def save(self, record: Record) -> int:
        if record.id is not None:
            self.delete(record.id)
        body, valid = encode(record), record.invalid_at is None
        times = (record.found_at, record.used_at, record.uses)
        id = self._db.execute(
            "INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (record.id, *times, valid, record.answer is None, zlib.crc32(body), body),
        ).lastrowid
        assert id is not None
        self._db.executemany(
            "INSERT INTO origins VALUES (?, ?, ?, ?)", ((id, *astuple(o)) for o in record.origins)
        )
        if valid or record.rejection:
            self._db.executemany(
                "INSERT INTO gists VALUES (?, ?)", ((id, gist(a.question)) for a in record.askings)
            )
        if valid:
            self._db.executemany(
                "INSERT INTO mentions VALUES (?, ?, ?, ?)", map(astuple, mentions_in(id, record))
            )
        return id

    def delete(self, id: int | None) -> None:
        self._db.execute("DELETE FROM findings WHERE id = ?", (id,))

    def verify(self) -> None:
        for row in self._db.execute("SELECT id, checksum, body FROM findings"):
            _checked(*row)

    def _rows(self, query: str, *types: type) -> list[Any]:
        rows = self._db.execute(query).fetchall()
        if any(tuple(map(type, row)) != types for row in rows):
            raise DamagedMemoryError("an index holds a value of the wrong type")
        return rows

    def _select(self, where: str, *values: object) -> list[Record]:
        """Newest first."""
        query = f"SELECT id, checksum, body FROM findings WHERE {where} ORDER BY id DESC"
        rows = self._db.execute(query, values)
        return [replace(decode(_checked(*row)), id=row[0]) for row in rows]


def _checked(id: int, checksum: int, body: object) -> bytes:
    # SQLite does not notice a changed byte within a row, and one could change an answer.
    if not isinstance(body, bytes) or zlib.crc32(body) != checksum:
        raise DamagedMemoryError(f"finding {id} fails its checksum")
    return body
