"""`models pull` and `models list`."""

from collections.abc import Sequence

import click

from stackroom import Library, ModelInfo, to_json
from stackroom.cli import options
from stackroom.cli.terminal import progress, show_table


@click.group()
def models() -> None:
    """Get the models, and see which are installed."""


@models.command()
@options.as_json
@options.with_library
def pull(library: Library, as_json: bool) -> None:
    """Download and convert a profile's models; the standard one unless --profile says otherwise.

    This is the only command that uses the network.
    """
    with progress() as on_progress:
        pulled = library.pull_models(on_progress)
    _show(pulled, as_json)


@models.command("list")
@click.option("--verify", is_flag=True, help="Check every file against its recorded checksum.")
@options.as_json
@options.with_library
def list_command(library: Library, verify: bool, as_json: bool) -> None:
    """Show each profile's models. A star marks the profile in use."""
    found = library.list_models(verify=verify)
    _show(found, as_json)
    if verify and any(model.state == "damaged" for model in found):
        raise click.ClickException("Some models are damaged. `stackroom models pull` mends them.")


def _show(found: Sequence[ModelInfo], as_json: bool) -> None:
    if as_json:
        click.echo(to_json({"models": found}))
        return
    show_table(
        ["Profile", "Role", "Model", "State", "Size", "SHA-256"],
        (
            [
                model.profile + "*" * model.active,
                model.role,
                model.source,
                model.state,
                f"{model.bytes / 1e6:,.0f} MB" if model.bytes else "",
                (model.sha256 or "")[:12],
            ]
            for model in found
        ),
    )
