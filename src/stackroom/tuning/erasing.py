"""An adapter can memorise text, so it goes when a document that it learned from does."""

import shutil
from pathlib import Path

from stackroom.core.errors import LibraryError
from stackroom.index.store import Store, open_store
from stackroom.models.adapters import TUNING
from stackroom.tuning.records import USES, Record, Use, records

ERASED = (
    "A document that tuning learned from has been removed or changed, so the adapter and its pairs "
    "were erased. `stackroom tune` starts afresh."
)


def purge_tuning(library: Path) -> tuple[str, ...]:
    """Erase what came from documents that have gone or changed, and warn of what that costs."""
    if not (folders := list((library / TUNING).glob("*/"))):
        return ()
    with open_store(library) as store:
        erased = [_purge(folder, store) for folder in folders]
    return (ERASED,) * any(erased)


def erase_all(library: Path) -> bool:
    with open_store(library, write=True):  # A run of `tune` would write it all again.
        existed = (library / TUNING).exists()
        _erase(library / TUNING)
    return existed


def _purge(folder: Path, store: Store) -> bool:
    for unfinished in folder.glob("*/.*.part"):
        _erase(unfinished)
    stale = {use: _stale(folder, use, store) for use in USES}
    if stale["learned"]:
        # The records go last, so that after a crash they still show that the rest must go.
        for path in set(folder.iterdir()) - {folder / "learned"}:
            _erase(path)
        for record in set(records(folder, "learned")) - set(stale["learned"]):
            _erase(record.path)
        _erase(folder)
        return True
    for record in stale["aside"] + stale["tied"]:
        _erase(record.path)
    return False


def _stale(folder: Path, use: Use, store: Store) -> list[Record]:
    kept, edits = records(folder, use), store.edits.numbers()
    held = store.holdings.names(record.sha256 for record in kept)
    return [r for r in kept if r.sha256 not in held or r.edit != edits.get(r.sha256, 0)]


def _erase(path: Path) -> None:
    try:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise LibraryError(
            f"Cannot erase {path}, which may hold documents' words: {error.strerror or error}."
        ) from error
