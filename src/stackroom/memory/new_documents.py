"""Whether documents added since a finding could change it. In doubt, they could."""

from collections.abc import Callable, Collection, Sequence

from stackroom.core.quotes import Quote
from stackroom.index.lexical.backend import LexicalQuery
from stackroom.retrieval.query import parse_query
from stackroom.retrieval.ranked import Ranked
from stackroom.retrieval.view import View
from stackroom.text.names import names_in
from stackroom.text.terms import key_terms, related, terms

_ECHOES = 5  # Passages closest to a quote, among which its revision would be.


def bears_on(
    question: str,
    quotes: Sequence[Quote],
    added: Collection[int],
    view: View,
    search: Callable[[], Sequence[Ranked]],
) -> bool:
    """The checks that need no model come first."""
    return bool(added) and (
        _share_a_name([question, *(quote.in_context for quote in quotes)], added, view)
        or any(_echo(quote, added, view) for quote in quotes)
        or _compete(question, quotes, added, search())
    )


def _share_a_name(texts: Sequence[str], added: Collection[int], view: View) -> bool:
    names = {tuple(terms(name)) for text in texts for name in names_in(text)}
    wanted = LexicalQuery(optional=tuple(names), contents=added)
    return bool(names and view.store.lexical.search(wanted, 1))


def _echo(quote: Quote, added: Collection[int], view: View) -> bool:
    wanted = LexicalQuery(optional=parse_query(quote.body).phrases, contents=view.contents)
    found = view.store.lexical.search(wanted, _ECHOES) if wanted.optional else []
    closest = view.store.passages.get(id for id, _ in found).values()
    return any(passage.content in added for passage in closest)


def _compete(
    question: str, quotes: Sequence[Quote], added: Collection[int], hits: Sequence[Ranked]
) -> bool:
    """A small library's every passage is a hit, so a new one must also be to the point."""
    wanted = key_terms(question)
    unseen = {quote.passage.id for quote in quotes}
    for hit in hits:
        unseen.discard(hit.passage.id)
        if hit.passage.content in added and (
            unseen or (hit.relevance or 0) > 0 or related(wanted, key_terms(hit.passage.indexed))
        ):
            return True
    return False
