"""Running one task for many units of work, here or on a cluster."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from stackroom.core.errors import InputError, LibraryError, ModelError, StackroomError
from stackroom.core.settings import ROLES
from stackroom.library import Library

U = TypeVar("U")
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Failed:
    reason: str


def run_units(
    library: Library,
    task: Callable[[Library, U], T],
    units: Iterable[U],
    *,
    scheduler: str | None = None,
) -> Iterator[tuple[U, T | Failed]]:
    """Each unit with its result, as they finish. What would fail every unit is raised instead.

    For a cluster, `task` is a module-level function, and units and results can be pickled.
    """
    if scheduler is not None:
        raise InputError("This version cannot use a scheduler.")
    for unit in units:
        yield unit, _attempt(library, task, unit)


def _attempt(library: Library, task: Callable[[Library, U], T], unit: U) -> T | Failed:
    try:
        return task(library, unit)
    except LibraryError:
        raise
    except StackroomError as error:
        if isinstance(error, ModelError) and _lacks_models(library):
            raise
        return Failed(str(error))
    except Exception as error:
        return Failed(f"{type(error).__name__}: {error}")


def _lacks_models(library: Library) -> bool:
    return not set(ROLES) - {"image"} <= library._models.identities().keys()
