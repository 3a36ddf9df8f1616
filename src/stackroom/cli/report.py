"""`report`."""

from pathlib import Path
from typing import Any

import click

from stackroom import InputError, Library, to_json
from stackroom.cli import options
from stackroom.cli.queries import asking
from stackroom.cli.saving import outputs, require_writable, save_all
from stackroom.cli.terminal import progress, resumable, warn
from stackroom.documents.decoding import read_text
from stackroom.text.terms import words


@click.command()
@click.argument("topic")
@outputs
@options.disclosure
@click.option(
    "--outline",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A text file of headings, one a line. A heading may be a question.",
)
@options.length
@click.option("--resume/--restart", default=True, help="Go on from where the same command stopped.")
@asking
@options.as_json
@options.with_library
def report(
    library: Library,
    topic: str,
    outline: Path | None,
    outputs: tuple[Path, ...],
    with_workings: bool,
    full_pages: bool,
    explain: bool,
    as_json: bool,
    **choices: Any,
) -> None:
    """Write a report on TOPIC in which every sentence cites its source."""
    lines = read_text(outline) if outline else ""
    if outline and (not words(lines) or "\0" in lines):
        raise InputError(f"{outline} has no headings. Give a text file with one heading a line.")
    require_writable(outputs)
    with resumable(), progress() as on_progress:
        made = library.report(topic, outline=lines, on_progress=on_progress, **choices)
    warn(made.warnings)
    try:
        if as_json:
            click.echo(to_json(made))
        else:
            from stackroom.cli.results import show_report

            show_report(made, in_full=not outputs, explain=explain)
    finally:  # Output that cannot be printed must not cost the files too.
        save_all(made, outputs, with_workings=with_workings, full_pages=full_pages)
