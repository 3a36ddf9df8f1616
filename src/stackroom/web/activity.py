"""A job while it runs. Nothing here is stored, since progress quotes any document."""

import threading
from collections import deque
from typing import Any

from stackroom import Control, Hit, Progress
from stackroom.history.values import Job, JobState

_STEPS = 60
_HITS = 4


class Activity:
    def __init__(self, job: Job, control: Control, since: int) -> None:
        self.job = job
        self.control = control
        self.since = since  # The history's count of departures when it began.
        self.ending: JobState | None = None  # What the job becomes, once it is told to stop.
        self.ended = threading.Event()
        self.question: str | None = None  # A follow-up, as it was completed.
        self._lock = threading.Lock()
        self._steps: deque[str] = deque(maxlen=_STEPS)
        self._bar: Progress | None = None
        self._hits: dict[tuple[str, int], Hit] = {}

    def on_progress(self, progress: Progress) -> None:
        with self._lock:
            if progress.total is not None:
                self._bar = progress
            elif not self._steps or self._steps[-1] != progress.stage:
                self._steps.append(progress.stage)
            # What is shown stays in its place, since someone may be about to click it.
            for hit in progress.hits:
                if len(self._hits) < _HITS:
                    self._hits.setdefault((hit.source.sha256, hit.source.element), hit)
        self.control.check()

    def described(self) -> dict[str, Any]:
        with self._lock:
            return {
                "steps": list(self._steps),
                "bar": self._bar,
                "hits": list(self._hits.values()) if self.job.kind == "question" else [],
                "question": self.question,
                "stopping": self.ending is not None,
            }
