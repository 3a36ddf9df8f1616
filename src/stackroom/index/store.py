"""An open library: its tables and indexes together."""

import json
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import get_args

from stackroom.core.results import Backend, Status
from stackroom.index.contents import Contents
from stackroom.index.edits import Edits
from stackroom.index.exclusions import Exclusions
from stackroom.index.holdings import Holdings
from stackroom.index.integrity import Integrity, explaining_damage
from stackroom.index.ledger import Ledger
from stackroom.index.lexical.backend import IdRange, LexicalIndex
from stackroom.index.lexical.opening import open_lexical
from stackroom.index.marks import Marks
from stackroom.index.passages import Passages
from stackroom.index.register import RegisterTable
from stackroom.index.sqlite import database
from stackroom.index.vectors import SPACES, Space, VectorIndex


class Store:
    def __init__(self, db: sqlite3.Connection, folder: Path, *, write: bool) -> None:
        self._db = db
        self._write = write
        self.folder = folder
        # In the library, so that documents' text never lands in a shared temporary folder.
        self.scratch = folder / "scratch"
        self.ledger = Ledger(db)
        self.contents = Contents(db)
        self.register = RegisterTable(db)
        self.edits = Edits(db)
        self.exclusions = Exclusions(db)
        self.marks = Marks(db)
        self.passages = Passages(db)
        self.vectors = VectorIndex(db, folder)
        self.holdings = Holdings(db)
        self.integrity = Integrity(db)

    @cached_property
    def lexical(self) -> LexicalIndex:
        return open_lexical(self.folder, self.backend, write=self._write)

    @property
    def backend(self) -> str:
        return self.fact("lexical") or "tantivy"

    @property
    def format(self) -> int:
        return int(self._db.execute("PRAGMA user_version").fetchone()[0])

    def commit(self) -> None:
        self._db.commit()

    def fact(self, name: str) -> str | None:
        row = self._db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return str(row[0]) if row else None

    def record(self, name: str, value: str) -> bool:
        """Set a fact, and say whether it had another value before."""
        before = self.fact(name)
        self._db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, value))
        return before not in (None, value)

    def unfinished(self) -> set[tuple[str, str]]:
        """The roots and prefixes that an ingest has begun on and not read to the end."""
        roots = self.ledger.roots()
        begun = json.loads(self.fact("unfinished") or "[]")
        return {(root, prefix) for root, prefix in begun if root in roots}

    def set_unfinished(self, scopes: Iterable[tuple[str, str]]) -> None:
        self.record("unfinished", json.dumps(sorted(scopes)))

    def model_of(self, space: Space) -> str | None:
        """The model that makes this space's vectors."""
        return self.fact("image" if space == "image" else "embedder")

    def vector_models(self) -> dict[Space, str]:
        return {space: model for space in SPACES if (model := self.model_of(space))}

    def marked_documents(self) -> int:
        """Counted at the end of each change, which spares every query a pass over them all."""
        return int(self.fact("marked") or self.marks.documents())

    def pending_vectors(self) -> int:
        return sum(self.vectors.count_pending(*each) for each in self.vector_models().items())

    def suspend_pictures(self) -> None:
        """Expect no more picture vectors. Those that exist serve again if their model returns."""
        self._db.execute("DELETE FROM facts WHERE name = 'image'")
        self._db.commit()

    def publish(self) -> None:
        """Commit, and make what is new searchable by its words."""
        self._db.execute("DELETE FROM facts WHERE name = 'marked'")
        self._db.commit()
        last = self.lexical.last_id()
        if self.passages.count(after=last):
            self.lexical.add(self.passages.after(last))

    def reconcile_lexical(self) -> None:
        """Before a change. An index of another day's database has ids that mean other passages."""
        ahead = self.lexical.last_id() > self.integrity.highest_id()
        if ahead or (
            not self.removals() and self.integrity.disagreement(self.lexical, may_lag=True)
        ):
            self.rebuild_lexical()

    def rebuild_lexical(self) -> None:
        """Built aside, so that the old index is never opened, and stays until it is replaced."""
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir()
        with closing(open_lexical(self.scratch, self.backend, write=True)) as fresh:
            fresh.add(self.passages.after(0))
        self.close()
        if (home := self.folder / self.backend).exists():
            home.rename(self.scratch / "replaced")
        (self.scratch / self.backend).rename(home)
        shutil.rmtree(self.scratch)

    def purge(self) -> None:
        """Erase all that no document refers to, from every file."""
        shutil.rmtree(self.scratch, ignore_errors=True)  # A killed run leaves its spools.
        for unused in set(get_args(Backend)) - {self.backend}:
            shutil.rmtree(self.folder / unused, ignore_errors=True)
        self.edits.follow()
        self.contents.drop_unused()
        self.record("marked", str(self.marks.documents()))
        self._db.commit()
        if removed := self.removals():
            self.lexical.purge(removed, self.passages.get)
            vectors_gone = self.vectors.purge(removed)
            if database.scrub(self._db, self.folder, self.scratch) and vectors_gone:
                self._db.execute("DELETE FROM removals")
                self._db.commit()

    def status(self, warnings: tuple[str, ...]) -> Status:
        return Status(
            documents=tuple(document for _, document in self.ledger.documents()),
            pending_vectors=self.pending_vectors(),
            passages=self.passages.count(),
            roots={name: str(root.path) for name, root in self.ledger.roots().items()},
            format=self.format,
            lexical=self.backend,
            models={"embedder": self.model_of("text"), "image": self.model_of("image")},
            warnings=warnings,
        )

    def backlog(self) -> tuple[str, ...]:
        """Warnings about work that an ingest has yet to finish."""
        notes = []
        if roots := ", ".join(sorted({root for root, _ in self.unfinished()})):
            notes.append(f"An ingest of {roots} has not finished, so some files may be missing")
        if outdated := len(self.ledger.outdated()):
            notes.append(f"Files that are held as they were at an earlier ingest: {outdated:,}")
        if unindexed := self.passages.count(after=self.lexical.last_id()):
            notes.append(f"{unindexed:,} passages are not yet in the lexical index")
        if pending := self.pending_vectors():
            vectors = "1 vector is" if pending == 1 else f"{pending:,} vectors are"
            notes.append(f"{vectors} pending, so some passages match by words only")
        if self.removals():
            notes.append("Removed text is not yet erased from all of the library's files")
        return tuple(f"{note}; `stackroom ingest` completes this." for note in notes)

    def removals(self) -> list[IdRange]:
        """Passages that are deleted, but not yet erased from every file."""
        return [(first, last) for first, last in self._db.execute("SELECT * FROM removals")]

    def close(self) -> None:
        self.vectors.close()
        if "lexical" in vars(self):
            self.lexical.close()
            del self.lexical


@contextmanager
def open_store(
    folder: Path, *, write: bool = False, create: bool = False, migrate: bool = True
) -> Iterator[Store]:
    """Without `migrate`, a reader leaves a library of an older format as it is."""
    opening = (
        database.writing(folder, create=create)
        if write
        else database.reading(folder, migrate=migrate)
    )
    with explaining_damage(folder), opening as db:
        store = Store(db, folder, write=write)
        try:
            yield store
        finally:
            store.close()
