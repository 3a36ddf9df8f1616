"""The dense and picture indexes: segments of vectors, published by rows in SQLite."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np

from stackroom.core.errors import LibraryError
from stackroom.index.lexical.backend import IdRange, Scored
from stackroom.index.sqlite.database import reading
from stackroom.models.roles import Vectors

if TYPE_CHECKING:
    from stackroom.index.segments import Ids, Segment

# The text of each kind of passage has a space of its own, and "image" holds figures' pictures.
Space = Literal["text", "table", "figure", "image"]
SPACES: tuple[Space, ...] = get_args(Space)

_SEALED = 65_536  # A segment this large is never merged again, so changes stay cheap.
_HIGHEST_ID = 2**63 - 1
_MEMBERS: dict[Space, str] = {
    "text": "kind = 'text'",
    "table": "kind = 'table'",
    "figure": "kind = 'figure' AND stop > start",
    "image": "kind = 'figure' AND pictured",
}


class VectorIndex:
    """A segment has a vector for each of its space's passages from its first id to its last."""

    def __init__(self, db: sqlite3.Connection, library: Path) -> None:
        self._db = db
        self._library = library
        self._folder = library / "vectors"
        self._opened = cache(self._load)

    def pending(self, space: Space, model: str) -> list[int]:
        """Passages that have no vector from this model yet."""
        return [id for gap in self._gaps(space, model) for id in self._members("id", space, gap)]

    def count_pending(self, space: Space, model: str) -> int:
        return sum(self._members("count(*)", space, gap)[0] for gap in self._gaps(space, model))

    def has(self, space: Space, model: str) -> bool:
        return bool(_published(self._db, space, model))

    def search(
        self, space: Space, model: str, query: Vectors, limit: int, among: Sequence[IdRange] | None
    ) -> Scored:
        ranges = None if among is None else _array(among)
        segments = self._segments(space, model, ranges)
        found = [hit for segment in segments for hit in segment.search(query, limit, ranges)]
        return sorted(found, key=lambda hit: -hit[1])[:limit]

    def append(self, space: Space, model: str, ids: Sequence[int], vectors: Vectors) -> None:
        """Publish the next pending passages' vectors."""
        given = np.array(ids, np.int64)
        for first, last in list(self._gaps(space, model)):
            if (inside := (given >= first) & (given <= last)).any():
                self._fold(space, model, given[inside], vectors[inside])
        self.sweep()

    def purge(self, removed: Sequence[IdRange]) -> bool:
        """Erase these ids' vectors. False if a reader still holds a file of them."""
        ranges = _array(removed)
        for row in self._db.execute("SELECT * FROM segments").fetchall():
            if _overlaps(row, ranges):
                self._cut_out(row, ranges)
        self.sweep()
        return not self._unpublished()

    def keep_only(self, models: Mapping[Space, str]) -> None:
        """Drop the vectors of other models in these spaces, and any whose file is lost."""
        self._db.executemany("DELETE FROM segments WHERE space = ? AND model != ?", models.items())
        for row in self._db.execute("SELECT * FROM segments").fetchall():
            if not self._path(row["generation"]).exists():
                self._withdraw(row)
        self.sweep()

    def faults(self, removed: Sequence[IdRange]) -> dict[Path, str]:
        """What is wrong with each unsound file. Ids that await a purge may still be in one."""
        found = {}
        for row in self._db.execute("SELECT * FROM segments").fetchall():
            path = self._path(row["generation"])
            expected = self._members("id", row["space"], (row["first"], row["last"]))
            if (segment := self._intact(row)) is None:
                found[path] = "fails its checksum" if path.exists() else "is missing"
            elif segment.ids[~segment.within(_array(removed))].tolist() != expected:
                found[path] = "holds other passages than the database lists"
        return found

    def sweep(self) -> None:
        """Commit, then delete the files that no row publishes."""
        self._db.commit()
        for path in self._unpublished():
            with suppress(PermissionError):  # Windows keeps a mapped file; a later sweep gets it.
                path.unlink()

    def close(self) -> None:
        self._opened.cache_clear()

    def _unpublished(self) -> set[Path]:
        live = {self._path(row[0]) for row in self._db.execute("SELECT generation FROM segments")}
        return set(self._folder.glob("*.faiss")) - live

    def _cut_out(self, row: sqlite3.Row, ranges: "Ids") -> None:
        """Its file is mapped only until this returns, so that Windows can delete it then."""
        if (segment := self._intact(row)) is None:
            self._withdraw(row)
        elif not (keep := ~segment.within(ranges)).all():
            self._withdraw(row)
            if keep.any():
                kept = segment.ids[keep], segment.vectors()[keep]
                self._publish(row["space"], row["model"], *kept)

    def _gaps(self, space: Space, model: str) -> Iterator[IdRange]:
        """The ids before, between and after the segments."""
        start = 0
        for row in _published(self._db, space, model):
            yield start, row["first"] - 1
            start = row["last"] + 1
        yield start, _HIGHEST_ID

    def _members(self, column: str, space: Space, ids: IdRange) -> list[int]:
        where = f"{_MEMBERS[space]} AND repeats = 0 AND id BETWEEN ? AND ? ORDER BY id"
        rows = self._db.execute(f"SELECT {column} FROM passages WHERE {where}", ids)
        return [row[0] for row in rows]

    def _fold(self, space: Space, model: str, ids: "Ids", vectors: Vectors) -> None:
        """Publish these vectors together with the segments before them that are no larger."""
        earlier = [row for row in _published(self._db, space, model) if row["last"] < ids[0]]
        for row in reversed(earlier):
            skipped = self._members("count(*)", space, (row["last"] + 1, int(ids[0]) - 1))[0]
            if skipped or row["count"] >= _SEALED or row["count"] > 2 * len(ids):
                break
            self._withdraw(row)
            if (segment := self._intact(row)) is None:
                break  # Its passages are pending again, rather than given a fresh checksum.
            ids, vectors = np.r_[segment.ids, ids], np.vstack([segment.vectors(), vectors])
        self._publish(space, model, ids, vectors)

    def _publish(self, space: Space, model: str, ids: "Ids", vectors: Vectors) -> None:
        from stackroom.index.segments import write_segment

        generation = self._db.execute(
            "INSERT INTO segments VALUES (NULL, ?, ?, ?, ?, ?)",
            (space, model, int(ids[0]), int(ids[-1]), len(ids)),
        ).lastrowid
        assert generation is not None
        self._folder.mkdir(exist_ok=True)
        write_segment(self._path(generation), ids, vectors)

    def _withdraw(self, row: sqlite3.Row) -> None:
        self._db.execute("DELETE FROM segments WHERE generation = ?", (row["generation"],))

    def _intact(self, row: sqlite3.Row) -> "Segment | None":
        from stackroom.index.segments import Segment, is_intact

        path = self._path(row["generation"])
        return Segment(path, exact=True) if is_intact(path) else None

    def _segments(self, space: Space, model: str, among: "Ids | None") -> "list[Segment]":
        rows = _published(self._db, space, model)
        while True:
            try:
                wanted = (row for row in rows if among is None or _overlaps(row, among))
                return [self._opened(row["generation"]) for row in wanted]
            except LibraryError:
                # A writer may have merged them. Ids are never reused, so newer ones serve too.
                with reading(self._library) as db:
                    older, rows = rows, _published(db, space, model)
                if rows == older:
                    raise

    def _load(self, generation: int) -> "Segment":
        from stackroom.index.segments import Segment

        try:
            return Segment(self._path(generation))
        except (OSError, RuntimeError, ValueError) as error:
            raise LibraryError(
                f"The vector file {self._path(generation)} is missing or damaged. "
                "`stackroom doctor --rebuild` makes it again; so does `stackroom ingest`, if it is "
                "missing."
            ) from error

    def _path(self, generation: int) -> Path:
        return self._folder / f"{generation:08}.faiss"


def _published(db: sqlite3.Connection, space: Space, model: str) -> list[sqlite3.Row]:
    query = "SELECT * FROM segments WHERE space = ? AND model = ? ORDER BY first"
    return db.execute(query, (space, model)).fetchall()


def _array(ranges: Sequence[IdRange]) -> "Ids":
    return np.array(ranges, np.int64).reshape(-1, 2)


def _overlaps(row: sqlite3.Row, ranges: "Ids") -> bool:
    return bool(((ranges[:, 0] <= row["last"]) & (ranges[:, 1] >= row["first"])).any())
