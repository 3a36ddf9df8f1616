"""`chat`."""

import io
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from stackroom import Conversation, Library, StackroomError, to_json
from stackroom.cli import options
from stackroom.cli.queries import asking, print_answer
from stackroom.cli.terminal import printable, progress, show, styled

_ENDINGS = ("exit", "quit", "/exit", "/quit")
_GREETING = "Ask a question. /new changes the subject, Ctrl-C stops a search, and Ctrl-D leaves."


@click.command()
@asking
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a question.")
@options.with_library
def chat(library: Library, explain: bool, as_json: bool, **choices: Any) -> None:
    """Ask one question after another, with the models kept loaded.

    It reads one a line, from a terminal or a pipe. A follow-up such as "Who owns it?" or "And in
    2023?" is completed from the questions before.
    """
    conversation = Conversation(library, **choices)
    interactive = sys.stdin.isatty()
    failed = False
    for line in _typed() if interactive else _piped():
        if line.lower() in _ENDINGS:
            break
        if line.lower() == "/new":
            conversation.reset()
        elif line:
            if not interactive and not as_json:
                show(styled(f"> {line}", "cyan"))
            failed |= not _reply(conversation, line, explain=explain, as_json=as_json)
    if failed and not interactive:
        raise click.ClickException("Some questions failed.")


def _reply(conversation: Conversation, line: str, *, explain: bool, as_json: bool) -> bool:
    try:
        question = conversation.resolve(line)
        if question.split() != line.split() and not as_json:
            show(styled(f"Taken as: {question}", "cyan"))
        with progress() as on_progress:
            answer = conversation.ask(line, on_progress=on_progress)
        print_answer(answer, explain=explain, as_json=as_json)
    except (StackroomError, KeyboardInterrupt) as error:
        message = printable(str(error)) or "Interrupted."
        click.echo(f"Error: {message}", err=True)
        if as_json:
            click.echo(to_json({"question": line, "error": message}))
        return False
    finally:
        if not as_json:
            show()
    return True


def _piped() -> Iterator[str]:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    return (line.removeprefix("\ufeff").strip() for line in sys.stdin)


def _typed() -> Iterator[str]:
    with suppress(ImportError):
        import_module("readline")  # Gives `input` editing and history, which stays off the disk.
    click.echo(_GREETING, err=True)
    # `input` prompts on standard output, which may be a file of results.
    on_screen = sys.stdout.isatty()
    while True:
        try:
            click.echo("" if on_screen else "> ", nl=False, err=True)
            yield input("> " if on_screen else "").strip()
        except KeyboardInterrupt:
            click.echo(err=True)
        except EOFError:
            click.echo(err=True)
            return
