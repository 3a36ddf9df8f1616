"""Offline research over a private collection of documents. Only the names here are public."""

from stackroom.core import offline as _offline  # noqa: F401

# isort: split
from stackroom.conversation import Conversation
from stackroom.core.errors import InputError, LibraryError, ModelError, StackroomError
from stackroom.core.geometry import Box
from stackroom.core.progress import Progress
from stackroom.core.results import (
    Answer,
    Citation,
    Conflict,
    Document,
    Hit,
    IngestResult,
    Operand,
    SearchResult,
    Sentence,
    Source,
    Status,
    Step,
    Unread,
    Usage,
)
from stackroom.core.serial import to_json
from stackroom.evaluation.comparison import compare
from stackroom.evaluation.results import Comparison, Difference, Evaluation, Scorecard
from stackroom.evaluation.run import evaluate
from stackroom.library import Library
from stackroom.memory.results import Finding
from stackroom.models.info import ModelInfo

__all__ = [
    "Answer",
    "Box",
    "Citation",
    "Comparison",
    "Conflict",
    "Conversation",
    "Difference",
    "Document",
    "Evaluation",
    "Finding",
    "Hit",
    "IngestResult",
    "InputError",
    "Library",
    "LibraryError",
    "ModelError",
    "ModelInfo",
    "Operand",
    "Progress",
    "Scorecard",
    "SearchResult",
    "Sentence",
    "Source",
    "StackroomError",
    "Status",
    "Step",
    "Unread",
    "Usage",
    "compare",
    "evaluate",
    "to_json",
]
