"""`ingest`, `status` and `remove`."""

import glob
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import click

from stackroom import Document, Library, to_json
from stackroom.cli import options
from stackroom.cli.terminal import counted, progress, resumable, show, show_table, styled, warn
from stackroom.core.results import Backend

_COLOURS = {"read": "green", "partial": "yellow", "failed": "red", "skipped": "dim"}
_LISTED = 40  # Lines of the ledger shown unasked.


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@click.option("--no-vectors", is_flag=True, help="Index words only; a later ingest adds vectors.")
@click.option("--strict", is_flag=True, help="Exit with 1 unless every document was read in full.")
@click.option("--retry", is_flag=True, help="Parse again whatever was not read in full.")
@options.passwords
@click.option(
    "--ocr-language",
    metavar="CODES",
    help="The language of scans, as deu or eng+fra. The library remembers it.  [default: eng]",
)
@click.option(
    "--lexical",
    type=click.Choice(get_args(Backend)),
    help="The lexical index's back end. The library remembers it.  [default: tantivy]",
)
@options.moved_roots("Say where an ingested folder has moved to.")
@options.scheduler
@options.as_json
@options.with_library
def ingest(
    library: Library,
    paths: tuple[Path, ...],
    no_vectors: bool,
    strict: bool,
    retry: bool,
    passwords: list[str],
    ocr_language: str | None,
    lexical: Backend | None,
    roots: dict[str, str],
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Read folders or files into the library.

    Only what is new or changed is read, and what was deleted is erased. With no PATHS, it brings
    the library in line with those it knows. The files themselves are never changed.
    """
    with resumable(), progress() as on_progress:
        result = library.ingest(
            *map(_expanded, paths),
            vectors=not no_vectors,
            retry=retry,
            passwords=passwords,
            ocr_language=ocr_language,
            lexical=lexical,
            roots=roots,
            scheduler=scheduler,
            on_progress=on_progress,
        )
    unread = [document for document in result.documents if document.state != "read"]
    if as_json:
        click.echo(to_json(result))
    else:
        _show_ledger(unread, _LISTED)
        show(
            f"Files: {result.added:,} added, {result.changed:,} changed, "
            f"{result.unchanged:,} unchanged, {result.removed:,} removed."
        )
        show(f"Documents: {_tally(result.documents)}.")
        show(f"Library: {library.path}")
    warn(result.warnings)
    if strict and (lost := sum(not document.left_out for document in unread)):
        raise click.ClickException(f"{counted(lost, 'document')} could not be read in full.")


@click.command()
@click.option("--all", "everything", is_flag=True, help="List every document, however many.")
@options.as_json
@options.with_library
def status(library: Library, everything: bool, as_json: bool) -> None:
    """Show what was read and what was not, with the reason."""
    found = library.status()
    warn(found.warnings)
    if as_json:
        click.echo(to_json(found))
        return
    _show_ledger(found.documents, len(found.documents) if everything else _LISTED)
    show(f"Documents: {_tally(found.documents)}.")
    show(f"Passages: {found.passages:,}, with {counted(found.pending_vectors, 'vector')} pending.")
    for name, folder in found.roots.items():
        show(f"Root {name}: {folder}")
    show(f"Library: {library.path}, format {found.format}, on {found.lexical}")
    show(f"Embedder: {found.models['embedder'] or 'none'}")
    show(f"Image model: {found.models['image'] or 'none; figures are found by their words'}")


@click.command()
@click.argument("docs", nargs=-1)
@click.option("--root", "roots", multiple=True, metavar="NAME", help="Forget a whole folder.")
@options.as_json
@options.with_library
def remove(library: Library, docs: tuple[str, ...], roots: tuple[str, ...], as_json: bool) -> None:
    """Erase documents, with their copies, from the library. The files are left alone.

    DOCS are paths or globs as `status` lists them. A removed document stays out until `ingest`
    names its file.
    """
    if not docs and not roots:
        raise click.UsageError("Name the documents to remove, or a folder with --root.")
    result = library.remove(docs, roots=roots)
    warn(result.warnings)
    if as_json:
        click.echo(to_json(result))
        return
    for doc in result.removed:
        show(f"Removed {doc}")


def _expanded(path: Path) -> list[Path]:
    """On Windows the shell leaves "*.pdf" to the program."""
    if set("*?").isdisjoint(str(path)) or path.exists():
        return [path]
    matches = glob.glob(str(path.expanduser()), recursive=True)  # noqa: PTH207 (it may be absolute)
    return list(map(Path, matches)) or [path]


def _show_ledger(documents: Sequence[Document], most: int) -> None:
    if not documents:
        return
    worst_first = sorted(
        documents, key=lambda d: ["failed", "partial", "skipped", "read"].index(d.state)
    )
    several_roots = len({document.root for document in documents}) > 1
    show_table(
        ["State", "Pages", "Document", "Reason"],
        (
            [
                styled(document.state, _COLOURS[document.state]),
                str(document.pages or ""),
                f"{document.root}/{document.doc}" if several_roots else document.doc,
                document.reason or "",
            ]
            for document in worst_first[:most]
        ),
    )
    if len(documents) > most:
        show(f"... and {len(documents) - most:,} more, which `stackroom status --all` lists.")
    show()


def _tally(documents: Sequence[Document]) -> str:
    counts: Counter[str] = Counter(document.state for document in documents)
    return ", ".join(f"{counts[state]:,} {state}" for state in _COLOURS)
