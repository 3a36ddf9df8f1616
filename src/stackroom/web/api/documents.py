"""The register, searching, and changing what the library holds."""

from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from stackroom import InputError
from stackroom.retrieval.periods import first_day, last_day
from stackroom.text.terms import fold, key_terms, matching_spans
from stackroom.web.forms import Form, Hash, Name, Note, Number, Period, Scope
from stackroom.web.register import Entry, Order
from stackroom.web.routing import Routes
from stackroom.web.runner import LONG, QUICK
from stackroom.web.services import Services

routes = Routes()

_LINES = 100
_FOLDERS = 200


class Listing(Form):
    match: Note = ""
    folder: Name = ""
    unread: bool = False
    after: Period = ""
    before: Period = ""
    order: Order = "name"
    descending: bool = False
    start: Number = 0


class Search(Form):
    query: str
    scope: Scope = Scope()
    k: Annotated[int, Field(ge=1, le=100)] = 20


class Ingest(Form):
    path: Name | None = None  # None: all that the library follows.
    retry: bool = False


class Edit(Form):
    sha256: Hash
    title: Note | None = None
    date: Note | None = None


class Removal(Form):
    root: Name
    doc: Name | None  # None: the whole root.


def described(entry: Entry) -> dict[str, Any]:
    document = entry.document
    return asdict(entry.line) | {"sha256": document.sha256, "reason": document.reason}


@routes.on("POST", "/register")  # Not GET, to keep what was typed out of addresses.
def register(services: Services, form: Listing) -> object:
    snapshot = services.monitor.snapshot
    found = snapshot.select(
        match=form.match,
        folder=form.folder,
        unread=form.unread,
        after=last_day(form.after or None),
        before=first_day(form.before or None),
        order=form.order,
    )
    if form.descending:
        found.reverse()
    start = min(form.start, max(len(found) - 1, 0) // _LINES * _LINES)
    words = fold(form.match).split()
    folders = (each for each in snapshot.folders if all(word in fold(each) for word in words))
    return {
        "total": len(found),
        "start": start,
        "size": _LINES,
        "documents": list(map(described, found[start : start + _LINES])),
        "folders": [
            {"place": each, "documents": snapshot.folders[each]}
            for each in islice(folders, _FOLDERS)
        ],
    }


@routes.on("POST", "/search")
def search(services: Services, form: Search) -> object:
    filters = form.scope.filters(services.monitor.snapshot.roots)
    with services.runner.in_foreground():
        found = services.library.search(form.query, k=form.k, kind=form.scope.kind, **filters)
        wanted = key_terms(form.query)
        marks = [list(matching_spans(hit.text, wanted)) for hit in found.hits]
    return {"hits": found.hits, "marks": marks, "warnings": found.warnings}


@routes.on("POST", "/ingest")
def ingest(services: Services, form: Ingest) -> object:
    path = None if form.path is None else _typed_path(form.path)
    return services.runner.ingest({"path": path, "retry": form.retry})


@routes.on("PUT", "/documents/{sha256}")
def edit(services: Services, form: Edit) -> object:
    with services.runner.suspending("ingest"):  # A library has one writer.
        line = services.library.edit(form.sha256, title=form.title, date=form.date)
    services.monitor.relabel(form.sha256, line)
    return line


@routes.on("POST", "/remove")
def remove(services: Services, form: Removal) -> object:
    snapshot, library = services.monitor.snapshot, services.library
    place = f"{form.root}/{form.doc}"
    if form.doc is not None and not any(each.place == place for each in snapshot.entries):
        raise InputError(f"{place} is not in the library, so nothing was removed.")
    # A job that is reading would hold the text in the library's files.
    with services.runner.suspending(*QUICK, *LONG):
        if form.doc is None:
            removed = library.remove(roots=form.root)
        else:
            removed = library.remove(f"{snapshot.roots[form.root]}/{form.doc}")
    services.monitor.refresh()
    return removed


def _typed_path(typed: str) -> str:
    """File managers copy a path with quotes around it."""
    try:
        path = Path(typed.strip().strip("\"'")).expanduser()
        exists = path.exists()
    except (OSError, RuntimeError) as error:
        raise InputError(f"That path cannot be used: {getattr(error, 'strerror', error)}") from None
    if not path.is_absolute():
        raise InputError(f"Give the folder's whole path, such as {Path.home() / 'Documents'}.")
    if not exists:
        raise InputError(f"{path} does not exist. If it is on a drive, connect the drive.")
    return str(path)
