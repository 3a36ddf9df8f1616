"""`doctor`."""

import click

from stackroom import Checkup, Library, to_json
from stackroom.cli import options
from stackroom.cli.terminal import counted, progress, show, styled

_STYLES = {"ok": "green", "warning": "yellow", "fault": "bold red"}
_INDENT = 9


@click.command()
@click.option(
    "--rebuild",
    is_flag=True,
    help="First make the lexical index afresh, and any vectors that are damaged or missing. "
    "The original files are not needed.",
)
@options.as_json
@options.with_library
def doctor(library: Library, rebuild: bool, as_json: bool) -> None:
    """Check the models, OCR, the disk and the library, and say how to mend each fault.

    Exits with 1 if it finds a fault.
    """
    with progress() as on_progress:
        checkup = library.doctor(rebuild=rebuild, on_progress=on_progress)
    if as_json:
        click.echo(to_json(checkup))
    else:
        _show(checkup)
    if faults := sum(check.state == "fault" for check in checkup.checks):
        raise click.ClickException(f"Found {counted(faults, 'fault')}.")


def _show(checkup: Checkup) -> None:
    for check, following in zip(checkup.checks, [*checkup.checks[1:], None], strict=True):
        state = styled(check.state.ljust(_INDENT), _STYLES[check.state])
        show(styled("") + state + styled(f"{check.name}: ", "bold") + styled(check.detail))
        if check.advice and not (following and following.advice == check.advice):
            show(check.advice, indent=_INDENT)
