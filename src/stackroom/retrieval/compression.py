"""Cutting a passage to the sentences that bear on a question."""

import math
from collections.abc import Iterable, Mapping

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.core.sentences import sentence_spans
from stackroom.core.terms import key_terms
from stackroom.retrieval.view import View

_COMMON = 0.01  # Added to a term's frequency, so that one rare word does not outweigh the rest.


def term_weights(view: View, terms: Iterable[str]) -> dict[str, float]:
    """Inverse document frequency in this library."""
    frequency = view.store.lexical.frequency
    return {term: math.log(1 + 1 / (frequency(term) + _COMMON)) for term in sorted(terms)}


def quotes_of(view: View, passage: Passage) -> list[Quote]:
    """A row whole, or each sentence; whole even where it began on the page before."""
    if passage.kind == "table":
        return [Quote(passage=passage, span=passage.span, text=passage.text)]
    text = view.element(passage.content, passage.element).text
    start, end = passage.span
    reach = max(start - len(passage.text), 0)
    spans = [(reach + a, reach + b) for a, b in sentence_spans(text[reach:end])]
    return [
        Quote(passage=passage, span=(first, last), text=text[first:last])
        for first, last in ((a if a > reach else start, b) for a, b in spans if b > start)
    ]


def compress(quotes: list[Quote], weights: Mapping[str, float], most: int) -> list[Quote]:
    """Greedily, the quotes that add the most wanted terms; at least one, in reading order."""
    wanted = dict(weights)
    held = {quote: key_terms(quote.body) for quote in quotes}
    chosen: list[Quote] = []
    while held and len(chosen) < most:
        best = max(held, key=lambda quote: sum(wanted.get(term, 0) for term in held[quote]))
        terms = held.pop(best)
        if chosen and not terms & wanted.keys():
            break
        chosen.append(best)
        wanted = {term: weight for term, weight in wanted.items() if term not in terms}
    return sorted(chosen, key=lambda quote: quote.span)
