"""A library holds the documents' text, so only its owner may read any of its files."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

PRIVATE_FILE = 0o600
_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def create_private(path: Path) -> None:
    """SQLite gives its logs and journals the permissions of the database's own file."""
    with suppress(FileExistsError):
        path.touch(PRIVATE_FILE, exist_ok=False)


def exposed(folder: Path) -> Iterator[Path]:
    """What others have access to. Windows has no such modes: there a folder inherits its access."""
    if os.name != "posix":
        return
    # At the top, a hidden entry is the user's own, such as .git.
    ours = [entry for entry in folder.glob("[!.]*") if not entry.is_symlink()]
    for path in (folder.resolve(), *ours, *(below for top in ours for below in top.rglob("*"))):
        with suppress(FileNotFoundError):
            if not path.is_symlink() and path.stat().st_mode & _OTHERS:
                yield path


def restrict(folder: Path) -> None:
    for path in exposed(folder):
        with suppress(OSError):  # Some drives keep no permissions; `doctor` reports that.
            path.chmod(stat.S_IMODE(path.stat().st_mode) & ~_OTHERS)
