"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from stackroom import Library
from stackroom.core.results import Effort, Length, Mode, Planner
from stackroom.core.settings import PROFILE_NAMES
from stackroom.index.integrity import explaining_damage

Command = Callable[..., Any]
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_SETTINGS = ("profile", "models", "chat_url", "allow_remote_chat", "allow_unencrypted")


def pairs(
    context: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> dict[str, str]:
    """NAME=VALUE arguments as a mapping."""
    found = {}
    for pair in given:
        name, _, value = pair.partition("=")
        if not name or not value:
            raise click.BadParameter(f"{pair!r} is not of the form {option.metavar}.")
        found[name] = value
    return found


def _lines(context: click.Context, option: click.Parameter, file: Path | None) -> list[str]:
    if file is None or context.resilient_parsing:
        return []
    from stackroom.documents.decoding import read_text

    return list(filter(None, read_text(file).splitlines()))


def moved_roots(help: str) -> Callable[[Command], Command]:
    return click.option(
        "--root", "roots", multiple=True, metavar="NAME=DIR", callback=pairs, help=help
    )


def max_seconds(help: str) -> Callable[[Command], Command]:
    above_zero = click.FloatRange(min=0, min_open=True)
    return click.option("--max-seconds", type=above_zero, metavar="N", help=help)


def several(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


library = click.option(
    "-L",
    "--library",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    envvar="STACKROOM_LIBRARY",
    help="The library's folder.  [default: $STACKROOM_LIBRARY, else ./.stackroom]",
)
settings = several(
    library,
    click.option(
        "--profile",
        type=click.Choice(PROFILE_NAMES),
        help="Which models to use.  [default: the best that has been pulled]",
    ),
    click.option(
        "--model",
        "models",
        multiple=True,
        metavar="ROLE=SOURCE",
        callback=pairs,
        help="Fill a role (chat, reader, verifier, embedder, reranker, image, vision) from a hub "
        "id or a local path. A vision model may also be on a server: NAME@URL.",
    ),
)
server = several(
    click.option(
        "--chat-url",
        metavar="URL",
        help="Use this OpenAI-compatible server for the chat role; --model chat=NAME picks its "
        "model.",
    ),
    click.option(
        "--allow-remote-chat",
        is_flag=True,
        help="Let --chat-url be another machine, or pass its model on to one, which then receives "
        "the documents' words.",
    ),
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
scheduler = several(
    click.option(
        "--scheduler",
        metavar="ADDRESS",
        help="Do the work on this Dask cluster, as tls://host:8786.",
    ),
    click.option(
        "--allow-unencrypted",
        is_flag=True,
        help="Let the documents travel to the cluster's other machines over plain tcp://.",
    ),
)
disclosure = several(
    click.option(
        "--with-workings",
        is_flag=True,
        help="Also save what is not cited: the research, other documents' names, and paths.",
    ),
    click.option(
        "--full-pages", is_flag=True, help="Save each cited page whole, not only around the quote."
    ),
)
passwords = click.option(
    "--passwords",
    type=EXISTING_FILE,
    callback=_lines,
    help="A file of passwords to try, one a line. They are not stored.",
)
length = click.option(
    "--length",
    type=click.Choice(get_args(Length)),
    default="medium",
    show_default=True,
    help="The most to write. A report is never padded.",
)
filters = several(
    click.option(
        "--doc",
        multiple=True,
        metavar="GLOB",
        help="Only documents whose path or name matches. May be repeated.",
    ),
    click.option("--after", metavar="DATE", help="Only those dated after this day, month or year."),
    click.option("--before", metavar="DATE", help="Only those dated before it."),
)
stages = several(
    click.option(
        "--mode",
        type=click.Choice(get_args(Mode)),
        default="hybrid",
        show_default=True,
        help="All indexes fused and reranked, or one alone.",
    ),
    click.option(
        "--scope/--no-scope",
        default=True,
        show_default=True,
        help="Favour the documents that the query names.",
    ),
    click.option(
        "--rerank/--no-rerank",
        default=True,
        show_default=True,
        help="Blend in the reranker's opinion.",
    ),
)
planning = several(
    click.option(
        "--effort",
        type=click.Choice(get_args(Effort)),
        default="standard",
        show_default=True,
        help="How much work a question may take.",
    ),
    click.option(
        "--planner",
        type=click.Choice(get_args(Planner)),
        default="mcts",
        show_default=True,
        help="How searches are chosen.",
    ),
    click.option(
        "--write/--no-write",
        default=True,
        show_default=True,
        help="Have the chat model write the answer, or only quote the evidence.",
    ),
)


def with_library(command: Command) -> Command:
    """Pass the command an open Library in place of the options that describe one."""

    @settings
    @server
    @wraps(command)
    def run(library: Path | None, **rest: Any) -> None:
        chosen = {name: rest.pop(name) for name in _SETTINGS if name in rest}
        # A damaged value may get as far as being printed.
        with Library(library, **chosen) as opened, explaining_damage(opened.path):
            command(opened, **rest)

    return run
