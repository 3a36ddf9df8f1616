"""The register, held in memory so that it can be filtered as fast as someone types."""

import datetime
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from stackroom import Document, Library, RegisterLine
from stackroom.text.terms import fold

Order = Literal["name", "title", "date"]


@dataclass(frozen=True, slots=True)
class Entry:
    line: RegisterLine
    document: Document
    place: str  # root/doc
    folded: str  # Its name and title, for matching.


_ORDERS: dict[Order, Callable[[Entry], Any]] = {
    "title": lambda entry: (not entry.line.title, entry.line.title.casefold()),
    "date": lambda entry: entry.line.date or datetime.date.min,
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Snapshot:
    entries: tuple[Entry, ...]  # By name.
    by_hash: Mapping[str, Document]
    folders: Mapping[str, int]  # Each as root/folder, with the number of documents below it.
    roots: Mapping[str, str]
    unread: int
    warnings: tuple[str, ...]

    def select(
        self,
        *,
        match: str,
        folder: str,
        unread: bool,
        after: datetime.date | None,
        before: datetime.date | None,
        order: Order,
    ) -> list[Entry]:
        found = list(self.entries)
        if folder:
            prefix = f"{folder}/"
            found = [each for each in found if each.place.startswith(prefix)]
        if unread:
            found = [each for each in found if each.line.state != "read"]
        if after or before:
            first, last = after or datetime.date.min, before or datetime.date.max
            found = [each for each in found if each.line.date and first < each.line.date < last]
        for word in fold(match).split():
            found = [each for each in found if word in each.folded]
        return sorted(found, key=_ORDERS[order]) if order in _ORDERS else found

    def relabelled(self, sha256: str, line: RegisterLine) -> "Snapshot":
        """With this line's title and date for each copy of the document."""
        entries = tuple(
            _entry(replace(line, root=each.line.root, doc=each.line.doc), each.document)
            if each.document.sha256 == sha256
            else each
            for each in self.entries
        )
        return replace(self, entries=entries)


def _entry(line: RegisterLine, document: Document) -> Entry:
    return Entry(line, document, f"{line.root}/{line.doc}", fold(f"{line.doc} {line.title}"))


def take_snapshot(library: Library) -> Snapshot:
    status = library.status()
    ledger = {(each.root, each.doc): each for each in status.documents}
    entries = tuple(
        _entry(line, document)
        for line in library.list_documents().documents
        if (document := ledger.get((line.root, line.doc)))  # An ingest may have come in between.
    )
    folders = Counter(dict.fromkeys(status.roots, 0))
    for folder, count in Counter(each.place.rpartition("/")[0] for each in entries).items():
        while folder:
            folders[folder] += count
            folder = folder.rpartition("/")[0]
    return Snapshot(
        entries=entries,
        by_hash={sha256: e.document for e in reversed(entries) if (sha256 := e.document.sha256)},
        folders=dict(sorted(folders.items())),
        roots=status.roots,
        unread=sum(each.line.state != "read" for each in entries),
        warnings=status.warnings,
    )
