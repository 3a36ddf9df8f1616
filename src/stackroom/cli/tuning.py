"""`tune`."""

import click

from stackroom import Library, Tuning, to_json
from stackroom.cli import options
from stackroom.cli.terminal import counted, progress, resumable, show, warn


@click.command()
@click.option(
    "--max-minutes",
    type=click.FloatRange(min=0, min_open=True),
    metavar="N",
    help="Do as much as fits in this time, and score that.",
)
@click.option("--forget", is_flag=True, help="Erase the adapter, and all that it was trained on.")
@options.as_json
@options.with_library
def tune(library: Library, max_minutes: float | None, forget: bool, as_json: bool) -> None:
    """Train an adapter for the chat model on this library, and use it here if it is better.

    It needs the `tune` extra, and `models pull --trainable`. Each run goes on from the last.
    """
    if forget and max_minutes:
        raise click.UsageError("--forget trains nothing, so it takes no --max-minutes.")
    if forget:
        had = library.forget_tuning()
        said = "Erased the adapter and its pairs." if had else "This library has not been tuned."
        click.echo(to_json(Tuning()) if as_json else said)
        return
    with resumable(), progress() as on_progress:
        tuning = library.tune(max_minutes=max_minutes, on_progress=on_progress)
    if as_json:
        click.echo(to_json(tuning))
    else:
        _show(tuning)
    warn(tuning.warnings)


def _show(tuning: Tuning) -> None:
    show(f"Trained on {counted(tuning.pairs, 'pair')}.")
    scored = f"Score on {counted(tuning.tasks, 'task')} from documents kept aside"
    if tuning.after is not None:
        show(f"{scored}: {tuning.before:.2f} without the adapter, {tuning.after:.2f} with it.")
        show(f"The gain's 95% interval is {tuning.low:+.2f} to {tuning.high:+.2f}.")
    elif tuning.before is not None:
        show(f"{scored}: {tuning.before:.2f} without an adapter.")
    if tuning.adapter:
        show(f"Adapter: {tuning.adapter}")
    show("This library now uses it." if tuning.in_use else tuning.reason or "")
