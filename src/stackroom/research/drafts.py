"""An unfinished report's model calls, kept in the library so that the same command resumes it."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from stackroom.core.errors import LibraryError
from stackroom.index.privacy import create_private
from stackroom.models.cache import Cache, CachedModels, digest
from stackroom.models.roles import Models

_FOLDER = "drafts"


@contextmanager
def resuming(library: Path, key: object, models: Models, *, resume: bool) -> Iterator[Models]:
    """Models that repeat at once what they were asked before. A finished draft is deleted.

    A call is known by all its words, so no change to the library can make one stale.
    """
    folder = library / _FOLDER / digest(key)[:16]
    if not resume:
        shutil.rmtree(folder, ignore_errors=True)
    cache = _open(folder)
    if cache is None:
        yield models
        return
    with closing(cache):
        yield CachedModels(models, cache, "")
    shutil.rmtree(folder, ignore_errors=True)


def discard_drafts(library: Path) -> None:
    """They hold the words of documents, which may just have left the library."""
    shutil.rmtree(library / _FOLDER, ignore_errors=True)


def _open(folder: Path) -> Cache | None:
    """None in a read-only library, or for a damaged draft, which is dropped."""
    try:
        for each in folder.parent, folder:
            each.mkdir(0o700, exist_ok=True)
        create_private(folder / "calls.sqlite")
        return Cache(folder / "calls.sqlite")
    except (OSError, LibraryError):
        shutil.rmtree(folder, ignore_errors=True)
        return None
