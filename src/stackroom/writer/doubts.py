"""What a report leaves open."""

import re
from collections.abc import Iterable, Iterator

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.core.terms import terms
from stackroom.index.lexical import LexicalQuery
from stackroom.retrieval.view import View
from stackroom.writer.conflicts import Dispute
from stackroom.writer.prose import leans_back, statements

_MOST_DOUBTS = 4
_BARE_SUM = re.compile(r"\$\d{1,3}(?:,\d{3})?(?![\d,.]*\d| ?(?:[mb]illion|thousand|per\b))")
_ADMITS_DOUBT = re.compile(
    r"\b(?:unknown|unclear|undecided|unresolved|not (?:yet )?(?:known|clear|decided|understood)"
    r"|too (?:early|soon) to|(?:remains?|yet) to be (?:seen|\w+ed)|open question"
    r"|do not (?:yet )?know"
    r"|(?:cannot|could not|unable to|not possible to)(?: \w+){0,2} (?:say|tell|predict|explain"
    r"|determine|establish|estimate|rule)\w*)\b",
    re.IGNORECASE,
)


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


def admitted(passages: Iterable[Passage], view: View) -> list[str]:
    """The sources' own doubts, in their own words."""
    doubts: dict[str, str] = {}
    for passage in passages:
        for quote in statements(view, passage):
            if _ADMITS_DOUBT.search(quote.text) and not leans_back(quote):
                source = view.citation(0, passage, quote.span).source
                place = f", page {source.page}" if source.page else ""
                doubts.setdefault(quote.text, f"Left open in {source.doc}{place}: “{quote.text}”")
    return list(doubts.values())[:_MOST_DOUBTS]
