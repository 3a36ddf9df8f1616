"""`models pull`, `list`, `export` and `import`."""

from collections.abc import Sequence
from pathlib import Path

import click

from stackroom import Library, ModelInfo, to_json
from stackroom.cli import options
from stackroom.cli.terminal import progress, show_table


@click.group()
def models() -> None:
    """Get the models, see which are installed, and carry them to another machine."""


@models.command()
@click.option(
    "--trainable/--no-trainable",
    default=None,
    help="Also keep the chat model's checkpoint, which `tune` needs; or delete it.",
)
@options.as_json
@options.with_library
def pull(library: Library, trainable: bool | None, as_json: bool) -> None:
    """Download and convert a profile's models; the standard one unless --profile says otherwise.

    Where a role's model is overridden, it keeps to the profile in use. This is the only command
    that uses the network.
    """
    with progress() as on_progress:
        pulled = library.pull_models(trainable=trainable, on_progress=on_progress)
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


@models.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@options.as_json
@options.with_library
def export(library: Library, file: Path, as_json: bool) -> None:
    """Pack the models in use into one checksummed FILE, for a machine with no network."""
    with progress() as on_progress:
        packed = library.export_models(file, on_progress=on_progress)
    _show(packed, as_json)


@models.command("import")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@options.as_json
@options.with_library
def import_command(library: Library, file: Path, as_json: bool) -> None:
    """Check a FILE that `models export` wrote, and install its models."""
    with progress() as on_progress:
        installed = library.import_models(file, on_progress=on_progress)
    _show(installed, as_json)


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
