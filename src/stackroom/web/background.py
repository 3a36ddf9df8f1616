"""Threads that work beside the requests."""

import os
import sys
import threading
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Self

_NICENESS = 5  # A third of a request's share. More would let other programs starve the work.


class Background(ABC):
    """Its thread runs for as long as the `with` block does."""

    def __init__(self, name: str) -> None:
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._closed.set()
        self._thread.join()

    @abstractmethod
    def _run(self) -> None:
        """Return soon after `_closed` is set."""


def lower_priority() -> None:
    """Of this thread, and the threads that models start from it. Only Linux keeps one a thread."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(_NICENESS)
