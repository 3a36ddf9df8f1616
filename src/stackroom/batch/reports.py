"""Many reports in one run, which a rerun completes."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import get_args

from stackroom.batch.dispatch import Failed, run_units
from stackroom.batch.jobs import Options, Order, Planning, read_lines
from stackroom.batch.results import Batch, BatchJob
from stackroom.batch.selection import Per
from stackroom.batch.shelf import STATES, Shelf
from stackroom.core.arguments import Patterns, one_or_several
from stackroom.core.progress import OnProgress, Progress, ignore_progress
from stackroom.core.results import Effort, Length, Planner, Report
from stackroom.core.settings import PathLike, require_choice
from stackroom.export import SUFFIXES
from stackroom.index.store import Store
from stackroom.library import Library
from stackroom.research.run import AskOptions
from stackroom.retrieval.periods import When, first_day, last_day

FORMATS = tuple(suffix.removeprefix(".") for suffix in SUFFIXES)


def run_batch(
    library: Library,
    jobs: PathLike | Iterable[str],
    folder: PathLike,
    *,
    formats: str | Iterable[str] = ("html", "json"),
    per: Per | None = None,
    doc: Patterns = (),
    after: When = None,
    before: When = None,
    length: Length = "medium",
    effort: Effort = "standard",
    planner: Planner = "mcts",
    write: bool = True,
    max_seconds: float | None = None,
    with_workings: bool = False,
    full_pages: bool = False,
    scheduler: str | None = None,
    on_progress: OnProgress = ignore_progress,
) -> Batch:
    """Write a report for each job, and an index page. `jobs` is a file, or the topics themselves.

    With `per`, each job is done once for each folder or document. A job that fails is recorded
    and the rest go on. What `folder` already has from the same inputs is kept. `with_workings`
    and `full_pages` are those of `save`.
    """
    require_choice("length", length, get_args(Length))
    if per is not None:
        require_choice("per", per, get_args(Per))
    asking = AskOptions(effort=effort, planner=planner, write=write, max_seconds=max_seconds)
    options = Options(
        after=last_day(after), before=first_day(before), length=length, **asdict(asking)
    )
    shelf = Shelf(
        Path(folder).expanduser().absolute(),
        _suffixes(formats),
        with_workings=with_workings,
        full_pages=full_pages,
    )
    lines = read_lines(jobs)
    with library._retriever(after=after, before=before) as retriever:
        view = retriever.view
        warnings = view.warnings()
        basis = _basis(library, view.store), with_workings, full_pages
        planning = Planning(view, one_or_several(doc), options, basis)
        orders = [order for line in lines for order in planning.orders(line, per)]
    with shelf.locked():
        done = _complete(library, orders, shelf, warnings, scheduler, on_progress)
    return Batch(index=str(shelf.index), jobs=done, warnings=warnings)


def _complete(
    library: Library,
    orders: list[Order],
    shelf: Shelf,
    warnings: tuple[str, ...],
    scheduler: str | None,
    on_progress: OnProgress,
) -> tuple[BatchJob, ...]:
    jobs = {order.job.name: shelf.find(order) for order in orders}
    due = [order for order in orders if jobs[order.job.name].state == "pending"]
    shelf.write_index(orders, list(jobs.values()), warnings)
    on_progress(Progress("Reports", 0, len(due)))
    for count, (order, result) in enumerate(run_units(library, _make, due, scheduler=scheduler), 1):
        job = jobs[order.job.name] = _keep(shelf, order, result)
        shelf.write_index(orders, list(jobs.values()), warnings)
        on_progress(Progress(f"{job.name}: {STATES[job.state]}"))
        on_progress(Progress("Reports", count, len(due)))
    return tuple(jobs.values())


def _make(library: Library, order: Order) -> Report:
    within, job = library._narrowed(order.documents), order.job
    return within.report(job.topic, doc=job.doc or (), memory=False, **asdict(order.options))


def _keep(shelf: Shelf, order: Order, result: Report | Failed) -> BatchJob:
    """Saved here and not on a worker, since pictures of the cited pages need the originals."""
    if isinstance(result, Report):
        try:
            return shelf.put(order, result)
        except Exception as error:
            result = Failed.of(error)
    return replace(order.job, state="failed", reason=result.reason)


def _basis(library: Library, store: Store) -> object:
    """What changes a report although its documents' bytes and its options stay the same."""
    models = sorted(library._models.identities().items())
    return models, store.fact("ocr_language"), bool(store.pending_vectors()), store.edits.last()


def _suffixes(formats: str | Iterable[str]) -> list[str]:
    names = [name.strip().lower().removeprefix(".") for name in one_or_several(formats)]
    for name in names or [""]:
        require_choice("format", name, FORMATS)
    return [f".{name}" for name in dict.fromkeys(names)]
