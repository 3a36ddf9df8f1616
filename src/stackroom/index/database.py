"""The SQLite file that is a library's truth: opening it, its format, and its one writer."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib.resources import files
from pathlib import Path

from stackroom.core.errors import LibraryError
from stackroom.index.privacy import PRIVATE_FILE, create_private, restrict

FORMAT = 1
DATABASE = "library.sqlite"
_LOG = f"{DATABASE}-wal"
_LOCK = "writer.lock"
_WAIT_SECONDS = 30
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)
DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """One consistent view of the library, whatever a writer does meanwhile."""
    if not (folder / DATABASE).is_file():
        raise _missing(folder)
    _refuse_newer(folder)
    with (
        _explained(folder),
        closing(_connect(folder, "immutable=1" if _is_frozen(folder) else "mode=rw")) as db,
    ):
        db.execute("PRAGMA query_only = ON")
        db.execute("BEGIN")
        if not _format(db, folder):
            raise _missing(folder)
        yield db


@contextmanager
def writing(folder: Path, *, create: bool) -> Iterator[sqlite3.Connection]:
    """The library's only writer. What it has not committed is rolled back."""
    from filelock import FileLock, Timeout

    with _explained(folder):
        if not (folder / DATABASE).is_file():
            if not create:
                raise _missing(folder)
            _claim(folder)
        _refuse_newer(folder)
        try:
            lock = FileLock(folder / _LOCK, mode=PRIVATE_FILE).acquire(blocking=False)
        except Timeout:
            raise LibraryError(
                f"Another process is writing to the library at {folder}. "
                "Try again when it has finished; searching works meanwhile."
            ) from None
        with lock, closing(_connect(folder, "mode=rw")) as db:
            found = _format(db, folder)
            restrict(folder)
            if not found:
                schema = files(__package__).joinpath("schema.sql").read_text(encoding="utf-8")
                db.execute("PRAGMA journal_mode = WAL")
                db.executescript(f"BEGIN; {schema} PRAGMA user_version = {FORMAT}; COMMIT;")
            db.execute("PRAGMA secure_delete = ON")
            try:
                yield db
            finally:
                restrict(folder)  # Tantivy and Lucene make their files as the umask has it.


def is_being_written(folder: Path) -> bool:
    from filelock import FileLock, Timeout

    try:
        with FileLock(folder / _LOCK, mode=PRIVATE_FILE).acquire(blocking=False):
            return False
    except OSError as error:
        return isinstance(error, Timeout)


def scrub(db: sqlite3.Connection) -> bool:
    """Leave no deleted bytes in the file or its log. False if a reader still holds them."""
    db.commit()
    # secure_delete misses copies of a row that moved between pages before it was deleted.
    db.execute("VACUUM")
    busy, _, _ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not busy


def _refuse_newer(folder: Path) -> None:
    """Before anything is touched: an ordinary connection folds a log into the file on closing."""
    for mode in ["immutable=1"] + ["mode=ro"] * os.access(folder / _LOG, os.F_OK):
        # Any other trouble is reported by the connection that follows.
        with suppress(sqlite3.DatabaseError), closing(_connect(folder, mode)) as db:
            _format(db, folder)


def _is_frozen(folder: Path) -> bool:
    """With no place for its shared-memory file, SQLite must be told that nothing will change."""
    log = folder / _LOG
    if not os.access(folder, os.W_OK):
        return not log.exists()
    with closing(_connect(folder, "mode=rw")) as db:
        try:
            db.execute("PRAGMA user_version")
        except sqlite3.OperationalError as error:
            is_full = error.sqlite_errorcode in _NO_ROOM
            return is_full and not (log.exists() and log.stat().st_size)
    return False


def _connect(folder: Path, mode: str) -> sqlite3.Connection:
    db = sqlite3.connect(f"{(folder / DATABASE).as_uri()}?{mode}", uri=True, timeout=_WAIT_SECONDS)
    db.row_factory = sqlite3.Row
    return db


def _format(db: sqlite3.Connection, folder: Path) -> int:
    found = int(db.execute("PRAGMA user_version").fetchone()[0])
    if found > FORMAT:
        raise LibraryError(
            f"The library at {folder} has format {found}, and this Stackroom reads up to "
            f"{FORMAT}. Upgrade Stackroom; the library was left untouched."
        )
    return found


def _claim(folder: Path) -> None:
    # A library clears its own subfolders, so it must not share a folder with other files.
    ours = ("stackroom.toml", _LOCK, DATABASE, ".")
    if folder.is_dir() and any(not entry.name.startswith(ours) for entry in folder.iterdir()):
        raise LibraryError(
            f"{folder} holds other files and is not a library. "
            "Name a new or empty folder with --library."
        )
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    create_private(folder / DATABASE)


def _missing(folder: Path) -> LibraryError:
    return LibraryError(
        f"There is no library at {folder}. "
        "Make one with `stackroom ingest FOLDER`, or name another with --library."
    )


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise
    except (OSError, sqlite3.DatabaseError) as error:
        code = getattr(error, "sqlite_errorcode", None)
        if code in _NO_ROOM or getattr(error, "errno", None) in DISK_FULL:
            advice = "The disk is full. Free some space and run the command again to complete it."
        elif code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            advice = "It is damaged. Restore it from a backup, or delete it and ingest again."
        else:
            advice = "Check the folder's permissions and free space, then try again."
        raise LibraryError(f"Cannot use the library at {folder}: {error}. {advice}") from error
