"""What every request has to work with."""

from dataclasses import dataclass

from starlette.exceptions import HTTPException

from stackroom import Library
from stackroom.history.store import History
from stackroom.history.values import Job, JobKind
from stackroom.web.monitor import Monitor
from stackroom.web.runner import Runner
from stackroom.web.watching import Watcher


@dataclass(frozen=True, slots=True)
class Services:
    library: Library
    history: History
    monitor: Monitor
    runner: Runner
    watcher: Watcher | None

    def job(self, id: int, *kinds: JobKind) -> Job:
        job = self.history.get(id)
        if job is None or (kinds and job.kind not in kinds):
            raise HTTPException(404, "This has been deleted, or never existed.")
        return job
