"""`batch`."""

from pathlib import Path
from typing import Any, get_args

import click

from stackroom import Library, to_json
from stackroom.batch.output_folder import STATES, tally
from stackroom.batch.reports import FORMATS, run_batch
from stackroom.batch.selection import Per
from stackroom.cli import options
from stackroom.cli.terminal import counted, progress, resumable, show, show_table, warn


@click.command()
@click.argument("jobs", type=options.EXISTING_FILE)
@click.option(
    "-o",
    "--output",
    "folder",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the reports and their index page.",
)
@click.option(
    "--format",
    "formats",
    multiple=True,
    type=click.Choice(FORMATS, case_sensitive=False),
    default=("html", "json"),
    show_default=True,
    help="Save each report in this format. Repeat it for several.",
)
@options.disclosure
@click.option(
    "--per",
    type=click.Choice(get_args(Per)),
    help="Do each job once for each folder, or for each document.",
)
@options.length
@options.filters
@options.planning
@options.max_seconds("After this long, finish a report with what it has.")
@options.scheduler
@options.as_json
@options.with_library
def batch(library: Library, jobs: Path, folder: Path, as_json: bool, **choices: Any) -> None:
    """Write a report for each job, and an index page. A rerun does only what is left.

    JOBS is a .txt file with one topic a line, or a .csv, .xlsx or .jsonl file with `topic` and,
    optionally, `doc` and `name`.
    """
    with resumable(), progress() as on_progress:
        result = run_batch(library, jobs, folder, on_progress=on_progress, **choices)
    own = (f"{j.name}: {w}" for j in result.jobs for w in j.warnings if w not in result.warnings)
    warn([*result.warnings, *own])
    if as_json:
        click.echo(to_json(result))
    else:
        if rows := [[STATES[j.state], j.name, j.reason] for j in result.jobs if j.reason]:
            show_table(["State", "Job", "Reason"], rows)
            show()
        reused = sum(job.reused for job in result.jobs)
        kept = f" ({reused:,} kept from an earlier run)" if reused else ""
        show(f"Reports: {tally(result.jobs)}{kept}.")
        show(f"Index: {result.index}")
    if failed := sum(job.state == "failed" for job in result.jobs):
        raise click.ClickException(f"{counted(failed, 'job')} failed. A rerun tries only those.")
