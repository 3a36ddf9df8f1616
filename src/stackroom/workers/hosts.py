"""Talking to a Dask scheduler, and through it to one worker."""

import asyncio
import pickle
import re
import threading
import time
import uuid
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import CancelledError, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

from stackroom.core.errors import InputError
from stackroom.workers import remote
from stackroom.workers.agreement import ClusterError, program
from stackroom.workers.parcels import CHUNK_BYTES, Parcel, spool, unpack
from stackroom.workers.remote import VisitEndedError
from stackroom.workers.serve import Reply

# Most of Dask's interface has no types.
Client = Any
DaskFuture = Any

POLL_SECONDS = 0.25
_CONNECT_SECONDS = 10
_REPLY_SECONDS = 60
# Given anything else, Dask may start a cluster of its own, or probe a public address.
_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:]+\]):(?P<port>\d{1,5})")

_running_program = cache(program)


@contextmanager
def connect(address: str) -> Iterator[Client]:
    """Certificates come from Dask's own configuration."""
    parts = _ADDRESS.fullmatch(address)
    if not parts or int(parts["port"]) > 65_535:
        raise InputError(
            f"{address!r} is not a scheduler's address. Give it as tls://host:8786 or "
            "tcp://host:8786."
        )
    try:
        dask = import_module("distributed")
    except ImportError as error:
        raise ClusterError(
            "A scheduler needs the `cluster` extra. Install it with: "
            "pip install 'stackroom[cluster]'"
        ) from error
    try:
        security = dask.Security()
        if address.startswith("tls://") and not security.tls_client_cert:
            raise ClusterError(
                "A tls:// scheduler needs a certificate. Set DASK_DISTRIBUTED__COMM__TLS__CA_FILE, "
                "DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT and "
                "DASK_DISTRIBUTED__COMM__TLS__CLIENT__KEY."
            )
        client = dask.Client(
            address, timeout=_CONNECT_SECONDS, security=security, set_as_default=False
        )
    except (OSError, RuntimeError) as error:
        raise ClusterError(
            f"Cannot reach a Dask scheduler at {address}: {error.__cause__ or error}. Check that "
            "it is running, that the address has the right tcp:// or tls://, and any certificates."
        ) from error
    try:
        yield client
    finally:
        with suppress(OSError):
            client.close(timeout=_CONNECT_SECONDS)


def list_workers(client: Client) -> dict[str, int]:
    """Each worker's address, with its number of threads."""
    deadline = time.monotonic() + _REPLY_SECONDS

    def is_lost() -> bool:
        return client.status != "running" or time.monotonic() > deadline

    try:
        if is_lost():
            raise ConnectionError
        return dict(_await(client, client.scheduler.ncores, until=is_lost))
    except (OSError, CancelledError) as error:
        raise ClusterError(
            "The connection to the scheduler was lost. Run the command again to do what is left."
        ) from error


@dataclass(frozen=True, slots=True)
class _Call:
    """Unpickling it makes the call. So the scheduler sees only bytes, and needs no Stackroom."""

    parts: tuple[object, ...]

    def __reduce__(self) -> tuple[Callable[..., Reply], tuple[object, ...]]:
        return remote.answer, self.parts


class Host:
    """One Dask worker, from when it is first seen until it is lost. Tasks are pinned to it."""

    def __init__(self, client: Client, address: str, seats: int) -> None:
        self.address = address
        self.seats = seats
        self.ready = False
        self.lost = threading.Event()
        self._client = client
        self._lease: DaskFuture | None = None

    def begin(self, silent_seconds: float) -> None:
        self._lease = self._submit(remote.begin, _running_program(), self.seats, silent_seconds)
        self._visit = self._wait(self._lease).visit

    def leave(self) -> None:
        """The worker stops this run's tasks, and erases its files."""
        self.lost.set()
        if self._lease is not None:
            self._lease.release()

    def run(self, parcel: Parcel) -> Any:
        name = uuid.uuid4().hex
        *early, last = range(0, parcel.size, CHUNK_BYTES)
        for offset in early:
            self._ask(remote.receive, name, parcel.read(offset))
        with spool() as reply:
            chunk = self._ask(remote.run, name, parcel.read(last))
            while reply.write(chunk) == CHUNK_BYTES:
                chunk = self._ask(remote.fetch, name, reply.tell())
            return unpack(reply, parcel.place)

    def _ask(self, function: Callable[..., object], *args: object) -> Any:
        return self._wait(self._submit(function, self._visit, *args))

    def _submit(self, *call: object) -> DaskFuture:
        if self.lost.is_set() or self._client.status != "running":
            raise VisitEndedError
        return self._client.submit(
            pickle.loads,
            pickle.dumps(_Call(call)),
            key=f"stackroom-{uuid.uuid4().hex}",
            workers=[self.address],
        )

    def _wait(self, future: DaskFuture) -> Any:
        reply = self._reply(future)
        if isinstance(reply.error, OSError):
            raise ClusterError(f"The worker {self.address} cannot use its disk: {reply.error}.")
        if reply.error is not None:
            raise reply.error
        return reply.value

    def _reply(self, future: DaskFuture) -> Reply:
        from distributed import KilledWorker

        try:
            reply: Reply = _await(self._client, future.result, until=self.lost.is_set)
        except (KilledWorker, CancelledError, OSError):
            raise VisitEndedError from None
        except (ImportError, AttributeError) as error:
            raise ClusterError(
                f"it lacks this version of Stackroom ({error}). Install it there, with the "
                "`cluster` extra, and start the worker again."
            ) from error
        return reply


def _await(client: Client, start: Callable[[], Awaitable[Any]], until: Callable[[], bool]) -> Any:
    """Dask's own blocking calls cannot be polled: a time-out breaks off the transfer."""

    async def call() -> Any:
        return await start()

    pending = asyncio.run_coroutine_threadsafe(call(), client.loop.asyncio_loop)
    while not wait([pending], POLL_SECONDS).done:
        if pending.cancelled() or until():
            pending.cancel()
            raise TimeoutError
    return pending.result()
