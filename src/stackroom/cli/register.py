"""`list`, `show` and `edit`."""

import shutil
import sys
from collections.abc import Iterator, Sequence

import click
from rich.cells import cell_len, set_cell_size

from stackroom import Hit, Library, RegisterLine, to_json
from stackroom.cli import options
from stackroom.cli.terminal import counted, printable, show, styled, warn
from stackroom.tuning.erasing import ERASED

_ORIGINS = {"text": "from its text", "header": "from its header", "user": "yours"}
_WIDEST_NAME = 48  # A longer one pushes its own title aside, and not everyone's.
_LEAST_TITLE = 24


@click.command("list")
@options.filters
@click.option(
    "--match",
    metavar="WORDS",
    help="Only those with these words in their name, title or first page.",
)
@options.as_json
@options.with_library
def list_command(
    library: Library,
    doc: tuple[str, ...],
    after: str | None,
    before: str | None,
    match: str | None,
    as_json: bool,
) -> None:
    """List the documents, with their titles and dates."""
    register = library.list_documents(doc=doc, after=after, before=before, match=match)
    warn(register.warnings)
    lines = register.documents
    if as_json:
        click.echo(to_json(register))
    elif lines:
        click.echo("\n".join(_table(lines)))
        undated = sum(line.date is None for line in lines)
        note = f", {undated:,} with no date" * bool(undated)
        yours = " * marks a date of yours." * any(line.date_from == "user" for line in lines)
        show(f"\n{counted(len(lines), 'document')}{note}.{yours}")
    else:
        show("No documents match." if doc or after or before or match else "No documents.")


@click.command("show")
@click.argument("doc")
@click.option("--page", type=int, metavar="N", help="Only this page, from 1 in file order.")
@click.option("--element", type=int, metavar="N", help="Only the part around a source's element.")
@options.as_json
@options.with_library
def show_command(
    library: Library, doc: str, page: int | None, element: int | None, as_json: bool
) -> None:
    """Print a document's stored text, or the part around a place.

    DOC is its path as `list` gives it, or its last name or a glob if only one document matches.
    """
    text = library.show(doc, page=page, element=element)
    warn(text.warnings)
    if as_json:
        click.echo(to_json(text))
        return
    _show_line(text.document)
    click.echo("".join(_text(text.passages)) or "\nNo text is stored there.")


@click.command()
@click.argument("doc")
@click.option("--title", metavar="TEXT", help='Its title. "" brings back its own.')
@click.option(
    "--date", metavar="DAY", help='Its date, as 2024-03-01, or none. "" brings back its own.'
)
@options.as_json
@options.with_library
def edit(library: Library, doc: str, title: str | None, date: str | None, as_json: bool) -> None:
    """Give a document your own title or date. The file is left alone.

    DOC is named as for `show`.
    """
    if title is None and date is None:
        raise click.UsageError("Give a --title, a --date or both.")
    adapter = library.adapter
    line = library.edit(doc, title=title, date=date)
    if adapter and not library.adapter:
        warn([ERASED])
    if as_json:
        click.echo(to_json(line))
    else:
        _show_line(line)


def _table(lines: Sequence[RegisterLine]) -> Iterator[str]:
    """Laid out here, since rich would take minutes over a large library."""
    several_roots = len({line.root for line in lines}) > 1
    names = [_flat(f"{line.root}/{line.doc}" if several_roots else line.doc) for line in lines]
    width = min(max(map(cell_len, ["Document", *names])), _WIDEST_NAME)
    columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    yield click.style(f"{'Date':<11} Pages  {'Document':<{width}}  Title", bold=True)
    for name, line in zip(names, lines, strict=True):
        date = f"{line.date or ''}{'*' * (line.date_from == 'user')}"
        start = f"{date:<11} {line.pages or '':>5}  {name}{' ' * (width - cell_len(name))}  "
        title = f"({line.state}) " * (line.state != "read") + _flat(line.title)
        if cell_len(title) > (room := max(columns - cell_len(start), _LEAST_TITLE)):
            title = f"{set_cell_size(title, room - 1)}…"
        yield f"{start}{title}".rstrip()


def _flat(text: str) -> str:
    return printable(text).replace("\n", " ").replace("\t", " ")


def _show_line(line: RegisterLine) -> None:
    show(styled(f"{line.doc}: {line.title}" if line.title else line.doc, "bold"))
    facts = [
        f"Dated {line.date} ({_ORIGINS[line.date_from]})" if line.date_from else "No date",
        line.file_date and f"file made {line.file_date}",
        line.pages and counted(line.pages, "page"),
        line.language,
        line.state != "read" and line.state,
    ]
    show(styled("; ".join(str(fact) for fact in facts if fact), "dim"))


def _text(passages: Sequence[Hit]) -> Iterator[str]:
    """Each element once, though a page's last passage runs on into the next page's first."""
    last = None
    for hit in passages:
        source, text = hit.source, hit.text
        if source.page and source.page != (last and last.source.page):
            printed = f" (printed {source.page_label})" if source.page_label else ""
            yield "\n" * bool(last) + click.style(
                f"\n[page {source.page}{_flat(printed)}]", dim=True
            )
        elif not last or not hit.kind == last.kind == "table":
            yield "\n" * bool(last)
        if last and last.source.element == source.element:
            text = text[max(last.source.span[1] - source.span[0], 0) :].lstrip()
        if hit.kind == "figure":
            text = f"[figure] {text}".rstrip()
        yield "\n" + printable(text.replace("\t", " | "))
        last = hit
