"""Telling the caller how far a report has got, and how long the rest will take."""

import math
import time

from stackroom.core.progress import OnProgress, Progress

_SAMPLE = 2  # Steps that the model worked on.
_REMEMBERED_SECONDS = 0.5  # A quicker step was replayed from a draft, and tells nothing.


class Forecast:
    """A step is a question or a paragraph, which take about as long as each other."""

    def __init__(self, total: int, on_progress: OnProgress) -> None:
        self.total = total
        self._on_progress = on_progress
        self._done = 0
        self._seconds: list[float] = []
        self._since = time.monotonic()

    def step(self) -> None:
        before, self._since = self._since, time.monotonic()
        self._done += 1
        self.total = max(self.total, self._done)
        self._on_progress(Progress("Researching and writing", self._done, self.total))
        if self._since - before >= _REMEMBERED_SECONDS:
            self._seconds.append(self._since - before)
            if len(self._seconds) == _SAMPLE:
                left = (self.total - self._done) * sum(self._seconds) / _SAMPLE
                self._on_progress(Progress(f"About {math.ceil(left / 60)} min to go."))
