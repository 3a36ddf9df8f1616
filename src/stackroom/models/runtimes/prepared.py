"""What is slow to work out from a model and the same every time, kept between processes.

Nothing here is needed, so a folder that is read-only, full or damaged costs only time.
"""

import hashlib
import os
import shutil
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

_MOST_BYTES = 3 << 30  # Twice what a profile needs. Entries unused for longest make way.
_CHECKSUM = "crc32"
_CHUNK_BYTES = 1 << 20


@dataclass(frozen=True, slots=True)
class Prepared:
    root: Path

    def load(
        self, model: Path, variant: str, write: Callable[[Path], object], read: Callable[[Path], T]
    ) -> T | None:
        """Read the folder that `write` fills the first time. None if it cannot be kept."""
        # The native libraries' errors have no narrower base. One that is the model's own fault
        # comes again when the caller does without.
        with suppress(Exception):
            stat = model.stat()
            key = repr((str(model), stat.st_size, stat.st_mtime_ns, variant))
            entry = self.root / hashlib.sha256(key.encode()).hexdigest()[:32]
            if not _is_intact(entry):
                self._make(entry, write)
            with suppress(OSError):
                os.utime(entry)
            return read(entry)
        return None

    def _make(self, entry: Path, write: Callable[[Path], object]) -> None:
        draft = self.root / f"draft-{os.urandom(8).hex()}"
        draft.mkdir(parents=True)
        try:
            write(draft)
            (draft / _CHECKSUM).write_bytes(_checksum(draft))
            if not _is_intact(entry):  # Another process may have been quicker.
                shutil.rmtree(entry, ignore_errors=True)
                self._make_room()
                draft.rename(entry)
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def _make_room(self) -> None:
        newest, *older = sorted(self.root.glob("*/"), key=lambda entry: -entry.stat().st_mtime_ns)
        total = _size(newest)
        for entry in older:
            total += _size(entry)
            if total > _MOST_BYTES:
                shutil.rmtree(entry, ignore_errors=True)


def _size(entry: Path) -> int:
    return sum(file.stat().st_size for file in entry.iterdir())


def _is_intact(entry: Path) -> bool:
    """The runtimes would take a changed byte for another number."""
    try:
        return (entry / _CHECKSUM).read_bytes() == _checksum(entry)
    except OSError:
        return False


def _checksum(entry: Path) -> bytes:
    value = 0
    for path in sorted(set(entry.iterdir()) - {entry / _CHECKSUM}):
        with path.open("rb") as file:
            while chunk := file.read(_CHUNK_BYTES):
                value = zlib.crc32(chunk, value)
    return b"%08x" % value
