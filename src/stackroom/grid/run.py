"""Working through a grid: only the cells that no earlier run has finished."""

import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

from stackroom.batch.dispatch import Failed, run_units
from stackroom.core.arguments import Patterns, require_count
from stackroom.core.progress import OnProgress, Progress, ignore_progress
from stackroom.core.results import Citation
from stackroom.core.settings import PathLike
from stackroom.grid.checkpoint import Checkpoint
from stackroom.grid.columns import Column, interpret_column
from stackroom.grid.full_pages import with_full_pages
from stackroom.grid.outputs import check_outputs, claimed, write_grid
from stackroom.grid.questions import Questions, load_questions
from stackroom.grid.redaction import redacted
from stackroom.grid.scope import RowSource, row_sources
from stackroom.grid.values import Grid, GridCell, GridQuestion, GridRow
from stackroom.grid.work import CellResult, QuoteSpan, Unit, work_out
from stackroom.library import Library, engine_of
from stackroom.retrieval.periods import When
from stackroom.retrieval.view import View

_ROLES = ("embedder", "reranker", "reader", "final_reader", "verifier")
_STAGE = "Filling cells"
_CELLS_A_UNIT = 16  # More would share more of their reading, and a killed run would lose more.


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
    checkpoint: PathLike | None = None,
    on_rows: Callable[[Sequence[GridRow]], None] | None = None,
    on_progress: OnProgress = ignore_progress,
) -> Grid:
    """Ask each question of each document, and write the outputs: .xlsx, .csv or .json.

    Cells are kept in the file `checkpoint`, else beside the first output. `limit` takes only the
    first documents. The files hold only what they cite, but for `with_workings` and `full_pages`.
    `on_rows` first gets every row, with no cells where some are due, and then each as it is done.
    """
    started = time.monotonic()
    require_count("limit", limit)
    columns = load_questions(questions)
    paths = [Path(output).expanduser() for output in outputs]
    check_outputs(paths, questions)
    beside = paths[0].with_name(f".{paths[0].stem}.cells") if paths else None
    with engine_of(library).retriever(doc, None, after, before) as retriever, claimed(paths):
        view = retriever.view
        identities = engine_of(library).models.identities()
        models = {role: name for role, name in identities.items() if role in _ROLES}
        everyone = list(row_sources(view, columns, models))
        chosen = everyone[:limit]
        held = {d.sha256 or "" for _, d in view.store.ledger.documents() if not d.left_out}
        kept = Checkpoint(Path(checkpoint).expanduser() if checkpoint else beside, held)
        keys = {key for origin in chosen for key in origin.keys}
        missing = keys - kept.cells.keys()
        results: dict[str, CellResult | Failed] = dict(kept.cells)
        if on_rows:
            on_rows([_row(view, origin, columns, results) for origin in chosen])
        copies = defaultdict(list)
        for origin in chosen:
            copies[origin.document.sha256].append(origin)
        units = _units(library, chosen, columns, missing, on_progress)
        for sha256, filled in _fill(library, units, kept, scheduler, on_progress):
            results.update(filled)
            if on_rows:
                rows_due = (_row(view, origin, columns, results) for origin in copies[sha256])
                on_rows([row for row in rows_due if row.cells])
        grid = Grid(
            questions=_with_types(columns, chosen, kept.cells),
            rows=tuple(_row(view, origin, columns, results) for origin in chosen),
            documents=len(everyone),
            computed=len(missing),
            reused=len(keys) - len(missing),
            seconds=round(time.monotonic() - started, 3),
            forecast_seconds=None if limit is None else _forecast(everyone, kept.cells),
            models=models,
            warnings=view.warnings(),
        )
        saved = grid
        if full_pages:
            pairs = zip(grid.rows, chosen, strict=True)
            rows = (with_full_pages(row, origin.name.content, view) for row, origin in pairs)
            saved = replace(saved, rows=tuple(rows))
        if not with_workings:
            saved = redacted(saved, chosen=bool(view.filters.docs))
        for path in paths:
            write_grid(saved, path, full_pages=full_pages)
    return grid


def save_grid(
    grid: Grid, path: PathLike, *, with_workings: bool = False, name_all: bool = False
) -> None:
    """Write a grid as `run_grid` would. `name_all` also names the documents with no answer."""
    target = Path(path).expanduser()
    check_outputs([target], ())
    write_grid(grid if with_workings else redacted(grid, chosen=name_all), target)


