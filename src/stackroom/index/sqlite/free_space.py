"""Zeroing the unused bytes of an SQLite file, in place (sqlite.org/fileformat2.html, 1.5-1.6).

`secure_delete` zeroes a row where it lies. But a row that once moved to another page has left a
copy in the unused middle of the first, and a change that was rolled back may have left rows in
free pages. SQLite's only cure is to write the whole file anew.

No byte that SQLite reads is changed, so readers may go on, and an interruption harms nothing.
This runs as a process of its own, since closing the file would drop every lock that the caller's
process has on it. It imports nothing of Stackroom, and so starts quickly.
"""

import os
import sqlite3
import struct
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

# Other pages open with a page number, whose first byte below this is never a B-tree page's type.
MOST_PAGES = 2 << 24
BUSY, DAMAGED = 250, 251  # Exit statuses. A lower one is an errno.

_HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}  # Of a B-tree page, by its type.
_CELLS_AND_START = struct.Struct(">3xHH")
_BLOCK_BYTES = 2**18
_LOCK_BYTE = 2**30  # Its page holds nothing, and some systems refuse to read it.


class DamagedPageError(Exception):
    pass


def _unused_part(page: bytes) -> tuple[int, int]:
    """From the end of a B-tree page's cell pointers to its first cell. Other pages have none."""
    if (header := _HEADER_BYTES.get(page[0])) is None:
        return 0, 0
    cells, start = _CELLS_AND_START.unpack_from(page)
    return header + 2 * cells, start or 65_536


def _require_no_cell_in(page: bytes, start: int, stop: int) -> None:
    """A damaged header must not cost the rows that are still whole."""
    header = _HEADER_BYTES[page[0]]
    if not start <= stop <= len(page):
        raise DamagedPageError
    if any(cell < stop for (cell,) in struct.iter_unpack(">H", page[header:start])):
        raise DamagedPageError


def _free_pages(file: BinaryIO, size: int, count: int) -> set[int]:
    """The leaves of the free list. Its trunks hold only page numbers."""
    file.seek(32)
    trunk, listed = struct.unpack(">II", file.read(8))
    trunks: set[int] = set()
    leaves: set[int] = set()
    while 1 < trunk <= count and trunk not in trunks:
        trunks.add(trunk)
        file.seek((trunk - 1) * size)
        trunk, held, *numbers = struct.unpack(f">{size // 4}I", file.read(size))
        leaves.update(numbers[:held])
    if trunk or len(trunks) + len(leaves) != listed:
        raise DamagedPageError
    return leaves


def _pages(file: BinaryIO, size: int, count: int) -> Iterator[tuple[int, bytes]]:
    """With their offsets. Not the first, which holds only the tables' definitions."""
    for block in range(0, size * count, _BLOCK_BYTES):
        start = file.seek(block + size * (block in (0, _LOCK_BYTE)))
        data = file.read(min(block + _BLOCK_BYTES, size * count) - start)
        if start + len(data) < min(block + _BLOCK_BYTES, size * count):
            raise DamagedPageError
        for at in range(0, len(data), size):
            yield start + at, data[at : at + size]


def _leftovers(file: BinaryIO, size: int, count: int) -> Iterator[tuple[int, int]]:
    """The offset and length of each unused part that is not yet zero."""
    free, zeros = _free_pages(file, size, count), bytes(size)
    for offset, page in _pages(file, size, count):
        is_free = offset // size + 1 in free
        start, stop = (0, size) if is_free else _unused_part(page)
        if not zeros.startswith(page[start:stop]):
            if not is_free:
                _require_no_cell_in(page, start, stop)
            yield offset + start, stop - start


def zero_unused(path: Path) -> bool:
    """False if a log holds newer pages than the file."""
    with (
        path.open("rb+", buffering=0) as file,
        closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True)) as db,
    ):
        # Its own lock, as it may outlive a caller that is killed. With the log empty, and nobody
        # able to add to it, nothing else writes to the file.
        db.execute("BEGIN IMMEDIATE")
        if (log := Path(f"{path}-wal")).exists() and log.stat().st_size:
            return False
        size, count = (db.execute(f"PRAGMA page_{x}").fetchone()[0] for x in ("size", "count"))
        for offset, length in list(_leftovers(file, size, count)):
            file.seek(offset)
            while length:
                length -= file.write(bytes(length))
        os.fsync(file.fileno())
    return True


if __name__ == "__main__":
    try:
        sys.exit(0 if zero_unused(Path(sys.argv[1])) else BUSY)
    except OSError as error:
        sys.exit(error.errno or 1)
    except sqlite3.OperationalError:
        sys.exit(BUSY)
    except (DamagedPageError, sqlite3.DatabaseError, struct.error, IndexError):
        sys.exit(DAMAGED)
