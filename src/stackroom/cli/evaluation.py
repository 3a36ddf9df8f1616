"""`eval` and `compare`."""

from pathlib import Path
from typing import Any, get_args

import click

from stackroom import compare, evaluate, to_json
from stackroom.cli import options
from stackroom.cli.terminal import counted, progress, resumable, show, show_table, warn
from stackroom.evaluation.results import Task


@click.command("eval")
@click.argument("set_dir", type=click.Path(path_type=Path))
@click.option(
    "--task",
    type=click.Choice(get_args(Task)),
    default="retrieval",
    show_default=True,
    help="Score the ranked passages, or the answers.",
)
@click.option(
    "--limit", type=click.IntRange(min=1), metavar="N", help="Only the first N questions."
)
@options.stages
@options.planning
@click.option("--timing", is_flag=True, help="Reuse no checkpoint or model call; report seconds.")
@click.option(
    "--work-dir",
    type=click.Path(file_okay=False, path_type=Path),
    default=".stackroom-eval",
    envvar="STACKROOM_EVAL",
    show_default=True,
    help="Keeps checkpoints, model calls and, without --library, each set's library.",
)
@options.as_json
@options.settings
@options.server
def eval_command(set_dir: Path, as_json: bool, **choices: Any) -> None:
    """Score the engine on a question set. An interrupted run resumes.

    Save two runs with --json, and `stackroom compare` says whether they differ.
    """
    with resumable(), progress() as on_progress:
        result = evaluate(set_dir, on_progress=on_progress, **choices)
    warn(result.warnings)
    if as_json:
        click.echo(to_json(result))
        return
    show(f"{result.set}, {result.task}: {counted(len(result.questions), 'question')}")
    groups = [result.metrics, *result.by_half.values()]
    show_table(
        ["Metric", "Questions", "All", *(f"Half {half}" for half in result.by_half)],
        (
            [metric, str(count), *(f"{g[metric]:.3f}" if metric in g else "" for g in groups)]
            for metric, count in result.counts.items()
        ),
    )


@click.command("compare")
@click.argument("first", type=options.EXISTING_FILE)
@click.argument("second", type=options.EXISTING_FILE)
@options.as_json
def compare_command(first: Path, second: Path, as_json: bool) -> None:
    """Compare two runs saved by `eval --json`. Each difference has a paired bootstrap interval."""
    result = compare(first, second)
    if as_json:
        click.echo(to_json(result))
        return
    show_table(
        ["Metric", "Questions", "First", "Second", "Difference", "95% interval"],
        (
            [
                row.metric,
                str(row.questions),
                f"{row.first:.3f}",
                f"{row.second:.3f}",
                f"{row.difference:+.3f}",
                f"{row.low:+.3f} to {row.high:+.3f}",
            ]
            for row in result.differences
        ),
    )
