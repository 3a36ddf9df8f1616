"""How an evaluation puts its questions to the engine."""

from dataclasses import dataclass
from typing import get_args

from stackroom.core.results import Effort, Mode, Planner
from stackroom.core.settings import require_choice
from stackroom.evaluation.results import Task

# The options that each task has no use for, with their defaults.
_UNUSED: dict[Task, dict[str, object]] = {
    "retrieval": {"effort": "standard", "planner": "mcts"},
    "answer": {"mode": "hybrid", "scope": True, "rerank": True},
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Method:
    task: Task
    mode: Mode
    scope: bool
    rerank: bool
    effort: Effort
    planner: Planner
    write: bool
    timing: bool

    def __post_init__(self) -> None:
        """Before the corpus is ingested, which may take hours."""
        for name, kind in ("task", Task), ("mode", Mode), ("effort", Effort), ("planner", Planner):
            require_choice(name, getattr(self, name), get_args(kind))

    def warnings(self) -> list[str]:
        """Or a comparison of two runs would seem to show that an option makes no difference."""
        return [
            f"The option {name} has no effect on the task {self.task}."
            for name, default in _UNUSED[self.task].items()
            if getattr(self, name) != default
        ]
