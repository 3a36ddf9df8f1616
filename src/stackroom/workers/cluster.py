"""An Executor whose tasks run on Dask workers, which may come and go and share no files.

Dask would run a task on any worker, but ours need one that has been checked and stocked. So each
worker gets a thread here for each of its slots, and those threads take tasks from one queue.
"""

import itertools
import queue
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ParamSpec, Self, TypeVar

from stackroom.workers.addresses import Scheduler
from stackroom.workers.agreement import ClusterError
from stackroom.workers.connection import POLL_SECONDS, Client, list_workers
from stackroom.workers.hosts import Host
from stackroom.workers.payloads import Payload
from stackroom.workers.pool import WorkerLostError
from stackroom.workers.remote import VisitEndedError

P = ParamSpec("P")
T = TypeVar("T")

_PATIENCE_SECONDS = 30  # With no worker at all.
_PAUSE_SECONDS = 5  # A worker that is gone or paused for longer loses its tasks to the others.
_MOST_LOSSES = 4
_MOST_CRASHES = 2  # The first may come from a machine that was shutting down.


@dataclass(order=True, slots=True)
class _Job:
    number: int
    pack: Callable[[], Payload] = field(compare=False)
    future: Future[Any] = field(compare=False, default_factory=Future)
    losses: int = field(compare=False, default=0)


class ClusterPool:
    """A task's paths travel: it gets copies, and files that its result names are brought back.

    Tasks run in the workers' child processes, so one that crashes or hangs costs only itself.
    """

    def __init__(
        self,
        scheduler: Scheduler,
        client: Client,
        setup: Sequence[Payload],
        *,
        slots: int | None = None,
        silent_seconds: float = threading.TIMEOUT_MAX,
    ) -> None:
        """Each worker runs `setup` first, then `slots` tasks at once: by default one a thread."""
        self._scheduler = scheduler
        self._client = client
        self._setup = setup
        self._slots = slots
        self._silent_seconds = silent_seconds
        self._hosts: dict[str, Host] = {}
        self._last_seen: dict[str, float] = {}
        self._queue: queue.PriorityQueue[_Job] = queue.PriorityQueue()
        self._numbers = itertools.count()
        self._unfinished: set[Future[Any]] = set()
        self._false_starts = 0
        self._started: Future[None] = Future()
        self._stopped: Future[None] = Future()  # Its exception is the cause.
        self._watcher = self._thread(self._watch)

    @property
    def size(self) -> int:
        return sum(host.slots for host in list(self._hosts.values())) or 1

    def submit(self, task: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        job = _Job(
            next(self._numbers), partial(Payload, self._scheduler.library, task, *args, **kwargs)
        )
        self._unfinished.add(job.future)
        job.future.add_done_callback(self._unfinished.discard)
        if self._stopped.done():
            self._stopped.result()
        self._queue.put(job)
        return job.future

    def __enter__(self) -> Self:
        """Waits until the workers that are there now have been set up."""
        self._watcher.start()
        try:
            self._started.result()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self._stop(WorkerLostError("was stopped"))
        self._watcher.join()
        for address in list(self._hosts):
            self._hosts.pop(address).leave()
        for payload in self._setup:
            payload.close()

    def _thread(self, work: Callable[[], None]) -> threading.Thread:
        """Whatever it raises stops the run, so that nobody waits for a thread that has died."""

        def guarded() -> None:
            try:
                work()
            except BaseException as error:
                self._stop(error)

        return threading.Thread(target=guarded, daemon=True)

    def _stop(self, cause: BaseException) -> None:
        for future in (self._stopped, self._started):
            _fail(future, cause)
        for future in list(self._unfinished):
            _fail(future, cause)

    def _watch(self) -> None:
        staffed = time.monotonic()
        while not self._stopped.done():
            self._follow(list_workers(self._client))
            if self._hosts:
                staffed = time.monotonic()
                if all(host.ready for host in self._hosts.values()):
                    _settle(self._started, None)
            elif time.monotonic() - staffed > _PATIENCE_SECONDS:
                raise ClusterError(
                    f"The scheduler has had no workers for {_PATIENCE_SECONDS} seconds, or only "
                    "ones that are paused for lack of memory. Start some with `dask worker`, then "
                    "run the command again to do what is left."
                )
            time.sleep(POLL_SECONDS)

    def _follow(self, present: dict[str, int]) -> None:
        now = time.monotonic()
        self._last_seen |= dict.fromkeys(present, now)
        for address, host in list(self._hosts.items()):
            if now - self._last_seen[address] > _PAUSE_SECONDS or host.lost.is_set():
                self._hosts.pop(address).leave()
        for address in present.keys() - self._hosts.keys():
            self._scheduler.require_private(address)
            self._hosts[address] = Host(self._client, address, self._slots or present[address])
            self._thread(partial(self._welcome, self._hosts[address])).start()

    def _welcome(self, host: Host) -> None:
        try:
            host.begin(self._silent_seconds)
            for payload in self._setup:
                host.run(payload)
        except VisitEndedError:
            self._give_up_on(host)
            self._false_starts += 1
            others = any(not other.lost.is_set() for other in list(self._hosts.values()))
            if self._false_starts >= _MOST_LOSSES and not others:
                raise ClusterError(
                    "Workers keep being lost while they are set up. Their logs may say why."
                ) from None
            return
        except Exception as error:
            cause = f"its process {error}." if isinstance(error, WorkerLostError) else error
            raise ClusterError(f"Cannot use the worker {host.address}: {cause}") from error
        self._false_starts = 0
        host.ready = True
        for _ in range(host.slots):
            self._thread(partial(self._serve, host)).start()

    def _serve(self, host: Host) -> None:
        while not host.lost.is_set() and not self._stopped.done():
            with suppress(queue.Empty):
                self._attempt(host, self._queue.get(timeout=POLL_SECONDS))

    def _attempt(self, host: Host, job: _Job) -> None:
        try:
            payload = job.pack()
        except OSError as error:
            return _fail(job.future, WorkerLostError(f"could not be sent its file ({error})"))
        try:
            with closing(payload):
                _settle(job.future, host.run(payload))
        except VisitEndedError:
            self._give_up_on(host)
            lost = WorkerLostError(f"lost its worker {_MOST_LOSSES} times")
            self._retry(job, lost, _MOST_LOSSES)
        except WorkerLostError as error:
            self._retry(job, error, _MOST_CRASHES)
        except Exception as error:
            _fail(job.future, error)
        return None

    def _give_up_on(self, host: Host) -> None:
        """Raises if it is the scheduler that was lost, for which no task is to blame."""
        host.lost.set()
        list_workers(self._client)

    def _retry(self, job: _Job, error: WorkerLostError, most: int) -> None:
        job.losses += 1
        if job.losses < most:
            self._queue.put(job)
        else:
            _fail(job.future, error)


def _settle(future: Future[T], result: T) -> None:
    with suppress(InvalidStateError):  # The first outcome stands.
        future.set_result(result)


def _fail(future: Future[Any], error: BaseException) -> None:
    with suppress(InvalidStateError):
        future.set_exception(error)
