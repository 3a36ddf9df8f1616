"""A Dask worker's side of a run: a private folder, and child processes that do the work."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from stackroom.workers.agreement import program, require_same
from stackroom.workers.payloads import CHUNK_BYTES, pack, unpack
from stackroom.workers.pool import LocalPool
from stackroom.workers.serve import Reply


class VisitEndedError(Exception):
    """The worker was lost, or has restarted and no longer has the run's files."""


@dataclass(frozen=True)
class Lease:
    """Dask keeps it as a task's result until the driver lets go or dies; the visit then ends."""

    visit: str


@dataclass(frozen=True, slots=True)
class _Visit:
    folder: Path
    pool: LocalPool


_visits: dict[str, _Visit] = {}


def answer(function: Callable[..., object], *args: object) -> Reply:
    """Dask would log a failed task's arguments, which hold documents and passwords."""
    try:
        return Reply(value=function(*args))
    except Exception as error:
        return Reply(error=error)


def begin(wanted: Mapping[str, str], size: int, silent_seconds: float) -> Lease:
    from distributed import get_worker

    require_same(wanted, program())
    with ExitStack() as stack:
        home = Path(get_worker().local_directory).absolute()
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory("", "stackroom-", home)))
        pool = stack.enter_context(LocalPool(size, silent_seconds=silent_seconds, home=folder))
        _visits[folder.name] = _Visit(folder, pool)
        stack.callback(_visits.pop, folder.name)
        lease = Lease(folder.name)
        weakref.finalize(lease, stack.pop_all().close)
    return lease


def receive(visit: str, payload: str, chunk: bytes) -> None:
    with (_find(visit).folder / payload).open("ab") as file:
        file.write(chunk)


def run(visit: str, payload: str, last_chunk: bytes) -> bytes:
    """Make the payload's call, and give the first chunk of its reply."""
    receive(visit, payload, last_chunk)
    found = _find(visit)
    path = found.folder / payload
    work = path.with_suffix(".files")
    try:
        found.pool.submit(_call, path, work).result()
    except Exception:
        path.unlink(missing_ok=True)
        _find(visit)  # If the visit's end stopped the task, the task is not to blame.
        raise
    finally:
        shutil.rmtree(work, ignore_errors=True)
    return fetch(visit, payload, 0)


def fetch(visit: str, payload: str, offset: int) -> bytes:
    """A short chunk is the last."""
    path = _find(visit).folder / payload
    with path.open("rb") as file:
        file.seek(offset)
        chunk = file.read(CHUNK_BYTES)
    if len(chunk) < CHUNK_BYTES:
        path.unlink()
    return chunk


def _find(visit: str) -> _Visit:
    try:
        return _visits[visit]
    except KeyError:
        raise VisitEndedError from None


def _call(payload: Path, work: Path) -> None:
    """In the child process. The reply takes the payload's place."""
    os.umask(0o077)
    work.mkdir()
    with payload.open("rb") as file:
        task, args, kwargs = unpack(file, work.joinpath)
    result = task(*args, **kwargs)
    with payload.open("wb") as file:
        pack(result, file, partial(_name_within, work))


def _name_within(folder: Path, path: Path) -> str | None:
    return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else None
