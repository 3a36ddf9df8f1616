"""Telling that a library has changed, without opening it."""

import time
from contextlib import suppress
from pathlib import Path

from stackroom.index.sqlite.database import DATABASE

# A commit shows a little after its file's time, and some drives keep times to two seconds.
_SETTLED_SECONDS = 2


def revision(folder: Path) -> str:
    stamps = []
    for path in folder / DATABASE, folder / f"{DATABASE}-wal":
        with suppress(OSError):
            status = path.stat()
            if status.st_size:  # Any reader may leave an empty log.
                is_settled = time.time() - status.st_mtime > _SETTLED_SECONDS
                stamps.append(f"{status.st_size}:{status.st_mtime_ns}:{is_settled:d}")
    return " ".join(stamps)
