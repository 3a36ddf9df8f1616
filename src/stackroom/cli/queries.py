"""`search` and `ask`."""

from pathlib import Path
from typing import Any, get_args

import click

from stackroom import Answer, Library, to_json
from stackroom.cli import options
from stackroom.cli.saving import outputs, require_writable, save_all
from stackroom.cli.terminal import progress, warn
from stackroom.core.results import Kind


@click.command()
@click.argument("query", required=False)
@click.option(
    "--image",
    type=options.EXISTING_FILE,
    help="Find figures like this picture, in place of a QUERY.",
)
@click.option(
    "-k", type=click.IntRange(min=1), metavar="N", default=10, show_default=True, help="Most hits."
)
@options.filters
@click.option("--kind", type=click.Choice(get_args(Kind)), help="Only this kind of passage.")
@options.stages
@click.option("--explain", is_flag=True, help="Show each hit's rank in each list.")
@options.as_json
@options.with_library
def search(
    library: Library, query: str | None, explain: bool, as_json: bool, **choices: Any
) -> None:
    """Find the passages that best match QUERY. A phrase in double quotes is exact."""
    if query is None and choices["image"] is None:
        raise click.UsageError("Give a QUERY, or a picture with --image.")
    found = library.search(query or "", **choices)
    warn(found.warnings)
    if as_json:
        click.echo(to_json(found))
        return
    from stackroom.cli.results import show_hits

    show_hits(found.hits, query or "", explain=explain)


asking = options.several(
    options.filters,
    options.planning,
    options.max_seconds("After this long, give the best result so far."),
    click.option(
        "--memory/--no-memory",
        default=True,
        show_default=True,
        help="Use earlier findings, and keep new ones.",
    ),
    click.option("--explain", is_flag=True, help="Show the tree of searches."),
)


@click.command()
@click.argument("question")
@outputs
@options.disclosure
@asking
@options.as_json
@options.with_library
def ask(
    library: Library,
    question: str,
    outputs: tuple[Path, ...],
    with_workings: bool,
    full_pages: bool,
    explain: bool,
    as_json: bool,
    **choices: Any,
) -> None:
    """Answer QUESTION from the library, citing the exact words."""
    require_writable(outputs)
    with progress() as on_progress:
        answer = library.ask(question, on_progress=on_progress, **choices)
    try:
        print_answer(answer, explain=explain, as_json=as_json)
    finally:  # Output that cannot be printed must not cost the files too.
        save_all(answer, outputs, with_workings=with_workings, full_pages=full_pages)


def print_answer(answer: Answer, *, explain: bool, as_json: bool) -> None:
    warn(answer.warnings)
    if as_json:
        click.echo(to_json(answer))
        return
    from stackroom.cli.results import show_answer

    show_answer(answer, explain=explain)
