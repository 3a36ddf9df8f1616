"""Where the files that a saved result cites are on this machine."""

import os
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath

from stackroom.checks.saved.citations import Cited
from stackroom.core.errors import InputError
from stackroom.core.settings import PathLike, library_folder
from stackroom.documents.originals import relocated
from stackroom.index.sqlite.database import DATABASE
from stackroom.index.store import Store, open_store


@dataclass(frozen=True, slots=True)
class CitedFile:
    file: Path
    doc: str


def locate(
    citations: Sequence[Cited], roots: Mapping[str, PathLike], library: PathLike | None
) -> list[tuple[Cited, CitedFile | None]]:
    """By `roots`, else by a path that the saved file gives, else by the library."""
    given = _folders(roots, {cited.root for cited in citations})
    folder = library_folder(library)
    found: list[tuple[Cited, CitedFile | None]] = []
    store = None
    with ExitStack() as stack:
        for cited in citations:
            place = CitedFile(Path(cited.path), cited.doc) if _is_absolute(cited.path) else None
            if cited.root in given:
                place = _below(given[cited.root], cited)
            elif not (place and os.access(place.file, os.F_OK)) and (
                library is not None or (folder / DATABASE).is_file()
            ):
                store = store or stack.enter_context(open_store(folder))
                place = _in_library(store, cited) or place
            found.append((cited, place))
    return found


def _folders(roots: Mapping[str, PathLike], cited: Collection[str]) -> dict[str, Path]:
    folders = {name: Path(folder).expanduser().absolute() for name, folder in roots.items()}
    for name, folder in folders.items():
        if cited and name not in cited:
            known = ", ".join(sorted(cited))
            raise InputError(f"Nothing is cited from a root named {name!r}. The roots: {known}.")
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder.")
    return folders


def _in_library(store: Store, cited: Cited) -> CitedFile | None:
    if root := store.ledger.roots().get(cited.root):
        return _below(root.path, cited)
    # The folder above it may have taken the root over, or this library calls it otherwise.
    held = store.holdings.content_of(cited.sha256)
    names = [] if held is None else store.ledger.names(held)
    return CitedFile(Path(names[0].path), names[0].doc) if names else None


def _below(root: Path, cited: Cited) -> CitedFile:
    if _is_absolute(cited.path):
        return CitedFile(relocated(cited.path, cited.doc, root), cited.doc)
    return CitedFile(root / cited.path, cited.doc)


def _is_absolute(path: str) -> bool:
    """On whichever system saved it."""
    return PurePosixPath(path).is_absolute() or PureWindowsPath(path).is_absolute()
