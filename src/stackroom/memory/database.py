"""Memory's own SQLite file, lock and format, apart from the library's."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path

from stackroom.core.errors import LibraryError
from stackroom.index.privacy import PRIVATE_FILE, create_private

FORMAT = 3
DATABASE = "memory.sqlite"
LOCK = "memory.lock"
_WAIT_SECONDS = 10.0
_START_AFRESH = "`stackroom memory forget --all` starts it afresh"


class UnusableMemoryError(LibraryError):
    """Memory cannot be read or written. The rest of the library is unaffected."""


class DamagedMemoryError(UnusableMemoryError):
    def __init__(self, cause: object) -> None:
        super().__init__(f"The library's memory is damaged ({cause}); {_START_AFRESH}.")


def exists(folder: Path) -> bool:
    return (folder / DATABASE).exists()


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """Takes no lock and makes no file, so it works in a read-only library."""
    with explained():
        if exists(folder):
            with closing(_connect(f"{(folder / DATABASE).as_uri()}?mode=rw")) as db:
                db.execute("BEGIN")
                if _format(db):
                    yield db
                    return
        with closing(_connect(":memory:")) as db:
            _create(db)
            yield db


@contextmanager
def copying(folder: Path) -> Iterator[sqlite3.Connection]:
    """A private copy, whose changes are not kept."""
    with explained(), closing(_connect(":memory:")) as copy:
        with reading(folder) as db:
            db.backup(copy)
        yield copy


@contextmanager
def writing(folder: Path) -> Iterator[sqlite3.Connection]:
    """Commits at the end. The journal is a rollback one, so no log keeps old text."""
    with _locked(folder):
        create_private(folder / DATABASE)
        with closing(_connect(f"{(folder / DATABASE).as_uri()}?mode=rw")) as db:
            if not _format(db):
                _create(db)
            # A finding of an earlier format lacks only fields that have defaults.
            db.execute(f"PRAGMA user_version = {FORMAT}")
            yield db
            db.commit()


def scrub(db: sqlite3.Connection) -> None:
    """Leave no deleted bytes in the file."""
    db.commit()
    db.execute("VACUUM")


def verify(folder: Path) -> None:
    with reading(folder) as db:
        (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise DamagedMemoryError(" ".join(verdict.split()))


def erase(folder: Path) -> None:
    with _locked(folder):
        for name in (f"{DATABASE}-journal", DATABASE):
            (folder / name).unlink(missing_ok=True)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    with explained():
        try:
            lock = FileLock(folder / LOCK, mode=PRIVATE_FILE).acquire(timeout=_WAIT_SECONDS)
        except Timeout:
            raise UnusableMemoryError("Another process is writing the library's memory.") from None
        with lock:
            yield


def _connect(uri: str) -> sqlite3.Connection:
    db = sqlite3.connect(uri, uri=True, timeout=_WAIT_SECONDS)
    # VACUUM would otherwise copy the documents' words to a shared temporary folder.
    db.executescript(
        "PRAGMA temp_store = MEMORY; PRAGMA secure_delete = ON; PRAGMA foreign_keys = 1"
    )
    return db


def _create(db: sqlite3.Connection) -> None:
    schema = files(__package__).joinpath("schema.sql").read_text(encoding="utf-8")
    db.executescript(f"BEGIN; {schema} PRAGMA user_version = {FORMAT}; COMMIT;")


def _format(db: sqlite3.Connection) -> int:
    found = int(db.execute("PRAGMA user_version").fetchone()[0])
    if found > FORMAT:
        raise UnusableMemoryError(
            f"The library's memory has format {found}, and this Stackroom reads up to {FORMAT}. "
            f"Upgrade Stackroom, or {_START_AFRESH}."
        )
    return found


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except sqlite3.ProgrammingError:
        raise
    except (OSError, sqlite3.DatabaseError, UnicodeDecodeError) as error:
        # Any other complaint, such as a missing table, is about what the file holds.
        passing = ("BUSY", "CANTOPEN", "FULL", "IOERR", "LOCKED", "NOMEM", "PERM", "READONLY")
        code = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
        if isinstance(error, OSError) or code.startswith(passing):
            raise UnusableMemoryError(f"Cannot use the library's memory: {error}.") from error
        raise DamagedMemoryError(error) from error
