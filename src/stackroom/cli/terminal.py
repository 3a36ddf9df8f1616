"""Writing to a terminal. Documents' text is shown as text, never obeyed as markup or escapes."""

import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from stackroom import Progress
from stackroom.core.progress import OnProgress

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.text import Text

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LOG_SECONDS = 15


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def styled(text: str, style: str = "") -> "Text":
    from rich.text import Text

    return Text(printable(text), style)


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def show(line: "RenderableType" = "", indent: int = 0) -> None:
    """Wrapped on a terminal; in a pipe each line stays whole, for grep."""
    from rich.padding import Padding

    out = console()
    line = styled(line) if isinstance(line, str) else line
    if out.is_terminal and line:  # Padded, an empty line would vanish.
        out.print(Padding(line, (0, 0, 0, indent), expand=False))
    else:
        out.print(" " * indent, line, sep="", soft_wrap=True)


def show_table(header: Sequence[str], rows: Iterable[Sequence["str | Text"]]) -> None:
    from rich.table import Column, Table

    table = Table(
        *(Column(styled(name), overflow="fold") for name in header), box=None, pad_edge=False
    )
    for row in rows:
        table.add_row(*(styled(cell) if isinstance(cell, str) else cell for cell in row))
    out = console()
    if not out.is_terminal:
        out.width = 10_000
    with out.capture() as captured:
        out.print(table)
    click.echo("\n".join(line.rstrip() for line in captured.get().splitlines()))


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"Warning: {printable(warning)}", err=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('ch') else 's'}"


@contextmanager
def progress() -> Iterator[OnProgress]:
    """Bars with the time remaining on a terminal; elsewhere a line now and then."""
    from rich import progress as bars

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(elapsed_when_finished=True),
    )
    errors = console(stderr=True)
    live = sys.stderr.isatty()
    tasks: dict[str, bars.TaskID] = {}
    logged = time.monotonic()

    def report(update: Progress) -> None:
        nonlocal logged
        stage = printable(update.stage)
        if update.total is None:
            errors.print(styled(stage, "dim"), soft_wrap=True)
            return
        if stage not in tasks:
            display.update(waiting, visible=False)
            tasks[stage] = display.add_task(stage)
        display.update(tasks[stage], completed=update.done, total=update.total)
        if not live and time.monotonic() - logged > _LOG_SECONDS:
            logged = time.monotonic()
            task = display.tasks[tasks[stage]]
            left = f", about {task.time_remaining:.0f} s left" if task.time_remaining else ""
            errors.print(f"{stage}: {task.percentage:.0f}%{left}", soft_wrap=True)

    with bars.Progress(
        *columns,
        console=errors,
        disable=not live,
        transient=True,
        refresh_per_second=4,
        speed_estimate_period=600,
    ) as display:
        waiting = display.add_task("Working", total=None)  # Pulses while there is no other bar.
        yield report


@contextmanager
def resumable() -> Iterator[None]:
    """Tells whoever presses Ctrl-C that the work so far is kept."""
    try:
        yield
    except KeyboardInterrupt:
        click.echo("\nStopped. The same command goes on from here.", err=True)
        raise click.exceptions.Exit(1) from None
