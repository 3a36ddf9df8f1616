"""How long work tells its caller what is happening."""

from collections.abc import Callable
from dataclasses import dataclass

from stackroom.core.results import Hit


@dataclass(frozen=True, slots=True)
class Progress:
    """`done` of `total` units of a stage. With no total it is a one-off notice."""

    stage: str
    done: int = 0
    total: int | None = None
    hits: tuple[Hit, ...] = ()  # The best that a search has just found, before any is read.


OnProgress = Callable[[Progress], None]


def ignore_progress(progress: Progress) -> None:
    pass
