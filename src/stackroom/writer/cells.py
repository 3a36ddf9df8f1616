"""The rows of a table and the cells of a row, as quotes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, takewhile

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.core.terms import holds_phrase, key_terms, words
from stackroom.retrieval.view import View

_SCANNED_ROWS = 200  # Each way from the row that was found.


def whole(passage: Passage) -> Quote:
    return Quote(passage=passage, span=passage.span, text=passage.text)


def table_of(row: Passage, view: View) -> list[Passage]:
    near = view.store.passages.get(range(row.id - _SCANNED_ROWS, row.id + _SCANNED_ROWS))

    def table(passage: Passage) -> object:
        return passage.content, passage.kind, passage.context, passage.columns

    def is_fellow(id: int) -> bool:
        return id in near and table(near[id]) == table(row)

    ids = {*takewhile(is_fellow, count(row.id, -1)), *takewhile(is_fellow, count(row.id))}
    return [near[id] for id in sorted(ids)]


def narrowed(quote: Quote, said: str) -> Quote:
    """From the first to the last cell whose value is `said`. The row's label is left out."""
    if quote.passage.kind != "table" or quote.span != quote.passage.span:
        return quote
    used: dict[str, list[tuple[int, re.Match[str]]]] = {}
    for header, cell in _filled(quote.passage):
        if holds_phrase(said, cell[0]):
            named = key_terms(header) & key_terms(f"{said} {quote.focus or ''}")
            used.setdefault(cell[0], []).append((len(named), cell))
    if not used:
        return quote
    # Of equal values, as in two years' columns, the one under the header that was spoken of.
    cells = [cell for equal in used.values() for fit, cell in equal if fit == max(dict(equal))]
    start, end = min(cell.start() for cell in cells), max(cell.end() for cell in cells)
    offset = quote.span[0]
    return replace(
        quote, span=(offset + start, offset + end), text=quote.text[start:end], focus=quote.body
    )


def _filled(row: Passage) -> Iterator[tuple[str, re.Match[str]]]:
    """Each cell after the first that has words, with its header."""
    headers = dict(enumerate(row.columns))
    for cell in re.finditer(r"(?<=\t)[^\t]+", row.text):
        if words(cell[0]):
            yield headers.get(row.text.count("\t", 0, cell.start()), ""), cell
