"""The part of a library that a query may see, and the way from a passage back to its source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from stackroom.core.errors import InputError, LibraryError
from stackroom.core.passages import Passage, columns_over
from stackroom.core.results import Citation, Hit, Kind, Source, Unread
from stackroom.core.sentences import Span
from stackroom.index.ledger import Name
from stackroom.index.store import Store


@dataclass(frozen=True, slots=True, kw_only=True)
class Filters:
    docs: Sequence[str] = ()
    kind: Kind | None = None


class View:
    def __init__(self, store: Store, filters: Filters) -> None:
        if not store.passages.exist():
            raise LibraryError(
                f"The library at {store.folder} is empty. Add documents with "
                "`stackroom ingest FOLDER`; `stackroom status` lists any that could not be read."
            )
        self.store = store
        self.filters = filters
        self.element = cache(store.contents.element)
        self.names = cache(self._names)

    @cached_property
    def contents(self) -> frozenset[int] | None:
        """The contents that pass the filters, or None for all."""
        if not self.filters.docs:
            return None
        names = self.store.ledger.names()
        contents: set[int] = set()
        for pattern in self.filters.docs:
            matched = {name.content for name in names if name.is_like(pattern)}
            if not matched:
                raise InputError(
                    f"No document matches {pattern!r}. `stackroom status --all` lists them."
                )
            contents |= matched
        return frozenset(contents)

    def unread(self) -> tuple[Unread, ...]:
        return tuple(
            Unread(doc=document.doc, reason=document.reason or document.state)
            for name, document in self.store.ledger.documents(unread_only=True)
            if self._is_wanted(name) and not document.left_out
        )

    def hit(self, passage: Passage, score: float, ranks: Mapping[str, int]) -> Hit:
        return Hit(
            text=passage.text,
            kind=passage.kind,
            score=round(score, 6),
            ranks=dict(ranks),
            source=self._source(passage, passage.span),
            title=passage.title,
            section=(element := self.element(passage.content, passage.element)).section,
            caption=element.caption,
            columns=passage.columns,
        )

    def citation(self, number: int, passage: Passage, span: Span) -> Citation:
        element = self.element(passage.content, passage.element)
        return Citation(
            id=number,
            quote=element.text[span[0] : span[1]],
            source=self._source(passage, span),
            caption=element.caption,
            columns=columns_over(element, span),
        )

    def _source(self, passage: Passage, span: Span) -> Source:
        name, *copies = self.names(passage.content)
        element = self.element(passage.content, passage.element)
        return self.store.passages.source(passage, element, span, name, copies)

    def _names(self, content: int) -> list[Name]:
        """Of several copies, one that the user asked for comes first."""
        return sorted(self.store.ledger.names(content), key=lambda name: not self._is_wanted(name))

    def _is_wanted(self, name: Name) -> bool:
        return not self.filters.docs or any(map(name.is_like, self.filters.docs))
