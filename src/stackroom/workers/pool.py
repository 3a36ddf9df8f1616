"""A local pool in which a task that crashes or hangs costs only itself."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, ParamSpec, Protocol, Self, TypeVar

from stackroom.workers.serve import Reply, end_process_tree

P = ParamSpec("P")
T = TypeVar("T")

_SERVE = "import sys; from stackroom.workers.serve import serve; serve(*sys.argv[1:])"


class WorkerLostError(Exception):
    """The process that ran a task died, or was ended for its silence."""


class Executor(Protocol):
    @property
    def size(self) -> int:
        """How many tasks run at once."""

    def submit(self, task: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]: ...


class LocalPool:
    """Unlike multiprocessing, it never re-imports the caller's main script."""

    def __init__(self, size: int, *, silent_seconds: float, home: Path | None = None) -> None:
        """`home` is a private folder to work in, which is erased if this process is killed."""
        self.size = size
        self._home = home
        self._silent_seconds = silent_seconds
        self._threads = ThreadPoolExecutor(size)
        self._workers: dict[int, _Worker] = {}
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, task: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return self._threads.submit(self._run, pickle.dumps((task, args, kwargs)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers.values():
                worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            worker.close()

    def _run(self, request: bytes) -> Any:
        thread = threading.get_ident()
        with self._lock:
            if self._closed:
                raise WorkerLostError("was stopped")
            if thread not in self._workers or not self._workers[thread].alive:
                self._workers[thread] = _Worker(self._silent_seconds, self._home)
        return self._workers[thread].run(request)


class _Worker:
    def __init__(self, silent_seconds: float, home: Path | None) -> None:
        self._silent_seconds = silent_seconds
        self._hung = False
        # -P keeps the current folder, which may hold the user's own .py files, off the path.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE, *([str(home)] if home else [])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(self, request: bytes) -> Any:
        try:
            pickle.dump(request, self._requests)
            self._requests.flush()
            while (reply := self._receive()) is None:
                pass
        except (EOFError, OSError, pickle.UnpicklingError):
            self.close()
            if self._hung:
                cause = f"made no progress for {self._silent_seconds:g} seconds and was stopped"
            else:
                cause = f"crashed (exit status {self._process.returncode})"
            raise WorkerLostError(cause) from None
        if reply.error is not None:
            raise reply.error
        return reply.value

    def kill(self) -> None:
        if self._process.returncode is None:
            end_process_tree(self._process.pid)

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._replies.close()
        with suppress(OSError):
            self._requests.close()

    def _receive(self) -> Reply | None:
        """The task's reply, or None for a heartbeat."""
        watchdog = threading.Timer(self._silent_seconds, self._give_up)
        watchdog.start()
        try:
            reply: Reply | None = pickle.load(self._replies)
            return reply
        finally:
            watchdog.cancel()

    def _give_up(self) -> None:
        self._hung = True
        self.kill()
