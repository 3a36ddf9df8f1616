"""The SQLite file that is a library's truth: opening it, its format, and its one writer."""

import os
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import get_args

from stackroom.core.errors import LibraryError
from stackroom.core.results import Backend
from stackroom.index.privacy import PRIVATE_FILE, create_private, restrict
from stackroom.index.sqlite import free_space
from stackroom.index.sqlite.failures import NO_ROOM, RETRY, DamagedLibraryError, explained
from stackroom.index.sqlite.file_systems import is_networked

FORMAT = 3
DATABASE = "library.sqlite"
_LOG = f"{DATABASE}-wal"
_LOCK = "writer.lock"
_WAIT_SECONDS = 30
_INDEXES = (*get_args(Backend), "vectors")

_Stamps = dict[str, tuple[int, int]]  # The size and time of each of a library's parts.


@contextmanager
def reading(folder: Path, *, migrate: bool = False) -> Iterator[sqlite3.Connection]:
    """One consistent view of the library, whatever a writer does meanwhile.

    One of an older format is shown as if it were migrated. With `migrate` it is, if it can be.
    """
    _require_unicode(folder)
    if not (folder / DATABASE).is_file():
        raise _missing(folder)
    if 0 < _refuse_newer(folder) < FORMAT and migrate and os.access(folder, os.W_OK):
        # It may be busy or its disk full, which is no reason not to answer.
        with suppress(LibraryError), writing(folder, create=False):
            pass
    with explained(folder), ExitStack() as stack:
        before = _stamps(folder)
        frozen = _is_frozen(folder)
        if frozen or not os.access(folder, os.W_OK):
            stack.enter_context(_watching(folder, before, frozen=frozen))
        db = stack.enter_context(closing(_connect(folder, "immutable=1" if frozen else "mode=rw")))
        _keep_text_here(db)
        db.execute("BEGIN")
        if not (found := _format(db, folder)):
            _require_unused(folder)
            raise _missing(folder)
        if found < FORMAT:
            from stackroom.index.sqlite.migration import overlay

            overlay(db, found)
        db.execute("PRAGMA query_only = ON")
        yield db


@contextmanager
def writing(folder: Path, *, create: bool) -> Iterator[sqlite3.Connection]:
    """The library's only writer. What it has not committed is rolled back."""
    from filelock import FileLock, Timeout

    _require_unicode(folder)
    with explained(folder):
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
            _keep_text_here(db)
            if not (found := _format(db, folder)):
                _require_unused(folder)
            restrict(folder)
            # Each time, as the library may have been copied to another kind of drive.
            db.execute(f"PRAGMA journal_mode = {'DELETE' if is_networked(folder) else 'WAL'}")
            if not found:
                create_tables(db)
            db.execute("PRAGMA secure_delete = ON")
            if 0 < found < FORMAT:
                from stackroom.index.sqlite.migration import migrate

                migrate(db, found)
            try:
                yield db
            finally:
                restrict(folder)  # Tantivy and Lucene make their files as the umask has it.


def create_tables(db: sqlite3.Connection) -> None:
    schema = files(__package__).joinpath("schema.sql").read_text(encoding="utf-8")
    db.executescript(f"BEGIN; {schema} PRAGMA user_version = {FORMAT}; COMMIT;")


def is_being_written(folder: Path) -> bool:
    from filelock import FileLock, Timeout

    try:
        with FileLock(folder / _LOCK, mode=PRIVATE_FILE).acquire(blocking=False):
            return False
    except OSError as error:
        return isinstance(error, Timeout)


def scrub(db: sqlite3.Connection, folder: Path, scratch: Path) -> bool:
    """Leave no deleted bytes in the file or its log. False if a reader still holds them."""
    db.commit()
    pages, free, has_pointer_maps = (
        db.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "auto_vacuum")
    )
    # When most of it has gone, a new file costs no more than the deleting did, and frees the room.
    in_place = 2 * free <= pages < free_space.MOST_PAGES and not has_pointer_maps
    if not in_place:
        _rewrite(db, scratch)
    busy, _, _ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not busy and (not in_place or _zero_unused(db, folder))


