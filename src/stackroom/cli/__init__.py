"""The command line: parse, call the public API, print."""

import io
import sys
from typing import Any

import click

from stackroom import StackroomError
from stackroom.cli.chat import chat
from stackroom.cli.documents import ingest, remove, status
from stackroom.cli.evaluation import compare_command, eval_command
from stackroom.cli.memory import memory
from stackroom.cli.models import models
from stackroom.cli.queries import ask, search
from stackroom.cli.terminal import printable


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except StackroomError as error:
            raise click.ClickException(printable(str(error))) from error


@click.group(
    cls=_Group,
    commands=[
        models,
        ingest,
        status,
        remove,
        search,
        ask,
        chat,
        memory,
        eval_command,
        compare_command,
    ],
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
