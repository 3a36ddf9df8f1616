"""`search` and `ask`."""

from typing import get_args

import click

from stackroom import Library, to_json
from stackroom.cli import options
from stackroom.cli.terminal import progress, warn
from stackroom.core.results import Effort, Kind, Mode, Planner


@click.command()
@click.argument("query")
@click.option("-k", type=click.IntRange(min=1), default=10, show_default=True, help="Most hits.")
@options.doc
@click.option("--kind", type=click.Choice(get_args(Kind)), help="Only this kind of passage.")
@options.mode
@click.option("--explain", is_flag=True, help="Show each hit's rank in each list.")
@options.as_json
@options.with_library
def search(
    library: Library,
    query: str,
    k: int,
    doc: tuple[str, ...],
    kind: Kind | None,
    mode: Mode,
    explain: bool,
    as_json: bool,
) -> None:
    """Find the passages that best match QUERY. A phrase in double quotes is exact."""
    found = library.search(query, k=k, doc=doc, kind=kind, mode=mode)
    warn(found.warnings)
    if as_json:
        click.echo(to_json(found))
        return
    from stackroom.cli.findings import show_hits

    show_hits(found.hits, query, explain=explain)


@click.command()
@click.argument("question")
@options.doc
@options.planning
@click.option("--explain", is_flag=True, help="Show the tree of searches.")
@options.as_json
@options.with_library
def ask(
    library: Library,
    question: str,
    doc: tuple[str, ...],
    effort: Effort,
    planner: Planner,
    write: bool,
    explain: bool,
    as_json: bool,
) -> None:
    """Answer QUESTION from the library, citing the exact words."""
    with progress() as on_progress:
        answer = library.ask(
            question, doc=doc, effort=effort, planner=planner, write=write, on_progress=on_progress
        )
    warn(answer.warnings)
    if as_json:
        click.echo(to_json(answer))
        return
    from stackroom.cli.findings import show_answer

    show_answer(answer, explain=explain)
