"""The command line: parse, call the public API, print."""

import errno
import io
import os
import sys
from contextlib import suppress
from difflib import get_close_matches
from pkgutil import resolve_name
from typing import Any, NoReturn

import click

from stackroom import StackroomError
from stackroom.cli.terminal import printable

# Each is imported when it is run, so that no command starts slowly for another's sake.
_COMMANDS = {
    "models": "models:models",
    "ingest": "documents:ingest",
    "status": "documents:status",
    "list": "register:list_command",
    "show": "register:show_command",
    "edit": "register:edit",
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
    "tune": "tuning:tune",
    "serve": "serving:serve",
    "mcp": "serving:mcp",
    "eval": "evaluation:eval_command",
    "compare": "evaluation:compare_command",
}
_UNWRITABLE = (errno.EBADF, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.ENOSPC)


class _Group(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        # On Windows click would expand --doc "*.pdf", or a question, against the current folder.
        options.setdefault("windows_expand_args", False)
        try:
            return super().main(*args, **options)
        except OSError as error:
            # The library explains the errors of its own files, and click a closed pipe.
            if error.filename or error.errno not in _UNWRITABLE:
                raise
            _give_up_on_output(error)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        place = _COMMANDS.get(cmd_name)
        return _summarised(resolve_name(f"{__name__}.{place}")) if place else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            if error.possibilities:
                raise
            ctx.fail(f"{error.message} A command's options go after its name.")

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        close = () if args[0] in _COMMANDS else get_close_matches(args[0], _COMMANDS)
        if close and not ctx.resilient_parsing:
            ctx.fail(f"No such command {args[0]!r}. Did you mean {close[0]!r}?")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except StackroomError as error:
            raise click.ClickException(printable(str(error))) from error
        except click.UsageError as error:
            if not error.message.startswith("Got unexpected extra"):
                raise
            advice = "Put quotes around a question, a glob or a path with spaces."
            raise click.UsageError(f"{error.message}. {advice}", error.ctx) from None


def _give_up_on_output(error: OSError) -> NoReturn:
    with suppress(OSError):
        click.echo(f"Error: The output could not be written: {error.strerror}.", err=True)
    for stream in sys.stdout, sys.stderr:  # Python would try what is left again as it exits.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(1)


def _summarised(command: click.Command) -> click.Command:
    """Listed by its whole first sentence, which click would cut at the terminal's edge."""
    command.short_help = command.get_short_help_str(limit=sys.maxsize)
    for each in command.commands.values() if isinstance(command, click.Group) else ():
        _summarised(each)
    return command


@click.group(
    cls=_Group,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="stackroom")
def main() -> None:
    """Cited answers from your own documents, with no network.

    \b
    Start with:
      stackroom models pull
      stackroom ingest FOLDER
      stackroom ask "QUESTION"
      stackroom report "TOPIC" -o report.html

    `stackroom COMMAND --help` lists a command's options.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A terminal may lack the documents' alphabet.
