"""The worker's side of the pool."""

import os
import pickle
import queue
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

_BEAT_SECONDS = 0.2


@dataclass(frozen=True, slots=True)
class Reply:
    value: object = None
    error: Exception | None = None


class _Channel:
    def __init__(self) -> None:
        self.stream: BinaryIO | None = None
        self.sent_at = 0.0
        self.home: str | None = None

    def send(self, reply: Reply | None) -> None:
        if self.stream is not None:
            self.stream.write(pickle.dumps(reply))
            self.stream.flush()
            self.sent_at = time.monotonic()


_channel = _Channel()


def heartbeat() -> None:
    """Tell the pool that the running task is making progress."""
    if time.monotonic() - _channel.sent_at > _BEAT_SECONDS:
        _channel.send(None)


def home_folder() -> Path:
    """Where the running task may keep files for later ones, in a pool that has a home."""
    assert _channel.home is not None
    return Path(_channel.home)


def serve(home: str | None = None) -> None:
    _channel.home = home
    # The pipes move off the standard streams, where a library or its children could use them.
    requests = os.fdopen(os.dup(0), "rb")
    _channel.stream = os.fdopen(os.dup(1), "wb")
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(null, 1)
    waiting: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, waiting), daemon=True).start()
    while True:
        task, args, kwargs = pickle.loads(waiting.get())
        try:
            reply = Reply(value=task(*args, **kwargs))
        except Exception as error:
            reply = Reply(error=error)
        _channel.send(reply)


def end_process_tree(pid: int) -> None:
    """End a worker and the programs it started."""
    if sys.platform == "win32":
        # By its full path, since Windows would look in the current folder first.
        taskkill = Path(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
        with suppress(OSError):
            subprocess.run([taskkill, "/F", "/T", "/PID", str(pid)], capture_output=True)
        with suppress(OSError):
            os.kill(pid, signal.SIGTERM)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def _listen(requests: BinaryIO, waiting: "queue.SimpleQueue[bytes]") -> None:
    """The pipe closes when the pool's process dies, even by kill -9; then so does this one."""
    try:
        while True:
            waiting.put(pickle.load(requests))
    finally:
        if _channel.home:
            shutil.rmtree(_channel.home, ignore_errors=True)
        end_process_tree(os.getpid())
