"""The summary: the leading fact of each section that bears most on the topic."""

from collections.abc import Collection, Sequence

from stackroom.core.quotes import Quote
from stackroom.core.terms import words
from stackroom.models.roles import Models, Reranker
from stackroom.retrieval.view import View
from stackroom.writer.checking import rewritten
from stackroom.writer.claims import Claim, Paragraph, quoted
from stackroom.writer.fidelity import is_abridged
from stackroom.writer.prose import leans_back
from stackroom.writer.voice import in_third_person

_SAME_SECTION = 3.0  # Logits that a sentence loses for each already taken from its section.
_WITH_NUMBER = 1.0
_OPENING = 1.0


def key_quotes(
    topic: str,
    sections: Sequence[Sequence[Quote]],
    outdated: Collection[Quote],
    most: int,
    reranker: Reranker,
) -> list[Quote]:
    """In the report's order. Each stands on its own, and no later source says otherwise."""
    home = {
        quote: index
        for index, quotes in enumerate(sections)
        for quote in quotes
        if quote.passage.kind == "text" and not leans_back(quote) and quote not in outdated
    }
    logits = reranker.score(topic, [quote.in_context for quote in home]) if home else []
    worth = {
        quote: logit
        + _WITH_NUMBER * any(map(str.isdigit, quote.text))
        + _OPENING * (quote == sections[home[quote]][0])
        for quote, logit in zip(home, logits, strict=True)
    }
    chosen: list[Quote] = []
    while worth and len(chosen) < most:
        chosen.append(best := max(worth, key=worth.__getitem__))
        worth = {
            q: w - _SAME_SECTION * (home[q] == home[best]) for q, w in worth.items() if q != best
        }
    return [quote for quote in home if quote in chosen]


def write_summary(
    quotes: Sequence[Quote], body: Sequence[Claim], view: View, models: Models
) -> Paragraph:
    """Where it can, not in the very words of the sections."""
    said = [words(claim.text) for claim in body]
    claims = []
    for quote in quotes:
        claim = rewritten(quote, in_third_person(quote, view), models, "summarise", is_abridged)
        claims.append(quoted(quote) if words(claim.text) in said else claim)
    return claims
