"""Running one task for many units of work, here or on a cluster."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from stackroom.batch.replica import open_replica, replicas
from stackroom.core.errors import LibraryError, ModelError, StackroomError
from stackroom.core.settings import ROLES
from stackroom.library import Library, engine_of
from stackroom.workers.addresses import Scheduler
from stackroom.workers.pool import WorkerLostError

U = TypeVar("U")
T = TypeVar("T")

_MOST_REPEATS = 3  # Of one model error in a row, as when a model server is down.


@dataclass(frozen=True, slots=True)
class Failed:
    reason: str

    @classmethod
    def of(cls, error: Exception) -> "Failed":
        expected = isinstance(error, StackroomError)
        return cls(str(error) if expected else f"{type(error).__name__}: {error}")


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
    if (cluster := engine_of(library).scheduler(scheduler)) is None:
        calls = _here(library, task, units)
    else:
        calls = _on_cluster(library, task, iter(units), cluster)
    model_errors: list[str] = []
    with closing(calls):
        for unit, call in calls:
            try:
                result = call()
                model_errors.clear()
            except WorkerLostError as error:
                result = Failed(f"Its process {error}.")
            except ModelError as error:
                model_errors.append(str(error))
                repeated = model_errors[-_MOST_REPEATS:].count(str(error)) == _MOST_REPEATS
                if repeated or _lacks_models(engine_of(library).models.identities()):
                    raise
                result = Failed(str(error))
            yield unit, result


def _here(
    library: Library, task: Callable[[Library, U], T], units: Iterable[U]
) -> Generator[tuple[U, Callable[[], T | Failed]], None, None]:
    for unit in units:
        yield unit, partial(_attempt, library, task, unit)


def _on_cluster(
    library: Library, task: Callable[[Library, U], T], units: Iterator[U], scheduler: Scheduler
) -> Generator[tuple[U, Callable[[], T | Failed]], None, None]:
    if not (first := list(islice(units, 1))):
        return
    units = chain(first, units)
    running: dict[Future[T | Failed], U] = {}
    with replicas(library, scheduler) as pool:
        while True:
            for unit in islice(units, max(2 * pool.size - len(running), 0)):
                running[pool.submit(_attempt_on_worker, task, unit)] = unit
            if not running:
                return
            # With a time-out, so that a worker that joins gets work before any unit ends.
            for future in wait(running, 1, FIRST_COMPLETED).done:
                yield running.pop(future), future.result


def _attempt_on_worker(task: Callable[[Library, U], T], unit: U) -> T | Failed:
    return _attempt(open_replica(), task, unit)


def _attempt(library: Library, task: Callable[[Library, U], T], unit: U) -> T | Failed:
    try:
        return task(library, unit)
    except (LibraryError, ModelError):
        raise
    except Exception as error:
        return Failed.of(error)


def _lacks_models(identities: Mapping[str, str]) -> bool:
    return not set(ROLES) - {"image", "vision"} <= identities.keys()
