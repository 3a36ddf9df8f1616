"""What a report leaves open."""

import re
from collections.abc import Iterable, Iterator

from stackroom.core.quotes import Quote
from stackroom.core.terms import key_terms, terms
from stackroom.index.lexical import LexicalQuery
from stackroom.retrieval.view import View
from stackroom.writer.conflicts import Dispute

_BARE_SUM = re.compile(r"\$\d{1,3}(?:,\d{3})?(?![\d,.]*\d| ?(?:[mb]illion|thousand|per\b))")


def unknown_words(text: str, view: View) -> Iterator[str]:
    tokens = (token.strip('?,.;:"“”()') for token in text.split())
    frequency = view.store.lexical.frequency
    if unknown := [token for token in tokens if not all(map(frequency, key_terms(token)))]:
        yield f"No document uses these words of the topic: {', '.join(unknown)}."


def unsettled(disputes: Iterable[Dispute]) -> Iterator[str]:
    for each in disputes:
        if each.later is None:
            yield f"Which source is right? Their dates do not say which is later: “{each.about}”."


def unscaled(quotes: Iterable[Quote], view: View) -> Iterator[str]:
    """A filing that counts "dollars in millions" throughout writes $219 for $219 million."""
    bare = {
        q.passage.content: found[0]
        for q in quotes
        if (found := _BARE_SUM.search(q.text)) and q.passage.kind == "text"
    }
    for content, amount in bare.items():
        for scale in "millions", "thousands":
            wanted = LexicalQuery(
                required=(tuple(terms(f"dollars in {scale}")),), kind="text", contents=(content,)
            )
            if view.store.lexical.search(wanted, 1):
                doc = view.names(content)[0].doc
                yield f"Is {amount} in {scale}? Parts of {doc} state “dollars in {scale}”."
                break
