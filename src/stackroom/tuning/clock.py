"""The time that a run has left."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfTime(Exception):
    pass


class Clock:
    def __init__(self, minutes: float | None) -> None:
        self.limit = 60 * (minutes or math.inf)
        self._started = time.monotonic()
        self._reserved = 0.0

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    @property
    def left(self) -> float:
        return self.limit - self.elapsed

    def check(self) -> None:
        if self.left <= self._reserved:
            raise OutOfTime

    @contextmanager
    def reserving(self, seconds: float) -> Iterator[None]:
        """Within this, time is up so much sooner."""
        self._reserved = seconds
        try:
            yield
        finally:
            self._reserved = 0.0
