"""Choosing what a model is shown: the best of each hit, widened while there is room."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, count, takewhile, zip_longest

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.reader.evidence import heading_of, size
from stackroom.retrieval.compression import compress, quotes_of, term_weights
from stackroom.retrieval.view import View
from stackroom.text.terms import key_terms

_CORE_WORDS = 45
_WIDENED = 2  # Hits.
_REACH = 40  # Passages each way.
_SHORT_DOCUMENT = 0.6  # Of the room.
_DOCUMENT_TOKENS = 10
_SMALL_TABLE = 130  # Tokens.


def select(
    query: str,
    hits: Sequence[Passage],
    view: View,
    tokens: int,
    *,
    given: Sequence[Quote] = (),
    barred: Collection[Quote] = (),
) -> list[Quote]:
    """Most wanted first. `given` and the best hit's best sentences come whatever their size."""
    weights = term_weights(view, key_terms(query))
    chosen: dict[tuple[int, int, int], Quote] = {}
    headings: set[tuple[int, str]] = set()

    def add(quotes: Iterable[Quote], *, always: bool = False) -> None:
        nonlocal tokens
        for quote in quotes:
            passage = quote.passage
            place = passage.content, passage.element, quote.span[0]
            if place in chosen or quote in barred:
                continue
            is_new = all(content != passage.content for content, _, _ in chosen)
            heading = passage.content, heading_of(quote, view)
            cost = size(quote) + _DOCUMENT_TOKENS * is_new
            cost += len(heading[1]) // 4 * (heading not in headings)
            if cost > tokens and not always:
                return
            chosen[place] = quote
            headings.add(heading)
            tokens -= cost

    add(given, always=True)
    for rank, hit in enumerate(hits):
        own = [quote for quote in statements_of(view, hit) if quote not in barred]
        add(compress(own, weights, _CORE_WORDS), always=rank == 0)
    # Shown one row, a model takes it for the one that was asked about.
    shown = {quote.passage for quote in chosen.values()}
    for hit in [hit for hit in hits if hit.columns and hit in shown][:1]:
        rows = list(_rows_beside(hit, view))
        add(rows if sum(map(size, rows)) <= _SMALL_TABLE else ())
    for hit in hits[:_WIDENED]:
        add(statements_of(view, hit))
        add(_around(hit, view, int(tokens * _SHORT_DOCUMENT)))
    for hit in hits[_WIDENED:]:
        add(statements_of(view, hit))
    return list(chosen.values())


def statements_of(view: View, passage: Passage) -> list[Quote]:
    """Its quotes, but for its headings, which the layout gives, and what a reply only repeats."""
    element = view.element(passage.content, passage.element)
    quotes = [quote for quote in quotes_of(view, passage) if quote.text.strip()]
    own = [
        quote
        for quote in quotes
        if quote.text not in element.section
        and not element.text.startswith(">", element.text.rfind("\n", 0, quote.span[0]) + 1)
    ]
    return own or quotes


def _rows_beside(row: Passage, view: View) -> Iterator[Quote]:
    near = view.store.passages.get(range(row.id - _REACH, row.id + _REACH + 1))

    def is_of_its_table(id: int) -> bool:
        other, own = near.get(id), (row.content, row.context, row.columns[0])
        return bool(
            other and other.columns and (other.content, other.context, other.columns[0]) == own
        )

    for step in 1, -1:
        for id in takewhile(is_of_its_table, count(row.id + step, step)):
            yield from quotes_of(view, near[id])


def _around(hit: Passage, view: View, short: int) -> Iterator[Quote]:
    """Its table or section, nearest first; and then the rest, of a document that is short."""
    near = view.store.passages.get(range(hit.id - _REACH, hit.id + _REACH + 1))
    near = {id: passage for id, passage in near.items() if passage.content == hit.content}

    def run(step: int) -> Iterator[int]:
        ids = count(hit.id + step, step)
        return takewhile(lambda id: id in near and _is_within(near[id], hit), ids)

    ids = [id for pair in zip_longest(run(1), run(-1)) for id in pair if id]
    is_whole = hit.id - _REACH not in near and hit.id + _REACH not in near
    if is_whole and sum(len(p.text) for p in near.values() if p != hit) <= 4 * short:
        ids += sorted(near)
    # Each cell is shown with its header, and each passage under its heading.
    others = (near[id] for id in ids if not _is_heading(near[id], hit, view))
    return chain.from_iterable(statements_of(view, passage) for passage in others)


def _is_heading(passage: Passage, hit: Passage, view: View) -> bool:
    if passage.kind == "table":
        return bool(hit.columns) and not passage.columns
    return passage.text in view.element(passage.content, passage.element).section


def _is_within(passage: Passage, hit: Passage) -> bool:
    """Under the hit's headings; in a document with pages, no farther off than the next one."""
    is_near = abs((passage.page or 0) - (hit.page or 0)) <= 1
    return is_near and passage.context.startswith(hit.context)
