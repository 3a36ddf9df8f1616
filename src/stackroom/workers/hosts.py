"""Talking to one Dask worker, through the scheduler."""

import pickle
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass
from functools import cache
from typing import Any

from stackroom.workers import remote
from stackroom.workers.agreement import ClusterError, program
from stackroom.workers.connection import Client, awaited
from stackroom.workers.payloads import CHUNK_BYTES, Payload, spool, unpack
from stackroom.workers.remote import VisitEndedError
from stackroom.workers.serve import Reply

DaskFuture = Any

_running_program = cache(program)


@dataclass(frozen=True, slots=True)
class _Call:
    """Unpickling it makes the call. So the scheduler sees only bytes, and needs no Stackroom."""

    parts: tuple[object, ...]

    def __reduce__(self) -> tuple[Callable[..., Reply], tuple[object, ...]]:
        return remote.answer, self.parts


class Host:
    """One Dask worker, from when it is first seen until it is lost. Tasks are pinned to it."""

    def __init__(self, client: Client, address: str, slots: int) -> None:
        self.address = address
        self.slots = slots
        self.ready = False
        self.lost = threading.Event()
        self._client = client
        self._lease: DaskFuture | None = None

    def begin(self, silent_seconds: float) -> None:
        self._lease = self._submit(remote.begin, _running_program(), self.slots, silent_seconds)
        self._visit = self._wait(self._lease).visit

    def leave(self) -> None:
        """The worker stops this run's tasks, and erases its files."""
        self.lost.set()
        if self._lease is not None:
            self._lease.release()

    def run(self, payload: Payload) -> Any:
        name = uuid.uuid4().hex
        *early, last = range(0, payload.size, CHUNK_BYTES)
        for offset in early:
            self._ask(remote.receive, name, payload.read(offset))
        with spool(payload.folder) as reply:
            chunk = self._ask(remote.run, name, payload.read(last))
            while reply.write(chunk) == CHUNK_BYTES:
                chunk = self._ask(remote.fetch, name, reply.tell())
            return unpack(reply, payload.place)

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
            reply: Reply = awaited(self._client, future.result, until=self.lost.is_set)
        except (KilledWorker, CancelledError, OSError):
            raise VisitEndedError from None
        except (ImportError, AttributeError) as error:
            raise ClusterError(
                f"it lacks this version of Stackroom ({error}). Install it there, with the "
                "`cluster` extra, and start the worker again."
            ) from error
        return reply
