"""Working through a grid: only the cells that no earlier run has finished."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

from stackroom.batch.dispatch import Failed, run_units
from stackroom.batch.grid.cells import Place, Unit, Worked, work_out
from stackroom.batch.grid.checkpoint import Checkpoint
from stackroom.batch.grid.outputs import check_outputs, claimed, write_grid
from stackroom.batch.grid.pages import with_full_pages
from stackroom.batch.grid.questions import Questions, load_questions
from stackroom.batch.grid.redaction import redacted
from stackroom.batch.grid.scope import Subject, subjects
from stackroom.batch.grid.values import Grid, GridCell, GridQuestion, GridRow
from stackroom.core.arguments import Patterns, require_count
from stackroom.core.progress import OnProgress, Progress, ignore_progress
from stackroom.core.results import Citation
from stackroom.core.settings import PathLike
from stackroom.library import Library
from stackroom.retrieval.periods import When
from stackroom.retrieval.view import View

_ROLES = ("embedder", "reranker", "reader", "final_reader", "verifier")
_STAGE = "Filling cells"


def run_grid(
    library: Library,
    questions: Questions,
    *outputs: PathLike,
    doc: Patterns = (),
    after: When = None,
    before: When = None,
    limit: int | None = None,
    with_workings: bool = False,
    full_pages: bool = False,
    scheduler: str | None = None,
    on_progress: OnProgress = ignore_progress,
) -> Grid:
    """Ask each question of each document, and write the outputs: .xlsx, .csv or .json.

    Cells are checkpointed beside the first output. `limit` takes only the first documents.
    The files hold only what they cite, but for `with_workings` and `full_pages`.
    """
    started = time.monotonic()
    require_count("limit", limit)
    columns = load_questions(questions)
    paths = [Path(output).expanduser() for output in outputs]
    check_outputs(paths, questions)
    with library._retriever(doc, None, after, before) as retriever, claimed(paths):
        view = retriever.view
        models = {r: name for r, name in library._models.identities().items() if r in _ROLES}
        everyone = list(subjects(view, columns, models))
        chosen = everyone[:limit]
        held = {d.sha256 or "" for _, d in view.store.ledger.documents() if not d.left_out}
        checkpoint = Checkpoint(paths[0] if paths else None, held)
        units = {unit.key: unit for subject in chosen for unit in subject.units}
        missing = [unit for key, unit in units.items() if key not in checkpoint.cells]
        failures = _fill(library, missing, checkpoint, scheduler, on_progress)
        results = checkpoint.cells | failures
        grid = Grid(
            questions=columns,
            rows=tuple(_row(view, subject, columns, results) for subject in chosen),
            documents=len(everyone),
            computed=len(missing),
            reused=len(units) - len(missing),
            seconds=round(time.monotonic() - started, 3),
            forecast_seconds=None if limit is None else _forecast(everyone, checkpoint.cells),
            models=models,
            warnings=view.warnings(),
        )
        saved = grid
        if full_pages:
            pairs = zip(grid.rows, chosen, strict=True)
            rows = (with_full_pages(row, subject.name.content, view) for row, subject in pairs)
            saved = replace(saved, rows=tuple(rows))
        if not with_workings:
            saved = redacted(saved, chosen=bool(view.filters.docs))
        for path in paths:
            write_grid(saved, path, full_pages=full_pages)
    return grid


def _fill(
    library: Library,
    units: Sequence[Unit],
    checkpoint: Checkpoint,
    scheduler: str | None,
    on_progress: OnProgress,
) -> dict[str, Failed]:
    """Gives the failures, which the checkpoint does not keep."""
    failures = {}
    on_progress(Progress(_STAGE, 0, len(units)))
    finished = run_units(library, work_out, units, scheduler=scheduler)
    for done, (unit, result) in enumerate(finished, 1):
        if isinstance(result, Failed):
            failures[unit.key] = result
        else:
            checkpoint.add(unit, result)
        on_progress(Progress(_STAGE, done, len(units)))
    return failures


def _row(
    view: View,
    subject: Subject,
    columns: Sequence[GridQuestion],
    results: Mapping[str, Worked | Failed],
) -> GridRow:
    document = subject.document
    unread = document.reason if document.state != "read" else None
    cells: Iterable[GridCell]
    if subject.units:
        cells = (_cell(view, subject, u.question, results[u.key]) for u in subject.units)
    else:
        unread = unread or "The document holds no text."
        cells = (GridCell(question=c.question, status="unreadable", reason=unread) for c in columns)
    return GridRow(
        doc=document.doc,
        root=document.root,
        path=document.path,
        file=subject.name.file,
        unread=unread,
        cells=tuple(cells),
    )


def _cell(view: View, subject: Subject, column: GridQuestion, result: Worked | Failed) -> GridCell:
    if isinstance(result, Failed):
        return GridCell(question=column.question, status="failed", reason=result.reason)
    cited = tuple(_citation(view, subject, *each) for each in enumerate(result.places, 1))
    cell = replace(result.cell, citations=cited)
    if subject.document.state == "partial" and result.rests_on_silence:
        reason = f"Not found in the part that was read. {subject.document.reason}"
        return GridCell(question=cell.question, status="unreadable", reason=reason, citations=cited)
    return cell


def _citation(view: View, subject: Subject, number: int, place: Place) -> Citation:
    """Under the row's own name, where the document has copies."""
    id, name = subject.passages[place.passage], subject.name
    passage, span = view.store.passages.get([id])[id], (place.start, place.end)
    element = view.element(passage.content, passage.element)
    copies = (other for other in view.names(name.content) if other != name)
    source = view.store.passages.source(passage, element, span, name, copies)
    return replace(view.citation(number, passage, span), source=source)


def _forecast(everyone: Sequence[Subject], done: Mapping[str, Worked]) -> float | None:
    """By each question's median, which the time to load the models does not sway."""
    total = 0.0
    for column in zip(*(subject.units for subject in everyone if subject.units), strict=True):
        keys = {unit.key for unit in column}
        if not (times := [done[key].seconds for key in keys if key in done]):
            return None
        total += median(times) * (len(keys) - len(times))
    return round(total, 1)
