"""Narrowing a quoted table row to the cells that a claim uses."""

import re
from dataclasses import replace

from stackroom.core.quotes import Quote
from stackroom.core.terms import holds_phrase, key_terms, words


def narrowed(quote: Quote, said: str) -> Quote:
    """From the first to the last cell whose value is `said`. The row's label is left out."""
    if quote.passage.kind != "table" or quote.span != quote.passage.span:
        return quote
    headers = dict(enumerate(quote.passage.columns))
    used: dict[str, list[tuple[int, re.Match[str]]]] = {}
    for cell in re.finditer(r"(?<=\t)[^\t]+", quote.text):
        if words(cell[0]) and holds_phrase(said, cell[0]):
            header = headers.get(quote.text.count("\t", 0, cell.start()), "")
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
