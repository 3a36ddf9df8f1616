"""A library's history, for the one server that uses it. Any thread may call it."""

import json
import os
import shutil
import sqlite3
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from stackroom.core.errors import InputError, LibraryError
from stackroom.history import database, erasing
from stackroom.history.values import Job, JobKind, JobState, Part, PartKind, StoredResult
from stackroom.index.privacy import PRIVATE_FILE
from stackroom.index.sqlite.database import DATABASE
from stackroom.index.store import open_store

_MOST_CRASHES = 3
_CRASHING = "Stackroom was ended several times while it did this, so it was not started again."


class History:
    def __init__(self, db: sqlite3.Connection, library: Path, folder: Path | None) -> None:
        self._db = db
        self._library = library
        self._lock = threading.Lock()
        self.folder = folder  # None in a read-only library, where nothing outlasts the process.

    @classmethod
    @contextmanager
    def open(cls, library: Path) -> Iterator[Self]:
        """Makes an empty library if there is none, so that a first ingest can be resumed."""
        is_new = not (library / DATABASE).is_file()
        with open_store(library, write=is_new, create=is_new):
            folder = library / database.FOLDER if os.access(library, os.W_OK) else None
        with ExitStack() as stack:
            with database.explained(folder):
                db = stack.enter_context(closing(database.connect(folder)))
                if folder:
                    stack.enter_context(_sole_server(folder))
                    shutil.rmtree(folder / database.DOWNLOADS, ignore_errors=True)
            history = cls(db, library, folder)
            history.follow()
            yield history

    def follow(self) -> None:
        """Catch up with the library, in case what changed it was killed before it could."""
        with self._using():
            erasing.follow(self._db, self._library, self.folder)

    def revision(self) -> str:
        """Changes whenever the history does, in this process or another."""
        return f"{self._rows('PRAGMA data_version')[0][0]}.{self._db.total_changes}"

    def departures(self) -> int:
        """Noted when work begins, and given back with its results as `since`."""
        return int(self._rows("SELECT count FROM departures")[0][0])

    def add(
        self,
        kind: JobKind,
        request: Mapping[str, Any],
        *,
        parent: int | None = None,
        state: JobState = "waiting",
    ) -> Job:
        query = "INSERT INTO jobs (kind, parent, state, created, request) VALUES (?, ?, ?, ?, ?)"
        values = kind, parent, state, time.time(), json.dumps(request)
        with self._using():
            try:
                id = self._db.execute(query, values).lastrowid
            except sqlite3.IntegrityError:
                raise InputError("That conversation has been deleted.") from None
        return self._jobs("id = ?", id)[0]

    def get(self, id: int) -> Job | None:
        return next(iter(self._jobs("id = ?", id)), None)

    def of_kind(self, *kinds: JobKind) -> list[Job]:
        return self._jobs("kind IN (SELECT value FROM json_each(?))", json.dumps(kinds))

    def children(self, parent: int) -> list[Job]:
        return self._jobs("parent = ?", parent)

    def unfinished(self) -> list[Job]:
        return self._jobs("state IN ('waiting', 'running')")

    def recover(self) -> None:
        """What was running when the last server died waits again, unless it keeps killing them."""
        self._rows(
            "UPDATE jobs SET state = iif(crashes < ?1, 'waiting', 'failed'), crashes = crashes + 1,"
            " error = iif(crashes < ?1, NULL, ?2) WHERE state = 'running'",
            _MOST_CRASHES,
            _CRASHING,
        )

    def set_state(self, id: int, state: JobState, error: str | None = None) -> None:
        self._rows(
            "UPDATE jobs SET state = ?1, error = ?2, crashes = crashes * (?1 = 'running')"
            " WHERE id = ?3",
            *(state, error, id),
        )

    def revise(self, id: int, request: Mapping[str, Any]) -> None:
        self._rows("UPDATE jobs SET request = ? WHERE id = ?", json.dumps(request), id)

    def restart(self, id: int, kind: JobKind, request: Mapping[str, Any]) -> None:
        self._rows(
            "UPDATE jobs SET kind = ?, request = ?, state = 'waiting', crashes = 0, error = NULL,"
            " cited = NULL, whole = NULL WHERE id = ?",
            *(kind, json.dumps(request), id),
        )

    def finish(self, id: int, state: JobState, result: StoredResult, *, since: int) -> None:
        with self._saving(since) as is_current:
            self._db.execute(
                "UPDATE jobs SET state = ?, error = NULL, cited = ?, whole = ? WHERE id = ?",
                (state, result.cited, result.whole if is_current else None, id),
            )
            if result.request is not None:
                request = json.dumps(result.request)
                self._db.execute("UPDATE jobs SET request = ? WHERE id = ?", (request, id))
            self._db.execute("DELETE FROM sources WHERE job = ?", (id,))
            self._db.executemany(
                "INSERT INTO sources SELECT id, ? FROM jobs WHERE id = ?",
                ((sha256, id) for sha256 in set(result.sources)),
            )

    def result(self, id: int) -> str | None:
        rows = self._rows("SELECT coalesce(whole, cited) FROM jobs WHERE id = ?", id)
        return rows[0][0] if rows else None

    def sources(self, id: int) -> set[str]:
        return {row[0] for row in self._rows("SELECT sha256 FROM sources WHERE job = ?", id)}

    def delete(self, id: int) -> None:
        """With its children and parts, leaving none of their bytes."""
        self._rows("DELETE FROM jobs WHERE id = ?", id)
        if checkpoint := self.checkpoint(id):
            checkpoint.unlink(missing_ok=True)
        self._rows("VACUUM")

    def put_parts(
        self, id: int, kind: PartKind, parts: Iterable[Part], *, since: int, only: bool = False
    ) -> None:
        """A part keeps the place of an earlier one with its key. With `only`, the others go."""
        with self._saving(since):
            if only:
                self._db.execute("DELETE FROM parts WHERE job = ? AND kind = ?", (id, kind))
            self._db.executemany(
                "INSERT INTO parts SELECT id, ?, ?, ?, ? FROM jobs WHERE id = ?"
                " ON CONFLICT DO UPDATE SET sha256 = excluded.sha256, body = excluded.body",
                ((kind, part.key, part.sha256, part.body, id) for part in parts),
            )

    def drop_part(self, id: int, kind: PartKind, key: str) -> None:
        self._rows("DELETE FROM parts WHERE job = ? AND kind = ? AND key = ?", id, kind, key)

    def parts(self, id: int, kind: PartKind, start: int = 0, count: int = -1) -> list[str]:
        query = "SELECT body FROM parts WHERE job = ? AND kind = ? ORDER BY rowid LIMIT ? OFFSET ?"
        return [row[0] for row in self._rows(query, id, kind, count, start)]

    def count_parts(self, id: int, kind: PartKind) -> int:
        query = "SELECT count(*) FROM parts WHERE job = ? AND kind = ?"
        return int(self._rows(query, id, kind)[0][0])

    def checkpoint(self, id: int) -> Path | None:
        """Where a grid keeps its finished cells."""
        return self.folder and self.folder / database.CHECKPOINTS.replace("*", str(id))

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A private folder for a file on its way to the browser."""
        parent = self.folder and self.folder / database.DOWNLOADS
        if parent:
            parent.mkdir(0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    @contextmanager
    def _saving(self, since: int) -> Iterator[bool]:
        """Work that overlapped a removal must not bring the document's words back."""
        with self._using(), database.transaction(self._db):
            is_current = self._db.execute("SELECT count FROM departures").fetchone()[0] == since
            yield is_current
            if not is_current:
                erasing.erase(self._db, self.folder)

    @contextmanager
    def _using(self) -> Iterator[None]:
        with self._lock, database.explained(self.folder):
            yield

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._using():
            return self._db.execute(query, values).fetchall()

    def _jobs(self, where: str, *values: object) -> list[Job]:
        """Oldest first."""
        query = f"SELECT id, kind, parent, state, created, request, error FROM jobs WHERE {where}"
        rows = self._rows(f"{query} ORDER BY id", *values)
        return [Job(**{**row, "request": json.loads(row["request"])}) for row in rows]


@contextmanager
def _sole_server(folder: Path) -> Iterator[None]:
    try:
        lock = FileLock(folder / "server.lock", mode=PRIVATE_FILE).acquire(blocking=False)
    except Timeout:
        raise LibraryError(
            f"`stackroom serve` is already running for the library at {folder.parent}. "
            "Use the address that it printed, or end it first."
        ) from None
    with lock:
        yield
