"""What callers get back from memory. The fields mirror the command line's JSON."""

import datetime
from dataclasses import dataclass

from stackroom.core.results import Citation


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """A remembered answer. One whose source was edited has no answer or citations any more."""

    id: int
    questions: tuple[str, ...]  # Each that led to this answer from these quotes, latest first.
    answer: str | None
    citations: tuple[Citation, ...]  # Read from the library as it is now.
    docs: tuple[str, ...]
    found_at: datetime.datetime
    used_at: datetime.datetime
    uses: int  # Times that it was recalled or found again.
    valid: bool
    invalid_at: datetime.datetime | None
    reason: str | None
    superseded_by: int | None