def _zero_unused(db: sqlite3.Connection, folder: Path) -> bool:
    command = [sys.executable, "-I", "-S", free_space.__file__, str(folder / DATABASE)]
    status = subprocess.run(command, capture_output=True, check=False).returncode
    db.execute("PRAGMA shrink_memory")  # Or a cached page would bring its old bytes back.
    if status == free_space.DAMAGED:
        raise DamagedLibraryError(folder, f"a page of {DATABASE} makes no sense")
    if 0 < status < free_space.BUSY:
        raise OSError(status, os.strerror(status))
    return status == 0


def _rewrite(db: sqlite3.Connection, scratch: Path) -> None:
    """A plain VACUUM would make its copy of the library in the temporary folder, or in memory."""
    scratch.mkdir(exist_ok=True)
    try:
        create_private(compact := scratch / DATABASE)
        db.execute("VACUUM INTO ?", (str(compact),))
        with closing(_connect(scratch, "immutable=1")) as copy:
            copy.backup(db, progress=_unless_busy)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _unless_busy(status: int, remaining: int, total: int) -> None:
    """A backup would otherwise wait for ever."""
    if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        raise LibraryError(f"The library is in use, so removed text is not yet erased. {RETRY}")


def _keep_text_here(db: sqlite3.Connection) -> None:
    """Sorts and the undoing of single statements would spill rows into the temporary folder."""
    db.execute("PRAGMA temp_store = MEMORY")


def _refuse_newer(folder: Path) -> int:
    """Before anything is touched: an ordinary connection folds a log into the file on closing.

    Gives the format, or 0 if that cannot be told yet.
    """
    found = 0
    for mode in ["immutable=1"] + ["mode=ro"] * os.access(folder / _LOG, os.F_OK):
        # Any other trouble is reported by the connection that follows.
        with (
            suppress(sqlite3.DatabaseError, UnicodeDecodeError),
            closing(_connect(folder, mode)) as db,
        ):
            found = _format(db, folder)
    return found


def _is_frozen(folder: Path) -> bool:
    """With no place for its shared-memory file, SQLite must be told that nothing will change."""
    log = folder / _LOG
    if is_networked(folder) or not os.access(folder, os.W_OK):
        return not log.exists() and _uses_log(folder)
    with closing(_connect(folder, "mode=rw")) as db:
        try:
            db.execute("PRAGMA user_version")
        except sqlite3.OperationalError as error:
            is_full = error.sqlite_errorcode in NO_ROOM
            return is_full and not (log.exists() and log.stat().st_size)
    return False


def _uses_log(folder: Path) -> bool:
    """Not by reading the header here: to close the file would drop this process's locks on it."""
    with closing(_connect(folder, "mode=ro&nolock=1")) as db:
        try:
            db.execute("PRAGMA user_version")
        except sqlite3.OperationalError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_CANTOPEN  # A log needs locks.
    return False


@contextmanager
def _watching(folder: Path, before: _Stamps, *, frozen: bool) -> Iterator[None]:
    """A reader that can take no locks cannot hold a writer off, but it can notice one."""
    changed = LibraryError(f"The library at {folder} changed while it was being read. {RETRY}")
    try:
        yield
    except Exception as error:
        if _stamps(folder) != before:
            raise changed from error
        raise
    if frozen and _stamps(folder) != before:
        raise changed


def _stamps(folder: Path) -> _Stamps:
    stamps = {}
    for name in DATABASE, _LOG, *_INDEXES:
        with suppress(FileNotFoundError):
            status = (folder / name).stat()
            if name != _LOG or status.st_size:  # Any connection may leave an empty log.
                stamps[name] = status.st_size, status.st_mtime_ns
    return stamps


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


def _require_unused(folder: Path) -> None:
    """Indexes beside an empty database are those of passages whose ids would be given out again."""
    if any((folder / name).exists() for name in _INDEXES):
        raise DamagedLibraryError(folder, f"{DATABASE} has been emptied")


def _require_unicode(folder: Path) -> None:
    try:
        str(folder).encode()
    except UnicodeEncodeError:
        shown = os.fsencode(folder).decode(errors="backslashreplace")
        raise LibraryError(
            f"A library cannot lie at {shown}, as the lexical index needs a path in UTF-8. "
            "Name another folder with --library, or rename this one."
        ) from None


def _missing(folder: Path) -> LibraryError:
    return LibraryError(
        f"There is no library at {folder}. "
        "Make one with `stackroom ingest FOLDER`, or name another with --library."
    )
