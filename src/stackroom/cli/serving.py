"""`serve` and `mcp`."""

import time
from contextlib import suppress

import click

import stackroom
from stackroom import Library, to_json
from stackroom.cli import options


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    default=8765,
    show_default=True,
    help="The port on 127.0.0.1. With 0, a free one is picked.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--watch", is_flag=True, help="Take in changed files by themselves.")
@options.as_json
@options.with_library
def serve(library: Library, port: int, no_browser: bool, watch: bool, as_json: bool) -> None:
    """Open the library in a browser, on this machine only.

    The address holds a secret that lets its bearer in. Ctrl-C ends the server, and unfinished
    work goes on when it is next started.
    """
    serving = stackroom.serve(library, port=port, browser=not no_browser, watch=watch)
    with serving as url, suppress(KeyboardInterrupt):
        click.echo(to_json({"url": url}) if as_json else url)
        click.echo("Stackroom is running at that address. Ctrl-C ends it.", err=True)
        while True:
            time.sleep(3600)  # On Windows, Ctrl-C does not end a wait for an Event.


@click.command()
@options.with_library
def mcp(library: Library) -> None:
    """Let another program search and read the library, as an MCP server.

    It speaks over standard input and output, and its tools only read. The program that starts it
    receives the documents' words.
    """
    stackroom.serve_mcp(library)
