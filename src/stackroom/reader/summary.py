"""Which sentences of a document are read for its summary, however long it is."""

import math
from collections import Counter
from collections.abc import Sequence

from stackroom.core.quotes import Quote
from stackroom.reader.evidence import size
from stackroom.reader.selection import statements_of
from stackroom.retrieval.view import View
from stackroom.text.terms import key_terms

_TOKENS_A_PART = 750
_STRETCHES = 4  # Of a part. Each has its share, so that no stretch of the document goes unseen.
_MOST_PASSAGES = 3_000
_LEAST_TERMS = 4


def parts_to_read(content: int, view: View, most: int) -> tuple[list[list[Quote]], float]:
    """Up to `most` runs of quotes in reading order, and the share of the document that they are."""
    ids = sorted(view.store.passages.ids_in([content]))
    taken = ids[:: math.ceil(len(ids) / _MOST_PASSAGES)]
    passages = sorted(view.store.passages.get(taken).values(), key=lambda passage: passage.id)
    quotes = list(dict.fromkeys(q for passage in passages for q in statements_of(view, passage)))
    total = sum(map(size, quotes))
    parts = _divided(quotes, min(most, math.ceil(total / _TOKENS_A_PART)))
    if total <= most * _TOKENS_A_PART:
        return parts, len(taken) / len(ids)
    counts = Counter(term for quote in quotes for term in key_terms(quote.text))
    weights = {term: math.log(count) for term, count in counts.items()}
    chosen = [
        [quote for run in _divided(part, _STRETCHES) for quote in _central(run, weights)]
        for part in parts
    ]
    shown = sum(size(quote) for part in chosen for quote in part)
    return chosen, shown / total * len(taken) / len(ids)


def _divided(quotes: Sequence[Quote], count: int) -> list[list[Quote]]:
    parts: list[list[Quote]] = [[] for _ in range(count)]
    before, total = 0, sum(map(size, quotes))
    for quote in quotes:
        parts[before * count // total].append(quote)
        before += size(quote)
    return list(filter(None, parts))


def _central(quotes: Sequence[Quote], weights: dict[str, float]) -> list[Quote]:
    """As in SumBasic (Nenkova and Vanderwende, 2005): a term counts less once it has been said."""
    room, chosen = _TOKENS_A_PART // _STRETCHES, set()
    left = {quote: (key_terms(quote.text), size(quote)) for quote in quotes}

    def worth(quote: Quote) -> tuple[bool, float]:
        terms, tokens = left[quote]
        is_prose = quote.passage.kind == "text" and len(terms) >= _LEAST_TERMS
        return is_prose, sum(weights[term] for term in sorted(terms)) / math.sqrt(tokens)

    while fitting := [quote for quote in left if left[quote][1] <= room]:
        best = max(fitting, key=worth)
        terms, tokens = left.pop(best)
        chosen.add(best)
        room -= tokens
        weights.update({term: weights[term] / 2 for term in terms})
    return [quote for quote in quotes if quote in chosen]
