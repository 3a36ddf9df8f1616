"""Taking out of the history all that came from documents which have left the library."""

import json
import shutil
import sqlite3
from collections.abc import Collection
from contextlib import closing, suppress
from pathlib import Path

from stackroom.core.errors import LibraryError
from stackroom.core.files import replacing
from stackroom.history import database
from stackroom.index.privacy import create_private
from stackroom.index.store import open_store

_GONE = "sha256 NOT IN (SELECT sha256 FROM held)"
_LINGERING = "The web reader's history may still hold text of documents that have left the library."


def purge_history(library: Path) -> tuple[str, ...]:
    """For whatever changes a library, whether or not a server is running. Gives warnings.

    A history that cannot be purged is left as it is, since it holds a person's own work.
    """
    folder = library / database.FOLDER
    try:
        if (folder / database.DATABASE).exists():
            with database.explained(folder), closing(database.connect(folder)) as db:
                follow(db, library, folder)
    except LibraryError as error:
        return (f"{_LINGERING} {error}",)
    return ()


def follow(db: sqlite3.Connection, library: Path, folder: Path | None) -> None:
    """The library is looked at under the history's lock, so that no save falls in between."""
    with database.transaction(db):
        with open_store(library) as store:
            held = store.holdings.hashes()
        before = {row[0] for row in db.execute("SELECT sha256 FROM held")}
        db.executemany("INSERT INTO held VALUES (?)", zip(held - before))
        if not (gone := before - held):
            return
        db.executemany("DELETE FROM held WHERE sha256 = ?", zip(gone))
        db.execute("UPDATE departures SET count = count + 1")
        db.execute("UPDATE jobs SET whole = NULL WHERE whole IS NOT NULL")
        erase(db, folder)
        if folder:
            shutil.rmtree(folder / database.DOWNLOADS, ignore_errors=True)
            for draft in folder.glob(f".{database.CHECKPOINTS}.part"):  # Left by a kill.
                draft.unlink(missing_ok=True)
    db.execute("VACUUM")  # secure_delete misses the copies of a row that moved between pages.


def erase(db: sqlite3.Connection, folder: Path | None) -> None:
    """What rests on a document that is not in `held`."""
    citing = f"SELECT job FROM sources WHERE {_GONE}"
    db.execute(f"UPDATE jobs SET cited = NULL, whole = NULL WHERE id IN ({citing})")
    db.execute(f"DELETE FROM sources WHERE job IN ({citing})")
    db.execute(
        "UPDATE jobs SET state = 'erased'"
        " WHERE state = 'done' AND kind != 'conversation' AND coalesce(cited, whole) IS NULL"
    )
    db.execute(f"DELETE FROM parts WHERE sha256 IS NOT NULL AND {_GONE}")
    if checkpoints := list(folder.glob(database.CHECKPOINTS)) if folder else []:
        held = {row[0] for row in db.execute("SELECT sha256 FROM held")}
        for path in checkpoints:
            _keep_cells_of(held, path)


def _keep_cells_of(held: Collection[str], path: Path) -> None:
    """A grid's checkpoint has a cell on each line, with its document's hash."""
    lines, kept = path.read_bytes().splitlines(keepends=True), []
    for line in lines:
        with suppress(ValueError, KeyError, TypeError):  # A kill may have cut a line short.
            kept += [line] * (json.loads(line)["sha256"] in held)
    if kept != lines:
        with replacing(path) as draft:
            create_private(draft)
            draft.write_bytes(b"".join(kept))
