"""Offline research over a private collection of documents. Only the names here are public."""

from stackroom.core import offline as _offline  # noqa: F401

# isort: split
from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from stackroom.core.control import Control
from stackroom.core.errors import InputError, LibraryError, ModelError, StackroomError
from stackroom.core.geometry import Box
from stackroom.core.progress import Progress
from stackroom.core.results import (
    Answer,
    Citation,
    Conflict,
    Document,
    Exhibit,
    Hit,
    IngestResult,
    Operand,
    Register,
    RegisterLine,
    RemoveResult,
    Report,
    SearchResult,
    Section,
    Sentence,
    Source,
    Status,
    Step,
    StoredText,
    Unread,
    Usage,
)
from stackroom.core.serial import to_json

if _TYPE_CHECKING:
    from stackroom.batch.reports import run_batch
    from stackroom.batch.results import Batch, BatchJob
    from stackroom.checks.saved.verify import CitationCheck, Verification, verify
    from stackroom.conversation import Conversation
    from stackroom.doctor import Check, Checkup
    from stackroom.evaluation.comparison import compare
    from stackroom.evaluation.results import Comparison, Difference, Evaluation, Scorecard
    from stackroom.evaluation.run import evaluate
    from stackroom.export import save
    from stackroom.grid.corrections import correct_grid
    from stackroom.grid.run import run_grid, save_grid
    from stackroom.grid.values import Correction, Grid, GridCell, GridQuestion, GridRow
    from stackroom.library import Library
    from stackroom.mcp.server import serve_mcp
    from stackroom.memory.results import Finding
    from stackroom.models.info import ModelInfo
    from stackroom.tuning.results import Tuning
    from stackroom.web.server import serve

# Imported on first use, so that a search does not wait for the report formats.
_LATER = {
    "grid.run": ("run_grid", "save_grid"),
    "grid.corrections": ("correct_grid",),
    "grid.values": ("Correction", "Grid", "GridCell", "GridQuestion", "GridRow"),
    "batch.reports": ("run_batch",),
    "batch.results": ("Batch", "BatchJob"),
    "conversation": ("Conversation",),
    "doctor": ("Check", "Checkup"),
    "evaluation.comparison": ("compare",),
    "evaluation.results": ("Comparison", "Difference", "Evaluation", "Scorecard"),
    "evaluation.run": ("evaluate",),
    "library": ("Library",),
    "memory.results": ("Finding",),
    "models.info": ("ModelInfo",),
    "tuning.results": ("Tuning",),
    "checks.saved.verify": ("CitationCheck", "Verification", "verify"),
    "export": ("save",),
    "web.server": ("serve",),
    "mcp.server": ("serve_mcp",),
}

__all__ = [
    "Answer",
    "Batch",
    "BatchJob",
    "Box",
    "Check",
    "Checkup",
    "Citation",
    "CitationCheck",
    "Comparison",
    "Conflict",
    "Control",
    "Conversation",
    "Correction",
    "Difference",
    "Document",
    "Evaluation",
    "Exhibit",
    "Finding",
    "Grid",
    "GridCell",
    "GridQuestion",
    "GridRow",
    "Hit",
    "IngestResult",
    "InputError",
    "Library",
    "LibraryError",
    "ModelError",
    "ModelInfo",
    "Operand",
    "Progress",
    "Register",
    "RegisterLine",
    "RemoveResult",
    "Report",
    "Scorecard",
    "SearchResult",
    "Section",
    "Sentence",
    "Source",
    "StackroomError",
    "Status",
    "Step",
    "StoredText",
    "Tuning",
    "Unread",
    "Usage",
    "Verification",
    "compare",
    "correct_grid",
    "evaluate",
    "run_batch",
    "run_grid",
    "save",
    "save_grid",
    "serve",
    "serve_mcp",
    "to_json",
    "verify",
]


if not _TYPE_CHECKING:  # A type checker would otherwise accept any misspelt name.

    def __getattr__(name: str) -> object:
        for module, names in _LATER.items():
            if name in names:
                return getattr(_import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
