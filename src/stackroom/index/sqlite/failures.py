"""What an error of SQLite or of the disk means for a library, and what to do about it."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from stackroom.core.errors import LibraryError

NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)
DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_OF_THE_MACHINE = ("CANTOPEN", "IOERR", "NOLFS", "NOMEM", "PERM", "PROTOCOL", "READONLY")
RETRY = "Try again when the other command has finished."


class DamagedLibraryError(LibraryError):
    def __init__(self, folder: Path, cause: object) -> None:
        super().__init__(
            f"Cannot use the library at {folder}: {cause}. "
            "It is damaged. Restore it from a backup, or delete its folder and ingest again."
        )


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.DatabaseError) as error:
        name = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
        code = getattr(error, "sqlite_errorcode", None)
        if code in NO_ROOM or getattr(error, "errno", None) in DISK_FULL:
            advice = "The disk is full. Free some space and run the command again to complete it."
        elif name.startswith(("CORRUPT", "NOTADB")):
            raise DamagedLibraryError(folder, without_text(error)) from error
        elif name.startswith(("BUSY", "LOCKED")):
            advice = RETRY
        elif isinstance(error, OSError) or name.startswith(_OF_THE_MACHINE):
            advice = "Check the folder's permissions and free space, then try again."
        else:
            raise  # Damage, or a mistake of ours: `integrity.explaining_damage` tells which.
        raise LibraryError(f"Cannot use the library at {folder}: {error}. {advice}") from error


def without_text(error: Exception) -> str:
    """SQLite's complaint, less the document that it may go on to quote."""
    return str(error).partition(" with text ")[0]
