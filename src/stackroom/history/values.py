"""What the history holds."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal

JobKind = Literal["conversation", "question", "outline", "report", "grid", "ingest"]
JobState = Literal["waiting", "running", "done", "stopped", "failed", "erased"]
PartKind = Literal["row", "correction"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    id: int
    kind: JobKind
    parent: int | None  # A question's conversation.
    state: JobState
    created: float  # Seconds since the epoch.
    request: dict[str, Any]  # Only what the user typed or chose.
    error: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredResult:
    """JSON in two versions, of which the fuller is shown for as long as it is kept."""

    whole: str | None = None  # It may hold any document's words, so it goes when any leaves.
    cited: str | None = None  # It goes when one of the sources does.
    sources: Collection[str] = ()  # Their hashes.
    request: Mapping[str, Any] | None = None  # What is kept of the job's request, if not all.


@dataclass(frozen=True, slots=True, kw_only=True)
class Part:
    key: str
    sha256: str | None  # It goes with this document.
    body: str  # JSON.
