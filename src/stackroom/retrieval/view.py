"""The part of a library that a query may see, and the way from a passage back to its source."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property

from stackroom.core.elements import Element
from stackroom.core.errors import InputError, LibraryError
from stackroom.core.geometry import Span
from stackroom.core.passages import Passage, columns_over
from stackroom.core.results import Citation, Hit, Kind, Source, Unread
from stackroom.index.ledger import Name
from stackroom.index.lexical.backend import LexicalQuery
from stackroom.index.store import Store
from stackroom.retrieval.ranked import Ranked

_CONTEXT = 240  # Characters on each side of a quote.

Address = tuple[str, str, str]  # A document's root, file and name.


@dataclass(frozen=True, slots=True, kw_only=True)
class Filters:
    docs: Sequence[str] = ()
    exactly: Sequence[Address] = ()  # If given, these stand for `docs`, which also takes namesakes.
    kind: Kind | None = None
    after: date | None = None
    before: date | None = None


class View:
    def __init__(self, store: Store, filters: Filters, *, may_be_empty: bool = False) -> None:
        if not (may_be_empty or store.passages.exist()):
            raise LibraryError(
                f"The library at {store.folder} is empty. Add documents with "
                "`stackroom ingest FOLDER`; `stackroom status` lists any that could not be read."
            )
        self.store = store
        self.filters = filters
        self._exactly = frozenset(filters.exactly)
        self.element = cache(store.contents.element)
        self.names = cache(self._names)

    @cached_property
    def contents(self) -> frozenset[int] | None:
        """The contents that pass the filters, or None for all."""
        passing = [self._named()] if self.filters.docs or self._exactly else []
        if self.filters.after or self.filters.before:
            after, before = self.filters.after or date.min, self.filters.before or date.max
            passing.append(self.store.contents.dated(after, before))
        return frozenset(set.intersection(*passing)) if passing else None

    def within(self, contents: frozenset[int]) -> "View":
        """A view of only these, which must be in this one."""
        narrower = copy(self)
        narrower.contents = contents
        return narrower

    @property
    def is_one_document(self) -> bool:
        return self.contents is not None and len(self.contents) == 1

    def has_several_pages(self, content: int) -> bool:
        return (self.store.contents.description(content).pages or 1) > 1

    def allows(self, content: int) -> bool:
        return self.contents is None or content in self.contents

    def is_wanted(self, name: Name) -> bool:
        if self._exactly:
            return (name.root, name.file, name.doc) in self._exactly
        return not self.filters.docs or any(map(name.is_like, self.filters.docs))

    def holds(self, content: int, phrase: Sequence[str]) -> bool:
        """Whether these terms stand together anywhere in the content."""
        query = LexicalQuery(required=(tuple(phrase),), contents=frozenset({content}))
        return bool(self.store.lexical.search(query, 1))

    def warnings(self) -> tuple[str, ...]:
        by_date = self.filters.after or self.filters.before
        undated = self.store.contents.count_undated() if by_date else 0
        note = f"Documents with no date were left out: {undated:,}."
        return self.store.backlog() + (note,) * bool(undated)

    def unread(self) -> tuple[Unread, ...]:
        return tuple(
            Unread(root=document.root, doc=document.doc, reason=document.reason or document.state)
            for name, document in self.store.ledger.documents(unread_only=True)
            if self.is_wanted(name) and not document.left_out
        )

    def hit(self, ranked: Ranked) -> Hit:
        passage = ranked.passage
        return Hit(
            text=passage.text,
            kind=passage.kind,
            score=round(ranked.score, 6),
            ranks=dict(ranked.ranks),
            source=self._source(passage, passage.span),
            title=self.store.contents.description(passage.content).title,
            section=(element := self.element(passage.content, passage.element)).section,
            caption=element.caption,
            columns=passage.columns,
            similar=tuple(self._source(other, other.span) for other in ranked.similar),
        )

    def citation(self, number: int, passage: Passage, span: Span) -> Citation:
        element = self.element(passage.content, passage.element)
        before, after = _around(element, span)
        return Citation(
            id=number,
            quote=element.text[span[0] : span[1]],
            source=self._source(passage, span),
            caption=element.caption,
            columns=columns_over(element, span),
            kind=element.kind,
            before=before,
            after=after,
        )

    def _named(self) -> set[int]:
        if self._exactly:
            return {name.content for name in self.store.ledger.names() if self.is_wanted(name)}
        contents: set[int] = set()
        for pattern in self.filters.docs:
            matched = {name.content for name in self.store.ledger.names_like(pattern)}
            if not matched:
                raise InputError(
                    f"No document matches {pattern!r}. `stackroom status --all` lists them."
                )
            contents |= matched
        return contents

    def _source(self, passage: Passage, span: Span) -> Source:
        name, *copies = self.names(passage.content)
        element = self.element(passage.content, passage.element)
        return self.store.passages.source(passage, element, span, name, copies)

    def _names(self, content: int) -> list[Name]:
        """Of several copies, one that the user asked for comes first."""
        return sorted(self.store.ledger.names(content), key=lambda name: not self.is_wanted(name))


def _around(element: Element, span: Span) -> tuple[str, str]:
    """Whole words; and all of a row, whose first cell says what the others are."""
    before, after = element.text[: span[0]], element.text[span[1] :]
    if element.kind != "table" and len(before) > _CONTEXT:
        before = f"… {before[-_CONTEXT:].partition(' ')[2]}"
    if element.kind != "table" and len(after) > _CONTEXT:
        after = f"{after[:_CONTEXT].rpartition(' ')[0]} …"
    return before, after
