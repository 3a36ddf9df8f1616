"""A second passage to read with the best hit, where one of them names the other's document."""

from collections.abc import Iterator
from dataclasses import replace

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.planner.bridges import find_bridges
from stackroom.planner.chain import Action
from stackroom.planner.searcher import Searcher
from stackroom.retrieval.compression import coverage, quotes_of
from stackroom.retrieval.subject import is_titled
from stackroom.retrieval.view import View
from stackroom.text.names import names_in

_LIKELY_BRIDGE = 0.35
_NEAR_HITS = 4
_WHOLLY_COVERED = 0.83  # Of the question's weight.


def with_likely_bridge(asked: Action, searcher: Searcher) -> Action:
    """A document that the best hit names by its very title is worth showing at once."""
    best = [hit.passage for hit, _ in searcher.hits(asked)[:1]]
    for bridge in find_bridges(asked.query, [], best, searcher.view)[:1]:
        if bridge.titled and bridge.promise >= _LIKELY_BRIDGE:
            return replace(asked, link=bridge.quote, besides=bridge.titled)
    return asked


def with_linked_hit(asked: Action, searcher: Searcher) -> Action | None:
    """If the two have the whole question between them, no name need be looked up first."""
    view, hits = searcher.view, [hit.passage for hit, _ in searcher.hits(asked)[:_NEAR_HITS]]
    if not hits or hits[0].kind != "text":
        return None
    first = hits[0]

    def held(*passages: Passage) -> float:
        return coverage(view, asked.query, " ".join(each.indexed for each in passages))

    pairs = [
        replace(asked, link=link, besides=other)
        for other in hits[1:]
        if other.content != first.content
        for link in (*_naming(first, other, view), *_naming(other, first, view))
    ]
    # The search kept to the documents that the question names, and the other may not be one.
    pairs += [with_likely_bridge(asked, searcher)] if held(first) < 1 else []
    joint = [(held(first, pair.besides), pair) for pair in pairs if pair.besides]
    most, best = max(joint, key=lambda each: each[0], default=(0, None))
    return best if most >= _WHOLLY_COVERED and most > held(first) else None


def _naming(passage: Passage, other: Passage, view: View) -> Iterator[Quote]:
    for quote in quotes_of(view, passage):
        if any(is_titled(other, n) and not is_titled(passage, n) for n in names_in(quote.text)):
            yield quote
