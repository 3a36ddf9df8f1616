"""From the paths that a user names to the roots that a library follows."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from stackroom.core.checksums import file_hash
from stackroom.core.errors import InputError
from stackroom.core.settings import PathLike
from stackroom.index.ledger import Ledger, Root
from stackroom.ingest.walk import label


@dataclass(frozen=True, slots=True)
class Scope:
    """A file or folder to bring in line. It need not exist, if its root does."""

    root: Root
    path: Path

    @property
    def prefix(self) -> str:
        return label(self.path.relative_to(self.root.path))


def lineage(file: str) -> list[str]:
    """The prefixes that take in a file: "", each folder above it, and itself."""
    return ["", *itertools.accumulate(file.split("/"), "{}/{}".format)]


def existing(path: PathLike) -> Path:
    given = Path(path).expanduser()
    if not given.exists():
        raise InputError(
            f"{given} does not exist. If it is on a drive, connect the drive. "
            "Nothing was removed from the library."
        )
    # A link to a file keeps its own name, as it does when its folder is ingested.
    return given.resolve() if given.is_dir() else given.parent.resolve() / given.name


def named_paths(given: Sequence[PathLike], library: Path) -> list[Path]:
    named = [existing(path) for path in given]
    if inside := [path for path in named if path.is_relative_to(library.resolve())]:
        raise InputError(
            f"{inside[0]} is in the library's own folder. A library cannot share a folder "
            "that holds other files: name a new or empty one with --library."
        )
    return named


def find_scopes(ledger: Ledger, paths: Sequence[Path], moved: Mapping[str, Path]) -> list[Scope]:
    """Follow these paths from now on. With none, the scopes are all that is followed already."""
    for name, folder in moved.items():
        _move(ledger, name, folder)
    followed = {scope.path: scope for scope in _followed(ledger)}
    # Outer folders first, so that those inside them become parts of the same root.
    scopes = [_follow(ledger, path, followed) for path in sorted(set(paths))] or _followed(ledger)
    if not scopes:
        raise InputError("The library follows no folder yet. Name one: `stackroom ingest FOLDER`.")
    for root in {scope.root for scope in scopes}:
        _require_present(ledger, root)
    chosen = set(scopes)
    return [
        scope
        for scope in scopes
        if chosen.isdisjoint(Scope(scope.root, folder) for folder in scope.path.parents)
    ]


def _followed(ledger: Ledger) -> list[Scope]:
    roots = ledger.roots()
    return [Scope(roots[name], roots[name].path / file) for name, file in ledger.targets()]


def _follow(ledger: Ledger, path: Path, followed: dict[Path, Scope]) -> Scope:
    """Keeps `followed` up to date."""
    for above in path, *path.parents:
        if above in followed:
            return Scope(followed[above].root, path)
    folder = path if path.is_dir() else path.parent
    root = _root_at(ledger, folder, may_have_moved=path.is_dir())
    ledger.save_root(root)
    ledger.follow(root.name, Scope(root, path).prefix)
    inside = [other for other in followed if other.is_relative_to(path)] if path == folder else []
    for inner in map(followed.pop, inside):
        if inner.root.name != root.name:
            ledger.unfollow(inner.root.name, inner.prefix)
    followed[path] = Scope(root, path)
    return followed[path]


def _root_at(ledger: Ledger, folder: Path, *, may_have_moved: bool) -> Root:
    roots = ledger.roots()
    for root in roots.values():
        if root.path == folder:
            return root
    for root in roots.values():
        if may_have_moved and not root.path.exists() and _holds_files_of(ledger, root, folder):
            return replace(root, path=folder, device=_device(folder))
    base = label(Path(folder.name)) or "root"
    names = itertools.chain([base], (f"{base}-{number}" for number in itertools.count(2)))
    name = next(name for name in names if name not in roots)
    return Root(name=name, path=folder, device=_device(folder))


def _holds_files_of(ledger: Ledger, root: Root, folder: Path) -> bool:
    """Whether every file of a vanished root is here. With any missing, only the user can tell."""
    files = {file: known for file, known in ledger.files(root.name).items() if known.sha256}
    return bool(files) and all(
        (folder / file).is_file() and file_hash(folder / file) == known.sha256
        for file, known in files.items()
    )


def _move(ledger: Ledger, name: str, folder: Path) -> None:
    ledger.require_root(name)
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    files = [file for file, known in ledger.files(name).items() if known.sha256]
    if files and not any((folder / file).exists() for file in files):
        raise InputError(
            f"{folder} holds none of the files of the root {name!r}, such as {files[0]}, so "
            "nothing was changed. Name the folder that holds them."
        )
    ledger.save_root(Root(name=name, path=folder, device=_device(folder)))


def _require_present(ledger: Ledger, root: Root) -> None:
    # An unplugged drive can leave its mount point behind, empty and on another device.
    if not root.path.is_dir() or (
        _device(root.path) != root.device and not any(root.path.iterdir())
    ):
        raise InputError(
            f"The folder {root.path} is missing, so nothing was changed. If it is on a drive, "
            f"connect it. If it has moved, run `stackroom ingest --root {root.name}=FOLDER`. "
            f"If it is gone for good, run `stackroom remove --root {root.name}`."
        )
    ledger.save_root(replace(root, device=_device(root.path)))


def _device(folder: Path) -> str:
    return str(folder.stat().st_dev)
