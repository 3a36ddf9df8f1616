"""What a grid is made of. The fields mirror its JSON."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from stackroom.core.results import Citation

AnswerType = Literal["text", "number", "date", "yes/no", "list"]
CellStatus = Literal["answered", "doubtful", "not_found", "unreadable", "failed"]
Review = Literal["confirmed", "corrected"]
Value = str | int | float | bool | datetime.date | tuple[str, ...]


@dataclass(frozen=True, slots=True)
class GridQuestion:
    question: str
    name: str = ""  # The column's heading; by default the question.
    type: AnswerType | None = None  # By default the model tells it from the question.


@dataclass(frozen=True, slots=True, kw_only=True)
class GridCell:
    question: str
    status: CellStatus
    answer: str | None = None  # In the document's words, or "yes" or "no".
    value: Value | None = None  # A number is as stated: 1577, for 1,577 million.
    unit: str | None = None
    scale: str | None = None  # Such as "million".
    citations: tuple[Citation, ...] = ()
    reason: str | None = None  # Why it is blank or doubtful, or how it was computed.
    certainty: float | None = None  # Of an answer, from 0 to 1.
    review: Review | None = None  # What a person made of it.
    model_answer: str | None = None  # Under a review: the answer that the citations are for.


@dataclass(frozen=True, slots=True, kw_only=True)
class GridRow:
    doc: str
    root: str
    path: str
    unread: str | None  # What of the document was not read.
    cells: tuple[GridCell, ...]
    file: str = ""  # `path`, below the root's folder.
    sha256: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Correction:
    """A person's answer for one cell. If it is the model's too, that is confirmed."""

    sha256: str  # Of the document.
    question: str
    answer: str | None  # None where the document has no answer.
    note: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Grid:
    questions: tuple[GridQuestion, ...]  # Each with its name and type.
    rows: tuple[GridRow, ...] = field(repr=False)
    documents: int  # In scope, which under a limit is more than the rows.
    computed: int  # Cells worked out in this run; identical documents share theirs.
    reused: int  # Cells taken from the checkpoint.
    seconds: float
    forecast_seconds: float | None  # Under a limit: one process's time for the remaining cells.
    models: Mapping[str, str]
    warnings: tuple[str, ...]