def _units(
    library: Library,
    origins: Sequence[RowSource],
    questions: Sequence[GridQuestion],
    missing: Collection[str],
    on_progress: OnProgress,
) -> list[Unit]:
    """A document's cells stay together, so that one model reads its passages for them all."""
    due = sorted({n for each in origins for n, key in enumerate(each.keys) if key in missing})
    columns: dict[int, Column] = {}
    for done, index in enumerate(due):
        on_progress(Progress("Reading the questions", done, len(due)))
        columns[index] = interpret_column(questions[index], engine_of(library).models.reading_chat)
    units = []
    for origin in {each.keys: each for each in origins}.values():  # Copies have the same keys.
        own = list({key: columns[n] for n, key in enumerate(origin.keys) if key in missing}.items())
        units += [
            Unit(
                sha256=origin.document.sha256 or "",
                content=origin.name.content,
                first_passage=origin.passages[0],
                columns=dict(own[start : start + _CELLS_A_UNIT]),
            )
            for start in range(0, len(own), _CELLS_A_UNIT)
        ]
    return units


def _fill(
    library: Library,
    units: Sequence[Unit],
    checkpoint: Checkpoint,
    scheduler: str | None,
    on_progress: OnProgress,
) -> Iterator[tuple[str, Mapping[str, CellResult | Failed]]]:
    """Each unit's document and cells, as it ends. The checkpoint does not keep the failures."""
    done, total = 0, sum(len(unit.columns) for unit in units)
    on_progress(Progress(_STAGE, done, total))
    for unit, results in run_units(library, work_out, units, scheduler=scheduler):
        cells = {k: results if isinstance(results, Failed) else results[k] for k in unit.columns}
        for key, cell in cells.items():
            if not isinstance(cell, Failed):
                checkpoint.add(key, unit.sha256, cell)
        yield unit.sha256, cells
        done += len(unit.columns)
        on_progress(Progress(_STAGE, done, total))


def _with_types(
    questions: Sequence[GridQuestion], origins: Sequence[RowSource], done: Mapping[str, CellResult]
) -> tuple[GridQuestion, ...]:
    """Taken from the cells, so that a rerun with nothing to work out needs no model."""
    typed = []
    for index, question in enumerate(questions):
        keys = (origin.keys[index] for origin in origins if origin.keys)
        types = {done[key].type for key in keys if key in done} - {None}
        told = types.pop() if len(types) == 1 else "text"
        typed.append(replace(question, type=question.type or told))
    return tuple(typed)


def _row(
    view: View,
    origin: RowSource,
    columns: Sequence[GridQuestion],
    results: Mapping[str, CellResult | Failed],
) -> GridRow:
    document = origin.document
    unread = document.reason if document.state != "read" else None
    cells: Iterable[GridCell]
    if any(key not in results for key in origin.keys):
        cells = ()
    elif origin.keys:
        pairs = zip(columns, origin.keys, strict=True)
        cells = (_cell(view, origin, column, results[key]) for column, key in pairs)
    else:
        unread = unread or "The document holds no text."
        cells = (GridCell(question=c.question, status="unreadable", reason=unread) for c in columns)
    return GridRow(
        doc=document.doc,
        root=document.root,
        path=document.path,
        file=origin.name.file,
        sha256=document.sha256,
        unread=unread,
        cells=tuple(cells),
    )


def _cell(
    view: View, origin: RowSource, column: GridQuestion, result: CellResult | Failed
) -> GridCell:
    if isinstance(result, Failed):
        return GridCell(question=column.question, status="failed", reason=result.reason)
    cited = tuple(_citation(view, origin, *each) for each in enumerate(result.places, 1))
    cell = replace(result.cell, citations=cited)
    if origin.document.state == "partial" and cell.status == "not_found":
        reason = f"Not found in the part that was read. {origin.document.reason}"
        return GridCell(question=cell.question, status="unreadable", reason=reason)
    return cell


def _citation(view: View, origin: RowSource, number: int, place: QuoteSpan) -> Citation:
    """Under the row's own name, where the document has copies."""
    id, name = origin.passages[place.passage], origin.name
    passage, span = view.store.passages.get([id])[id], (place.start, place.end)
    element = view.element(passage.content, passage.element)
    copies = (other for other in view.names(name.content) if other != name)
    source = view.store.passages.source(passage, element, span, name, copies)
    return replace(view.citation(number, passage, span), source=source)


def _forecast(everyone: Sequence[RowSource], done: Mapping[str, CellResult]) -> float | None:
    """By each question's median, which the time to load the models does not sway."""
    total = 0.0
    for column in zip(*(origin.keys for origin in everyone if origin.keys), strict=True):
        keys = set(column)
        if not (times := [done[key].seconds for key in keys if key in done]):
            return None
        total += median(times) * (len(keys) - len(times))
    return round(total, 1)
