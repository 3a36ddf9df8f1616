"""Stopping and pausing long work from another thread."""

import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, Token
from functools import cached_property, partial
from typing import Self

_POLL_SECONDS = 0.02


class Control:
    """Governs the calls that one thread makes inside its `with` block.

    They heed it between a model's steps: a batch of a prompt, a token of a reply, a passage.
    """

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._pauses = 0
        self._is_stopping = False
        self._entered: list[Token[Control | None]] = []

    def stop(self) -> None:
        """Raise one KeyboardInterrupt in the work, as Ctrl-C would. It ends a pause's wait too."""
        with self._changed:
            self._is_stopping = True
            self._changed.notify_all()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Hold the work while this block runs. It gives up the chat model if that is needed."""
        with self._changed:
            self._pauses += 1
        try:
            yield
        finally:
            with self._changed:
                self._pauses -= 1
                self._changed.notify_all()

    def check(self) -> None:
        """Wait or stop here, if that was asked for. It is for the work's own `on_progress`."""
        self._heed(may_wait=not _holds_shared_lock())

    def __enter__(self) -> Self:
        self._entered.append(_current.set(self))
        return self

    def __exit__(self, *error: object) -> None:
        _current.reset(self._entered.pop())
        with self._changed:
            self._is_stopping = False  # A stop that came too late is not meant for other work.

    def _heed(self, *, may_wait: bool, while_paused: Callable[[], None] | None = None) -> None:
        with self._changed:
            while self._pauses and may_wait and not self._is_stopping:
                if while_paused:
                    while_paused()
                self._changed.wait(_POLL_SECONDS if while_paused else None)
            if self._is_stopping:
                self._is_stopping = False
                raise KeyboardInterrupt


_current: ContextVar[Control | None] = ContextVar("control", default=None)


def checkpoint(while_paused: Callable[[], None] | None = None) -> None:
    """Heed this thread's Control, if it has one. `while_paused` may raise, to end the wait."""
    if control := _current.get():
        control._heed(may_wait=not _holds_shared_lock(), while_paused=while_paused)


def checkpoint_for_helpers() -> Callable[[], None]:
    """This thread's `checkpoint`, for the threads that it hands work to."""
    control = _current.get()
    return partial(control._heed, may_wait=not _holds_shared_lock()) if control else lambda: None


def _holds_shared_lock() -> bool:
    """Python 3.11 computes a cached_property under one lock for all instances of its class.

    To wait there could block the very work that the pause is for.
    """
    if sys.version_info >= (3, 12):
        return False
    frames = traceback.walk_stack(sys._getframe())
    return any(frame.f_code is cached_property.__get__.__code__ for frame, _ in frames)
