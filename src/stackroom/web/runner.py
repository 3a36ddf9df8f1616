"""Two threads that work through the history's jobs: one for quick ones, one for long ones."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, Self

from stackroom import Control, InputError, LibraryError, StackroomError
from stackroom.history.store import History
from stackroom.history.values import Job, JobKind, JobState, StoredResult
from stackroom.web.activity import Activity
from stackroom.web.background import lower_priority

QUICK: tuple[JobKind, ...] = ("question", "outline")
LONG: tuple[JobKind, ...] = ("ingest", "report", "grid")

_STOPPING_SECONDS = 120
_CLOSING_SECONDS = 10
_RETRY_SECONDS = 5
_log = logging.getLogger(__name__)


class Runner:
    def __init__(self, history: History, task: Callable[[Activity], StoredResult]) -> None:
        self._history = history
        self._task = task
        self._changed = threading.Condition()
        self._active: dict[int, Activity] = {}
        self._suspending = threading.Lock()
        self._suspended: tuple[JobKind, ...] = ()
        self._is_closed = False
        self._long = Control()
        self._threads = [
            threading.Thread(target=self._work, args=(QUICK, Control()), name="quick", daemon=True),
            threading.Thread(target=self._work, args=(LONG, self._long), name="long", daemon=True),
        ]

    def submit(self, kind: JobKind, request: Mapping[str, Any], parent: int | None = None) -> Job:
        with self._changed:
            self._changed.notify_all()
            return self._history.add(kind, request, parent=parent)

    def ingest(self, request: Mapping[str, Any]) -> Job:
        """It replaces those that have ended. A grid makes way, which costs it next to nothing."""
        with self._changed:
            for job in self._history.of_kind("ingest"):
                if job.state == "waiting" and job.request == request:
                    return job
                if job.state not in ("waiting", "running"):
                    self._history.delete(job.id)
            self._interrupt("waiting", lambda job: job.kind == "grid")
            return self.submit("ingest", request)

    def restart(self, id: int, kind: JobKind, request: Mapping[str, Any]) -> None:
        with self._changed:
            if id in self._active:
                raise InputError("This is still running. Stop it first, or wait for it to end.")
            self._history.restart(id, kind, request)
            self._changed.notify_all()

    def stop(self, id: int, *, wait: bool = False) -> None:
        """That job, or each of that conversation's."""
        with self._changed:
            for job in self._history.unfinished():
                if id in (job.id, job.parent) and job.id not in self._active:
                    self._history.set_state(job.id, "stopped")
            told = self._interrupt("stopped", lambda job: id in (job.id, job.parent))
        if wait:
            self._await(told)

    def progress(self, id: int) -> dict[str, Any] | None:
        activity = self._active.get(id)
        return activity.described() if activity else None

    def in_foreground(self) -> AbstractContextManager[None]:
        """For what a person is waiting for. The long job is paused meanwhile."""
        return self._long.paused()

    @contextmanager
    def suspending(self, *kinds: JobKind) -> Iterator[None]:
        """No such job runs during the block. One that was running starts again after it."""
        with self._suspending:
            try:
                with self._changed:
                    self._suspended = kinds
                    told = self._interrupt("waiting", lambda job: job.kind in kinds)
                self._await(told)
                yield
            finally:
                with self._changed:
                    self._suspended = ()
                    self._changed.notify_all()

    def __enter__(self) -> Self:
        self._history.recover()
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        with self._changed:
            self._is_closed = True
            self._interrupt("waiting", lambda job: True)
            self._changed.notify_all()
        for thread in self._threads:
            thread.join(_CLOSING_SECONDS)

    def _interrupt(self, ending: JobState, concerns: Callable[[Job], bool]) -> list[Activity]:
        told = [each for each in self._active.values() if concerns(each.job)]
        for activity in told:
            activity.ending = "stopped" if activity.ending == "stopped" else ending
            activity.control.stop()
        return told

    def _await(self, told: list[Activity]) -> None:
        if not all(activity.ended.wait(_STOPPING_SECONDS) for activity in told):
            raise LibraryError("Other work has not stopped yet, so nothing was changed. Try again.")

    def _work(self, kinds: tuple[JobKind, ...], control: Control) -> None:
        lower_priority()
        while not self._is_closed:
            try:
                with control:
                    if activity := self._next(kinds, control):
                        self._run(activity)
            except LibraryError as error:  # The history cannot be written, as on a full disk.
                _log.error("%s", error)
                time.sleep(_RETRY_SECONDS)

    def _next(self, kinds: tuple[JobKind, ...], control: Control) -> Activity | None:
        with self._changed:
            while not self._is_closed:
                due = [job for job in self._history.unfinished() if job.kind in kinds]
                job = min(due, key=lambda job: (_rank(job, due), job.id), default=None)
                if job and job.kind not in self._suspended:
                    self._history.set_state(job.id, "running")
                    self._active[job.id] = Activity(job, control, self._history.departures())
                    return self._active[job.id]
                self._changed.wait()
        return None

    def _run(self, activity: Activity) -> None:
        result, error = None, None
        try:
            with self.in_foreground() if activity.job.kind in QUICK else nullcontext():
                result = self._task(activity)
        except KeyboardInterrupt:
            pass
        except StackroomError as failure:
            error = str(failure).encode(errors="replace").decode()
        except Exception as failure:
            _log.exception("The %s failed", activity.job.kind)
            # Its message may quote a document, so it is not stored.
            error = f"{type(failure).__name__} in Stackroom. Its terminal has the details."
        with self._changed:
            try:
                self._record(activity, result, error)
            finally:
                del self._active[activity.job.id]
                activity.ended.set()

    def _record(self, activity: Activity, result: StoredResult | None, error: str | None) -> None:
        # A question that is told to stop still returns, with its best so far.
        id, ending = activity.job.id, activity.ending
        state = (activity.job.kind == "question" and ending) or "done"
        if result and state != "waiting":
            self._history.finish(id, state, result, since=activity.since)
        else:
            self._history.set_state(id, "failed" if error else ending or "stopped", error)


def _rank(job: Job, due: list[Job]) -> int:
    """An ingest goes ahead of others, but for an earlier report: it would discard its draft."""
    if job.kind != "ingest":
        return 1
    return int(any(each.kind == "report" and each.id < job.id for each in due))
