"""The command line: parse, call the public API, print."""

import io
import sys
from pkgutil import resolve_name
from typing import Any

import click

from stackroom import StackroomError
from stackroom.cli.terminal import printable

# Each is imported when it is run, so that no command starts slowly for another's sake.
_COMMANDS = {
    "models": "models:models",
    "ingest": "documents:ingest",
    "status": "documents:status",
    "remove": "documents:remove",
    "doctor": "doctor:doctor",
    "search": "queries:search",
    "ask": "queries:ask",
    "chat": "chat:chat",
    "report": "report:report",
    "verify": "verify:verify",
    "memory": "memory:memory",
    "batch": "batch:batch",
    "grid": "grid:grid",
    "eval": "evaluation:eval_command",
    "compare": "evaluation:compare_command",
}


class _Group(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        place = _COMMANDS.get(cmd_name)
        return resolve_name(f"{__name__}.{place}") if place else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except StackroomError as error:
            raise click.ClickException(printable(str(error))) from error


@click.group(
    cls=_Group,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="stackroom")
def main() -> None:
    """Cited answers from your own documents, with no network.

    Start with `stackroom models pull`, then `stackroom ingest FOLDER`, then
    `stackroom ask QUESTION`.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A terminal may lack the documents' alphabet.
