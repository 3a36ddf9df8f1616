"""Checking an index's files before native code, which may panic or crash, gets to read them."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

_QUICK_BYTES = 32 * 1024**2  # Reading a larger file would delay every command; `doctor` does it.


def seems_intact(path: Path, is_intact: Callable[[Path], bool]) -> bool:
    """Each file is read once in a process. One that is missing is for its reader to report."""
    try:
        status = path.stat()
        stamp = status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return status.st_size > _QUICK_BYTES or _remembered(is_intact, path, stamp)
    except FileNotFoundError:
        return True


@lru_cache(maxsize=4096)
def _remembered(is_intact: Callable[[Path], bool], path: Path, stamp: object) -> bool:
    return is_intact(path)
