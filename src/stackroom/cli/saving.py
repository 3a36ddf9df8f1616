"""`-o FILE`, for answers and reports."""

from collections.abc import Sequence
from pathlib import Path

import click

from stackroom import Answer, InputError, Report, StackroomError
from stackroom.cli.terminal import printable

outputs = click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save it as this .html, .md, .docx, .pdf, .pptx or .json file. May be repeated.",
)


def require_writable(paths: Sequence[Path]) -> None:
    """Before minutes are spent on research."""
    for path in paths:
        from stackroom.export import check_destination

        check_destination(path)


def save_all(
    result: Answer | Report, paths: Sequence[Path], *, with_workings: bool, full_pages: bool
) -> None:
    """One format's trouble does not cost the others."""
    failures = []
    for path in paths:
        from stackroom import save

        try:
            save(result, path, with_workings=with_workings, full_pages=full_pages)
            click.echo(printable(f"Wrote {path}"), err=True)
        except StackroomError as error:
            failures.append(str(error))
    if failures:
        raise InputError("\n".join(failures))
