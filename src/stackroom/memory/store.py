"""A library's memory as a whole: changing it safely, and saying once what went wrong."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from stackroom.core.errors import LibraryError
from stackroom.index.store import Store, open_store
from stackroom.memory import database
from stackroom.memory.database import DamagedMemoryError, UnusableMemoryError
from stackroom.memory.finding_table import FindingTable
from stackroom.memory.originals import Originals
from stackroom.memory.updating import reconcile

_LINGERING = "Memory may still hold text of documents that have left the library."


class Memory:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._unsaid: list[str] = []
        self._problems: set[str] = set()

    @contextmanager
    def reading(self) -> Iterator[FindingTable]:
        with database.reading(self.folder) as db:
            yield FindingTable(db)

    @contextmanager
    def writing(self, *, scrub: bool = False) -> Iterator[FindingTable]:
        """What is saved is checked against the library before it is committed.

        The library is looked at afresh, under memory's lock. A removal then either shows here or
        has yet to do its own purge, so research that overlapped it cannot leave its text behind.
        """
        with database.writing(self.folder) as db:
            table = FindingTable(db)
            yield table
            with open_store(self.folder) as store, database.explained():
                changed = reconcile(table, Originals(store), time.time())
            if changed or scrub:
                database.scrub(db)

    def purge(self) -> None:
        """Erase what came from documents that have left the library."""
        if not database.exists(self.folder):
            return
        with self.excusing(_LINGERING):
            try:
                # Always scrubbed: an earlier run may have been killed just short of that.
                with self.writing(scrub=True) as table:
                    table.verify()  # Damage anywhere could hide a document's text.
            except DamagedMemoryError:
                database.erase(self.folder)
                self._unsaid.append("The library's memory was damaged, so it was erased.")

    def backlog(self, store: Store) -> tuple[str, ...]:
        """Warnings about memory's present state."""
        try:
            with self.reading() as table:
                cited = {origin.sha256 for origin in table.origins()}
        except UnusableMemoryError as error:
            return (str(error),)
        lingering = cited != Originals(store).names(cited).keys()
        return (f"{_LINGERING} `stackroom ingest` erases it.",) * lingering

    @contextmanager
    def excusing(self, consequence: str) -> Iterator[None]:
        """Turn a failure into a warning, which a long run of questions gets only once."""
        try:
            yield
        except LibraryError as error:
            if str(error) not in self._problems or consequence == _LINGERING:
                self._problems.add(str(error))
                self._unsaid.append(f"{consequence} {error}")

    def warnings(self) -> tuple[str, ...]:
        """Those that have not been given yet."""
        unsaid, self._unsaid = self._unsaid, []
        return tuple(unsaid)
