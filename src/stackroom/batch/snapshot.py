"""A consistent copy of a library, for workers to read."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from stackroom.core.errors import LibraryError
from stackroom.index.sqlite.database import DATABASE, reading
from stackroom.index.store import open_store
from stackroom.models.adapters import IN_USE

_ATTEMPTS = 3


@contextmanager
def snapshot(library: Path, adapter: Path | None = None) -> Iterator[Path]:
    """The documents, their indexes and the adapter in use, without memory or settings."""
    with open_store(library) as store:
        indexes = [library / "vectors", library / store.backend]
        scratch = store.scratch if os.access(library, os.W_OK) else None
    for _ in range(_ATTEMPTS):
        with _private_folder(scratch) as copy:
            if _copy(library, indexes, copy):
                for file in (adapter, adapter.with_name(IN_USE)) if adapter else ():
                    (target := copy / file.relative_to(library)).parent.mkdir(0o700, True, True)
                    shutil.copyfile(file, target)
                yield copy
                return
    raise LibraryError(
        f"The library at {library} kept changing while it was copied for the workers. "
        "Try again when the ingest has finished."
    )


def _copy(library: Path, indexes: list[Path], copy: Path) -> bool:
    """Any change to an index adds or drops a file, so the copy is whole if none came or went."""
    before = _files(indexes)
    with reading(library) as db, suppress(FileNotFoundError):
        with closing(sqlite3.connect(copy / DATABASE)) as target:
            db.backup(target)
            target.execute("PRAGMA journal_mode = DELETE")
        for path in before:
            (copy / path.parent.name).mkdir(exist_ok=True)
            shutil.copyfile(path, copy / path.parent.name / path.name)
        return _files(indexes) == before
    return False


def _files(indexes: list[Path]) -> set[Path]:
    paths = (path for folder in indexes for path in folder.glob("*"))
    return {path for path in paths if path.suffix != ".lock" and not path.is_dir()}


@contextmanager
def _private_folder(parent: Path | None) -> Iterator[Path]:
    if parent:
        parent.mkdir(exist_ok=True)
    try:
        with TemporaryDirectory(dir=parent) as folder:
            yield Path(folder)
    finally:
        if parent:
            with suppress(OSError):  # An ingest may be using it.
                parent.rmdir()
