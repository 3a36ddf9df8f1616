"""`chat`."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from stackroom import Answer, Conversation, Library, StackroomError, to_json
from stackroom.cli import options
from stackroom.cli.queries import asking, print_answer
from stackroom.cli.results import show_in_context
from stackroom.cli.terminal import printable, progress, show, styled

_ENDINGS = ("exit", "quit", "/exit", "/quit")
_COMMAND = re.compile(r"/\w+(?: .*)?")  # A path, as /srv/lease.pdf, may open a question.
_GREETING = "Ask a question. /help lists the commands, and Ctrl-D leaves."
_HELP = """\
/show N   the text around citation N of the last answer
/new      change the subject: forget the questions so far
/help     this list
/quit     leave; so does Ctrl-D. Ctrl-C stops a question"""


@click.command()
@asking
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a question.")
@options.with_library
def chat(library: Library, explain: bool, as_json: bool, **choices: Any) -> None:
    """Ask one question after another, with the models kept loaded.

    It reads one a line, from a terminal or a pipe. A follow-up such as "Who owns it?" or "And in
    2023?" is completed from the questions before. /show N gives the text around a citation, /new
    changes the subject, and /help lists these commands.
    """
    conversation = Conversation(library, **choices)
    interactive = sys.stdin.isatty()
    failed, last = False, None
    for line in _typed() if interactive else _piped():
        if line.lower() in _ENDINGS:
            break
        if line.lower() == "/new":
            conversation.reset()
        elif _COMMAND.fullmatch(line):
            failed |= not _obey(line.lower(), last, as_json=as_json)
        elif line:
            if not interactive and not as_json:
                show(styled(f"> {line}", "cyan"))
            answer = _reply(conversation, line, explain=explain, as_json=as_json)
            failed, last = failed or not answer, answer or last
    if failed and not interactive:
        raise click.ClickException("Some lines failed.")


def _obey(line: str, last: Answer | None, *, as_json: bool) -> bool:
    command, _, rest = line.partition(" ")
    citations = {str(citation.id): citation for citation in last.citations} if last else {}
    if command == "/help":
        click.echo(_HELP, err=as_json)
    elif command != "/show":
        return _failed(line, f"There is no command {command}. /help lists them.", as_json=as_json)
    elif not (citation := citations.get(rest.strip(" []"))):
        numbers = f"Give one of these numbers: {', '.join(citations)}."
        return _failed(line, numbers if citations else "Nothing has been cited.", as_json=as_json)
    elif as_json:
        click.echo(to_json(citation))
    else:
        show_in_context(citation)
    return True


def _failed(line: str, message: str, *, as_json: bool) -> bool:
    click.echo(f"Error: {printable(message)}", err=True)
    if as_json:
        click.echo(to_json({"question": line, "error": printable(message)}))
    return False


def _reply(conversation: Conversation, line: str, *, explain: bool, as_json: bool) -> Answer | None:
    try:
        question = conversation.resolve(line)
        if question.split() != line.split() and not as_json:
            show(styled(f"Taken as: {question}", "cyan"))
        with progress() as on_progress:
            answer = conversation.ask(line, on_progress=on_progress)
        print_answer(answer, explain=explain, as_json=as_json)
    except (StackroomError, KeyboardInterrupt) as error:
        _failed(line, str(error) or "Interrupted.", as_json=as_json)
        return None
    finally:
        if not as_json:
            show()
    return answer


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
