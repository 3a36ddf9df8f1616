"""`memory list`, `search`, `reject` and `forget`."""

from collections.abc import Sequence

import click

from stackroom import Finding, Library, to_json
from stackroom.cli import options
from stackroom.cli.terminal import counted, show, styled

_TIME = "%Y-%m-%d %H:%M"


@click.group()
def memory() -> None:
    """See, reject and erase what earlier research found."""


@memory.command("list")
@click.option("--since", metavar="DATE", help="Only those found from this day, month or year on.")
@click.option("--until", metavar="DATE", help="Only those found by the end of it.")
@options.as_json
@options.with_library
def list_command(library: Library, since: str | None, until: str | None, as_json: bool) -> None:
    """List the findings, newest first."""
    _report(library.list_memory(since=since, until=until), as_json=as_json)


@memory.command()
@click.argument("query")
@click.option(
    "-k", type=click.IntRange(min=1), metavar="N", default=5, show_default=True, help="Most shown."
)
@options.as_json
@options.with_library
def search(library: Library, query: str, k: int, as_json: bool) -> None:
    """List the findings that are closest to QUERY."""
    _report(library.search_memory(query, k=k), as_json=as_json)


@memory.command()
@click.argument("targets", nargs=-1, metavar="[ID... | WORD...]")
@click.option("--query", metavar="WORDS", help="Take these as words, even if they are numbers.")
@click.option("--all", "everything", is_flag=True, help="Erase the whole memory.")
@click.option("--dry-run", is_flag=True, help="Only show what would go.")
@options.as_json
@options.with_library
def forget(
    library: Library,
    targets: tuple[str, ...],
    query: str | None,
    everything: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Erase findings by id, or those whose questions, answer and quotes hold every WORD.

    Words match whole, in any letter case. The documents are left alone.
    """
    if [bool(targets), query is not None, everything].count(True) != 1:
        raise click.UsageError("Give ids, or words, or --query, or --all.")
    if not all(target.isdecimal() for target in targets):
        targets, query = (), " ".join(targets)
    gone = library.forget(*map(int, targets), query=query, everything=everything, dry_run=dry_run)
    if as_json:
        click.echo(to_json({"forgotten": gone, "dry_run": dry_run}))
        return
    for finding in gone:
        _show(finding)
    done = f"{'Would forget' if dry_run else 'Forgot'} {counted(len(gone), 'finding')}."
    show(f"{done} Memory is empty." if everything and not dry_run else done)


@memory.command()
@click.argument("id", type=int)
@click.option("--note", default="", metavar="TEXT", help="Why it is wrong, for the list.")
@options.as_json
@options.with_library
def reject(library: Library, id: int, note: str, as_json: bool) -> None:
    """Mark finding ID as wrong.

    Its questions never get that answer from those quotes again, unless it is forgotten.
    """
    _report([library.reject(id, note=note)], as_json=as_json)


def _report(findings: Sequence[Finding], *, as_json: bool) -> None:
    if as_json:
        click.echo(to_json({"findings": findings}))
        return
    for finding in findings:
        _show(finding)
    show(f"{counted(len(findings), 'finding')}.")


def _show(finding: Finding) -> None:
    first, *others = finding.questions or ["(The question was erased with its source's text.)"]
    label = f"{finding.id}. "
    show(styled(label, "cyan") + styled(first, "bold"))
    lines = [styled(f"Also asked as: {question}", "dim") for question in others]
    if finding.answer is not None:
        lines.append(styled(finding.answer, "" if finding.valid else "strike"))
    if finding.invalid_at is not None:
        successor = f" (finding {finding.superseded_by})" if finding.superseded_by else ""
        why = f"Invalid since {finding.invalid_at:{_TIME}}: {finding.reason}{successor}."
        lines.append(styled(why, "yellow"))
    history = f"found {finding.found_at:{_TIME}}, used {counted(finding.uses, 'time')} since"
    lines.append(styled(f"From {', '.join(finding.docs)}; {history}", "dim"))
    for line in lines:
        show(line, len(label))
    show()
