"""One model that several threads use, one at a time."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from stackroom.core.control import checkpoint

T = TypeVar("T")


class _Preempted(BaseException):
    """Like KeyboardInterrupt, it must pass the handlers of errors."""


class ModelLock:
    """A paused thread keeps the model and its place in a reply, until another needs the model."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: set[int] = set()

    def run(self, call: Callable[[], T]) -> T:
        """A call that had to give the model up is made again once its pause is over."""
        while True:
            checkpoint()
            with suppress(_Preempted), self:
                return call()

    def between_steps(self) -> None:
        checkpoint(self._give_way)

    def __enter__(self) -> None:
        self._waiting.add(thread := threading.get_ident())
        try:
            self._lock.acquire()
        finally:
            self._waiting.discard(thread)

    def __exit__(self, *error: object) -> None:
        self._lock.release()

    def _give_way(self) -> None:
        if self._waiting:
            raise _Preempted
