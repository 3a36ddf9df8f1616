"""`grid`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import stackroom
from stackroom import Library, to_json
from stackroom.cli import options
from stackroom.cli.terminal import counted, progress, resumable, show, show_table, warn

if TYPE_CHECKING:
    from stackroom import Grid

_STATUSES = ("answered", "doubtful", "not_found", "unreadable", "failed")


@click.command()
@click.argument("questions", type=options.EXISTING_FILE)
@click.option(
    "-o",
    "--output",
    "outputs",
    type=click.Path(dir_okay=False, path_type=Path),
    multiple=True,
    required=True,
    help="An .xlsx, .csv or .json file to write. May be repeated.",
)
@options.disclosure
@options.filters
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    metavar="N",
    help="Try the first N documents, and forecast the time for the rest.",
)
@options.scheduler
@options.as_json
@options.with_library
def grid(
    library: Library, questions: Path, outputs: tuple[Path, ...], as_json: bool, **choices: Any
) -> None:
    """Ask each of QUESTIONS of every document, one row a document.

    QUESTIONS is a .txt file with one a line, or a .csv or .xlsx file with the columns question
    and, if you wish, name and type (text, number, date, yes/no or list). A rerun works out only
    the cells that are new.
    """
    with resumable(), progress() as on_progress:
        done = stackroom.run_grid(library, questions, *outputs, on_progress=on_progress, **choices)
    warn(done.warnings)
    if as_json:
        click.echo(to_json(done))
    else:
        _summarise(done, outputs)
        if not choices["with_workings"] and not choices["doc"]:
            _tell_unnamed(done)
    if failed := [cell for row in done.rows for cell in row.cells if cell.status == "failed"]:
        raise stackroom.StackroomError(
            f"{counted(len(failed), 'cell')} failed, and a rerun will try again. "
            f"The first: {failed[0].reason}"
        )


def _summarise(done: "Grid", outputs: tuple[Path, ...]) -> None:
    lines = []
    for index, question in enumerate(done.questions):
        tally = Counter[str](row.cells[index].status for row in done.rows)
        lines.append([question.name, question.type or "", *(str(tally[s]) for s in _STATUSES)])
    show_table(["question", "type", *(status.replace("_", " ") for status in _STATUSES)], lines)
    show(
        f"{counted(len(done.rows), 'document')}: {counted(done.computed, 'cell')} computed and "
        f"{done.reused:,} reused, in {_duration(done.seconds)}."
    )
    if doubtful := sum(cell.status == "doubtful" for row in done.rows for cell in row.cells):
        show(f"Review the {counted(doubtful, 'cell')} marked doubtful.")
    show(f"Wrote {', '.join(map(str, outputs))}.")
    if len(done.rows) < done.documents:
        whole = f"all {counted(done.documents, 'document')}"
        if done.forecast_seconds is None:
            show(f"No forecast for {whole}: no cell was timed. Raise --limit.")
        else:
            show(f"Forecast for {whole}: about {_duration(done.forecast_seconds)} more.")


def _tell_unnamed(done: "Grid") -> None:
    from stackroom.grid.redaction import is_blank

    if blank := sum(map(is_blank, done.rows)):
        show(
            f"The files do not name {counted(blank, 'document')} with no answer. "
            "To name them, add --with-workings, or choose the documents with --doc."
        )


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"
