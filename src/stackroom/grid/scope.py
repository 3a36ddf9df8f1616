"""The documents that get a row, and what identifies each one's cells."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from stackroom.core.checksums import code_version
from stackroom.core.errors import InputError
from stackroom.core.results import Document
from stackroom.grid.values import GridQuestion
from stackroom.index.ledger import Name
from stackroom.models.cache import digest
from stackroom.retrieval.view import View


@dataclass(frozen=True, slots=True, kw_only=True)
class RowSource:
    name: Name
    document: Document
    passages: Sequence[int]  # Their ids, in order.
    keys: tuple[str, ...]  # Of its cells: one a question, or none if it has no text.


def row_sources(
    view: View, questions: Sequence[GridQuestion], models: Mapping[str, str]
) -> Iterator[RowSource]:
    store = view.store
    setting = [code_version(), sorted(models.items())]
    unembedded = {
        id
        for space, model in store.vector_models().items()
        for id in store.vectors.pending(space, model)
    }

    @cache
    def contents(content: int) -> tuple[list[int], str]:
        """Its text is hashed, not its file, which another password or OCR reads otherwise."""
        found = store.passages.get(ids := sorted(store.passages.ids_in([content])))
        texts = [(found[id].span, found[id].indexed, id in unembedded) for id in ids]
        return (ids if any(found[id].text for id in ids) else []), digest(setting, texts)

    for name, document in _documents(view):
        ids, checksum = contents(name.content)
        keys = (digest(document.sha256, checksum, q.question, q.type) for q in questions if ids)
        yield RowSource(name=name, document=document, passages=ids, keys=tuple(keys))


def _documents(view: View) -> list[tuple[Name, Document]]:
    """An archive has no row, only its members. An unread file has one whatever the dates asked."""
    listed = list(view.store.ledger.documents())
    holders = {(name.root, name.file) for name, _ in listed if name.doc != name.file}
    holders |= {(name.root, name.doc.rpartition("/")[0]) for name, _ in listed}
    patterns, _ = view.filters.docs, view.contents  # Which refuses a pattern that matches nothing.

    def has_row(name: Name, document: Document) -> bool:
        if document.left_out or (patterns and not any(map(name.is_like, patterns))):
            return False
        if view.store.passages.ids_in([name.content]):
            return view.allows(name.content)
        return document.state != "read" or (name.root, name.doc) not in holders

    if chosen := [each for each in listed if has_row(*each)]:
        return chosen
    raise InputError("No document is in scope. Widen --doc, --after or --before.")
