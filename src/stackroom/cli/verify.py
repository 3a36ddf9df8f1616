"""The `verify` command."""

from collections import Counter
from pathlib import Path

import click

import stackroom
from stackroom.cli import options
from stackroom.cli.terminal import counted, show, styled

_COLOURS = {"intact": "green", "changed": "yellow", "missing": "red"}


@click.command()
@click.argument("file", metavar="FILE.json", type=options.EXISTING_FILE)
@options.moved_roots("Say where a cited folder is now.")
@options.passwords
@options.as_json
@options.library
def verify(
    file: Path, roots: dict[str, str], passwords: list[str], as_json: bool, library: Path | None
) -> None:
    """Check a saved answer or report against the original files.

    Each citation is intact, changed or missing, and table queries are run again. The exit status
    is 1 unless all are intact.
    The originals are found through the library or --root. No models are needed.
    """
    result = stackroom.verify(file, roots=roots, passwords=passwords, library=library)
    if as_json:
        click.echo(stackroom.to_json(result))
    else:
        _show(result, roots)
    if not result.intact:
        raise click.exceptions.Exit(1)


def _show(result: "stackroom.Verification", roots: dict[str, str]) -> None:
    for check in result.citations:
        status = styled(f"{check.status:8}", _COLOURS[check.status])
        show(status + styled(f"[{check.id}] {check.doc}", "default"))
        if check.reason:
            show(styled(check.reason, "dim"), 8)
    counts = Counter(check.status for check in result.citations)
    tally = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    show(styled(f"{counted(counts.total(), 'citation')}: {tally or 'nothing to check'}.", "bold"))
    lost = {check.root for check in result.citations if check.status == "missing"}
    for root in sorted(lost - roots.keys()):
        show(f"Say where the folder is with --root {root}=DIR, or name its library with --library.")
