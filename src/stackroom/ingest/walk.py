"""Listing the files below a folder, with a reason for each that will not be opened."""

import os
import stat
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from stackroom.index.contents import Outcome
from stackroom.index.ledger import HIDDEN

# FAT keeps times to two seconds, so a file this fresh could change again unnoticed.
_SETTLED_NANOSECONDS = 2_000_000_000


@dataclass(frozen=True, slots=True, kw_only=True)
class ListedFile:
    file: str  # Below the root, with "/".
    path: Path
    size: int = 0
    signature: str | None = None  # None where it cannot vouch that the file is unchanged.
    problem: Outcome | None = None


def walk(root: Path, start: Path, library: Path) -> Iterator[ListedFile]:
    """Follows links, but enters each folder once and by its real name where it has one here."""
    entered: set[Path] = set()  # Not by number, which some network drives give as 0 for all.
    library = library.resolve()
    # Each entry's name and real path come from its folder's, or deep ones would cost far more.
    waiting: deque[tuple[Path, str, Path | None]] = deque(
        [(start, label(start.relative_to(root)), None)]
    )
    while waiting:
        path, file, real = waiting.popleft()
        try:
            status = path.stat()
            if path != start and path.name.startswith("."):
                if path.resolve() != library:
                    yield _skipped(file, path, HIDDEN)
            elif stat.S_ISREG(status.st_mode):
                settled = time.time_ns() - status.st_ctime_ns > _SETTLED_NANOSECONDS
                mark = signature(status) if settled else None
                yield ListedFile(file=file, path=path, size=status.st_size, signature=mark)
            elif not stat.S_ISDIR(status.st_mode):
                yield _skipped(file, path, "not a regular file")
            elif (real := real or path.resolve()) in entered:
                yield _skipped(file, path, "a link to a folder that is already read")
            elif real != library:
                entered.add(real)
                entries = [
                    (
                        entry,
                        f"{file}/{label(Path(entry.name))}".removeprefix("/"),
                        None if entry.is_symlink() else real / entry.name,
                    )
                    for entry in sorted(path.iterdir())
                ]
                waiting.extendleft(reversed([entry for entry in entries if entry[2]]))
                waiting.extend(entry for entry in entries if not entry[2])
        except OSError as error:
            yield ListedFile(file=file, path=path, problem=cannot_open(error))


def signature(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def label(relative: Path) -> str:
    """A relative path as text, even where its bytes are in no encoding."""
    text = os.fsencode(relative.as_posix()).decode("utf-8", "backslashreplace")
    return "" if text == "." else text


def cannot_open(error: OSError) -> Outcome:
    return Outcome(state="failed", reason=f"cannot be opened: {error.strerror}")


def _skipped(file: str, path: Path, reason: str) -> ListedFile:
    return ListedFile(file=file, path=path, problem=Outcome(state="skipped", reason=reason))
