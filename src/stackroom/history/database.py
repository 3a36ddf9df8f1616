"""The history's folder and its SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

from stackroom.core.errors import LibraryError
from stackroom.index.privacy import create_private

FORMAT = 1
FOLDER = "history"
DATABASE = "history.sqlite"
DOWNLOADS = "downloads"
CHECKPOINTS = "*.cells"
_WAIT_SECONDS = 30


def connect(folder: Path | None) -> sqlite3.Connection:
    """With no folder, the history is in memory. Its user must keep threads from overlapping."""
    if folder:
        folder.mkdir(0o700, exist_ok=True)
        create_private(folder / DATABASE)
    place = folder / DATABASE if folder else ":memory:"
    db = sqlite3.connect(place, _WAIT_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        db.row_factory = sqlite3.Row
        # SQLite's default journal is deleted at each commit. A log would keep erased text.
        db.executescript(
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY"
        )
        found = db.execute("PRAGMA user_version").fetchone()[0]
        if found > FORMAT:
            raise LibraryError(
                f"{place} has format {found}, and this Stackroom reads up to {FORMAT}, so it was "
                "left as it is. Upgrade Stackroom."
            )
        if not found:
            schema = files(__package__).joinpath("schema.sql").read_text(encoding="utf-8")
            db.executescript(f"BEGIN; {schema} PRAGMA user_version = {FORMAT}; COMMIT;")
    except BaseException:
        db.close()
        raise
    return db


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


@contextmanager
def explained(folder: Path | None) -> Iterator[None]:
    try:
        yield
    except (sqlite3.OperationalError, OSError) as error:
        raise LibraryError(
            f"The conversations, reports and grids in {folder} cannot be read or changed: {error}."
        ) from error
    except sqlite3.DatabaseError as error:
        if type(error) is not sqlite3.DatabaseError:
            raise
        raise LibraryError(
            f"The conversations, reports and grids in {folder} are damaged: {error}. "
            "Restore that folder from a backup, or delete it."
        ) from error
