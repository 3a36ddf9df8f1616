"""Writing files so that no reader, no crash and no other writer ever sees half of one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from stackroom.core.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` once the block ends well.

    Its name is fixed, so that a rerun takes over what a killed process left. Work that may meet
    a second run of itself therefore holds `sole_writer`.
    """
    draft = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def sole_writer(lock: Path, target: Path) -> Iterator[None]:
    """Refuse to start while another run holds `lock`. A killed process holds none."""
    from filelock import FileLock, Timeout

    try:
        lock.parent.mkdir(parents=True, exist_ok=True)
        held = FileLock(lock).acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"Another run is writing to {target}. Wait for it to end, or name another output."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot write to {target}: {error.strerror or error}.") from error
    with held:
        yield
