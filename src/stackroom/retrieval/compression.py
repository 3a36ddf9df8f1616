"""Cutting a passage to the sentences or the row that bear on a question."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from stackroom.core.passages import Passage, labelled
from stackroom.core.quotes import Quote
from stackroom.retrieval.view import View
from stackroom.text.sentences import sentence_spans
from stackroom.text.terms import key_terms, related

_Cell = tuple[str, str]  # Its header, and its text.

_COMMON = 0.01  # Added to a term's frequency, so that one rare word does not outweigh the rest.
_REPEAT = 0.3  # What a term is still worth once a chosen sentence has it.


def term_weights(view: View, terms: Iterable[str]) -> dict[str, float]:
    """Inverse document frequency in this library."""
    frequency = view.store.lexical.frequency
    return {term: math.log(1 + 1 / (frequency(term) + _COMMON)) for term in sorted(terms)}


def covered(weights: Mapping[str, float], text: str) -> float:
    """The share of these terms' weight that the text holds."""
    held = related(weights, key_terms(text))
    return sum(weights[term] for term in held) / (sum(weights.values()) or 1)


def coverage(view: View, query: str, text: str) -> float:
    return covered(term_weights(view, key_terms(query)), text)


def quotes_of(view: View, passage: Passage) -> list[Quote]:
    """A row or a figure's words whole; else each sentence, even one begun on the page before."""
    element = view.element(passage.content, passage.element)
    text = element.text
    if passage.kind != "text":
        # A row's passage ends with its last filled cell.
        is_whole = passage.text == text.rstrip()
        blanks = element.columns[len(passage.columns) :] if is_whole else ()
        return [Quote(passage=passage, span=passage.span, text=passage.text, blanks=blanks)]
    start, end = passage.span
    reach = max(start - 1_000, 0)
    spans = [(reach + first, reach + last) for first, last in sentence_spans(text[reach:end])]
    spans = [
        (start if 0 < first == reach else first, last) for first, last in spans if last > start
    ]
    return [Quote(passage=passage, span=span, text=text[span[0] : span[1]]) for span in spans]


def compress(quotes: Sequence[Quote], weights: Mapping[str, float], words: int) -> list[Quote]:
    """In reading order, the best quotes that fit in so many words, and always the very best.

    A sentence is worth the wanted terms it adds. Opening sentences and those that follow a chosen
    one come next, since they say who "she" is or go on about her.
    """
    wanted = dict(weights)
    held = {index: related(weights, key_terms(q.body)) for index, q in enumerate(quotes)}
    chosen: list[int] = []

    def worth(index: int) -> float:
        return sum(wanted[term] for term in held[index]) + (index == 0 or index - 1 in chosen)

    while held:
        best = max(held, key=worth)
        length = len(quotes[best].body.split())
        if length <= words or not chosen:
            chosen.append(best)
            words -= length
            wanted |= {term: wanted[term] * _REPEAT for term in held[best]}
        del held[best]
    return [replace(quotes[i], focus=_focus(quotes[i], weights)) for i in sorted(chosen)]


def _focus(quote: Quote, wanted: Collection[str]) -> str | None:
    """Small readers take a neighbour's number for the one asked about, unless it is left out."""

    def matches(text: str) -> set[str]:
        return set(related(wanted, key_terms(text.replace("%", " percent percentage "))))

    if quote.passage.kind == "figure":
        caption, *labels = quote.text.split("\n")
        named = [x for x in labels if matches(x) - matches(caption) and re.search(r" \S*\d", x)]
        return "; ".join([caption, *named]) if named else None
    row = list(zip(quote.passage.columns, quote.text.split("\t"), strict=False))
    cells = max(_blocks(row), key=lambda block: len(matches(" ".join(cell for _, cell in block))))
    # A cell that the question itself states picks out the row, and is not what it asks for.
    asked = [set() if matches(cell) else matches(header) for header, cell in cells[1:]]
    best = [bool(terms) and not any(terms < other for other in asked) for terms in asked]
    if not any(best):
        return _labelled(cells) if cells != row else None
    kept = [cells[0]]
    for (before, cell), keep in zip(pairwise(cells), best, strict=True):
        # A header may span several cells, of which only the first has it.
        if keep or matches(cell[1]) or (not cell[0] and before is kept[-1]):
            kept.append(cell)
    return _labelled(kept)


def _blocks(row: list[_Cell]) -> list[list[_Cell]]:
    """A long, narrow table is often printed in parts side by side, each under the same headers."""
    starts = [i for i, (header, _) in enumerate(row) if i and header and header == row[0][0]]
    parts = [row[start:end] for start, end in pairwise([0, *starts, len(row)])]
    headers = {tuple(filter(None, (header for header, _ in part))) for part in parts}
    return parts if len(headers) == 1 and len(parts[0]) > 1 else [row]


def _labelled(cells: list[_Cell]) -> str:
    return labelled("\t".join(cell for _, cell in cells), [header for header, _ in cells], "; ")
