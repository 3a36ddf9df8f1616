"""The time that a run has left."""

import math
import time


class OutOfTime(Exception):
    pass


class Clock:
    def __init__(self, minutes: float | None) -> None:
        self.limit = 60 * (minutes or math.inf)
        self._started = time.monotonic()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    @property
    def left(self) -> float:
        return self.limit - self.elapsed

    def check(self) -> None:
        if self.left <= 0:
            raise OutOfTime
