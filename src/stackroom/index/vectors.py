"""The dense and CLIP indexes: segments of vectors, published by rows in SQLite."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np

from stackroom.core.errors import LibraryError
from stackroom.index.database import reading
from stackroom.index.lexical import IdRange, Scored
from stackroom.models.roles import Vectors

if TYPE_CHECKING:
    from stackroom.index.segments import Ids, Segment

# The text of each kind of passage has a space of its own, and "image" holds figures' pictures.
Space = Literal["text", "table", "figure", "image"]
SPACES: tuple[Space, ...] = get_args(Space)

_SEALED = 32_768  # A segment this large is never merged again, so additions stay cheap.
_MEMBERS: dict[Space, str] = {
    "text": "kind = 'text'",
    "table": "kind = 'table'",
    "figure": "kind = 'figure' AND stop > start",
    "image": "kind = 'figure' AND pictured",
}


class VectorIndex:
    def __init__(self, db: sqlite3.Connection, library: Path) -> None:
        self._db = db
        self._library = library
        self._folder = library / "vectors"
        self._open: dict[tuple[Space, str], list[Segment]] = {}

    def pending(self, space: Space, model: str) -> list[int]:
        """Passages that have no vector from this model yet."""
        rows = self._db.execute(
            f"SELECT id FROM passages WHERE {_MEMBERS[space]} AND id > (SELECT"
            " coalesce(max(last), 0) FROM segments WHERE space = ? AND model = ?)"
            " ORDER BY id",
            (space, model),
        )
        return [row[0] for row in rows]

    def has(self, space: Space, model: str) -> bool:
        return bool(_published(self._db, space, model))

    def search(
        self, space: Space, model: str, query: Vectors, limit: int, among: Sequence[int] | None
    ) -> Scored:
        found = [hit for s in self._segments(space, model) for hit in s.search(query, limit, among)]
        return sorted(found, key=lambda hit: -hit[1])[:limit]

    def append(self, space: Space, model: str, ids: Sequence[int], vectors: Vectors) -> None:
        """Publish the next pending passages' vectors, folding in recent segments no larger."""
        all_ids = np.array(ids, np.int64)
        for row in reversed(_published(self._db, space, model)):
            if row["count"] >= _SEALED or row["count"] > 2 * len(all_ids):
                break
            old_ids, old_vectors = self._load(row["generation"]).rows()
            self._withdraw(row["generation"])
            all_ids, vectors = np.r_[old_ids, all_ids], np.vstack([old_vectors, vectors])
        self._publish(space, model, all_ids, vectors)
        self.sweep()

    def purge(self, removed: Sequence[IdRange]) -> None:
        for row in self._db.execute("SELECT * FROM segments").fetchall():
            inside = [ids for ids in removed if ids[0] <= row["last"] and ids[1] >= row["first"]]
            if not inside:
                continue
            ids, vectors = self._load(row["generation"]).rows()
            keep = np.ones(len(ids), bool)
            for first, last in inside:
                keep[ids.searchsorted(first) : ids.searchsorted(last, "right")] = False
            if not keep.all():
                self._withdraw(row["generation"])
                if keep.any():
                    self._publish(row["space"], row["model"], ids[keep], vectors[keep])
        self.sweep()

    def keep_only(self, space: Space, model: str) -> None:
        """Drop the vectors of other models, and those that would follow a lost file."""
        self._db.execute("DELETE FROM segments WHERE space = ? AND model != ?", (space, model))
        for row in _published(self._db, space, model):
            if not self._path(row["generation"]).exists():
                self._db.execute(
                    "DELETE FROM segments WHERE space = ? AND first >= ?", (space, row["first"])
                )

    def sweep(self) -> None:
        """Commit, then delete the files that no row publishes."""
        self._db.commit()
        live = {self._path(row[0]) for row in self._db.execute("SELECT generation FROM segments")}
        for path in set(self._folder.glob("*.faiss")) - live:
            with suppress(PermissionError):  # Windows keeps a mapped file; a later sweep gets it.
                path.unlink()

    def _publish(self, space: Space, model: str, ids: "Ids", vectors: Vectors) -> None:
        from stackroom.index.segments import write_segment

        generation = self._db.execute(
            "INSERT INTO segments VALUES (NULL, ?, ?, ?, ?, ?)",
            (space, model, int(ids[0]), int(ids[-1]), len(ids)),
        ).lastrowid
        assert generation is not None
        self._folder.mkdir(exist_ok=True)
        write_segment(self._path(generation), ids, vectors)

    def _withdraw(self, generation: int) -> None:
        self._db.execute("DELETE FROM segments WHERE generation = ?", (generation,))

    def _segments(self, space: Space, model: str) -> "list[Segment]":
        if (space, model) not in self._open:
            self._open[space, model] = self._load_all(
                space, model, _published(self._db, space, model)
            )
        return self._open[space, model]

    def _load_all(self, space: Space, model: str, rows: list[sqlite3.Row]) -> "list[Segment]":
        try:
            return [self._load(row["generation"]) for row in rows]
        except LibraryError:
            # A writer may have merged them since. Ids are never reused, so newer ones serve too.
            with reading(self._library) as db:
                newer = _published(db, space, model)
            if newer == rows:
                raise
            return self._load_all(space, model, newer)

    def _load(self, generation: int) -> "Segment":
        from stackroom.index.segments import Segment

        try:
            return Segment(self._path(generation))
        except RuntimeError as error:
            raise LibraryError(
                f"The vector file {self._path(generation)} is missing or damaged. "
                "Delete it if it is there, then run `stackroom ingest` to rebuild it."
            ) from error

    def _path(self, generation: int) -> Path:
        return self._folder / f"{generation:08}.faiss"


def _published(db: sqlite3.Connection, space: Space, model: str) -> list[sqlite3.Row]:
    query = "SELECT * FROM segments WHERE space = ? AND model = ? ORDER BY first"
    return db.execute(query, (space, model)).fetchall()
