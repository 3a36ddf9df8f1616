"""What `run_batch` returns."""

from dataclasses import dataclass
from typing import Literal

JobState = Literal["written", "not_found", "unreadable", "failed", "pending"]


@dataclass(frozen=True, slots=True, kw_only=True)
class BatchJob:
    name: str  # Of its files, without the suffix.
    topic: str
    doc: str | None  # The document, folder or glob that it is limited to.
    state: JobState
    reason: str | None = None  # Why it failed, or why its documents could not be read.
    files: tuple[str, ...] = ()
    reused: bool = False  # An earlier run made it.
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Batch:
    index: str  # The page that lists the jobs.
    jobs: tuple[BatchJob, ...]
    warnings: tuple[str, ...]
