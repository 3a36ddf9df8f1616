"""Many reports in one run, which a rerun completes."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import get_args

from stackroom.batch.dispatch import Failed, run_units
from stackroom.batch.jobs import Options, PlannedJob, Planning, read_lines
from stackroom.batch.output_folder import STATES, OutputFolder
from stackroom.batch.results import Batch, BatchJob
from stackroom.batch.selection import Per
from stackroom.core.arguments import Patterns, one_or_several
from stackroom.core.checksums import code_version
from stackroom.core.progress import OnProgress, Progress, ignore_progress
from stackroom.core.results import Effort, Length, Planner, Report
from stackroom.core.settings import PathLike, require_choice
from stackroom.export import SUFFIXES
from stackroom.index.store import Store
from stackroom.library import Library, engine_of, library_on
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
    output = OutputFolder(
        Path(folder).expanduser().absolute(),
        _suffixes(formats),
        with_workings=with_workings,
        full_pages=full_pages,
    )
    lines = read_lines(jobs)
    with engine_of(library).retriever(after=after, before=before) as retriever:
        view = retriever.view
        warnings = view.warnings()
        basis = _basis(library, view.store), with_workings, full_pages
        planning = Planning(view, one_or_several(doc), options, basis)
        plan = [planned for line in lines for planned in planning.plan(line, per)]
    with output.locked():
        done = _complete(library, plan, output, warnings, scheduler, on_progress)
    return Batch(index=str(output.index), jobs=done, warnings=warnings)


def _complete(
    library: Library,
    plan: list[PlannedJob],
    output: OutputFolder,
    warnings: tuple[str, ...],
    scheduler: str | None,
    on_progress: OnProgress,
) -> tuple[BatchJob, ...]:
    jobs = {planned.job.name: output.find(planned) for planned in plan}
    due = [planned for planned in plan if jobs[planned.job.name].state == "pending"]
    output.write_index(plan, list(jobs.values()), warnings)
    on_progress(Progress("Reports", 0, len(due)))
    results = run_units(library, _make, due, scheduler=scheduler)
    for count, (planned, result) in enumerate(results, 1):
        job = jobs[planned.job.name] = _keep(output, planned, result)
        output.write_index(plan, list(jobs.values()), warnings)
        on_progress(Progress(f"{job.name}: {STATES[job.state]}"))
        on_progress(Progress("Reports", count, len(due)))
    return tuple(jobs.values())


def _make(library: Library, planned: PlannedJob) -> Report:
    within, job = library_on(engine_of(library).narrowed(planned.documents)), planned.job
    return within.report(job.topic, doc=job.doc or (), memory=False, **asdict(planned.options))


def _keep(output: OutputFolder, planned: PlannedJob, result: Report | Failed) -> BatchJob:
    """Saved here and not on a worker, since pictures of the cited pages need the originals."""
    if isinstance(result, Report):
        try:
            return output.put(planned, result)
        except Exception as error:
            result = Failed.of(error)
    return replace(planned.job, state="failed", reason=result.reason)


def _basis(library: Library, store: Store) -> object:
    """What changes a report although its documents' bytes and its options stay the same."""
    models = sorted(engine_of(library).models.identities().items())
    reading = store.fact("ocr_language"), bool(store.pending_vectors()), store.edits.last()
    return code_version(), models, *reading


def _suffixes(formats: str | Iterable[str]) -> list[str]:
    names = [name.strip().lower().removeprefix(".") for name in one_or_several(formats)]
    for name in names or [""]:
        require_choice("format", name, FORMATS)
    return [f".{name}" for name in dict.fromkeys(names)]
