"""The summary: the leading fact of each section that bears most on the topic."""

import re
from collections.abc import Collection, Sequence
from itertools import chain, pairwise

from stackroom.core.quotes import Quote
from stackroom.core.terms import key_terms
from stackroom.models.roles import Models, Reranker, Verifier
from stackroom.retrieval.view import View
from stackroom.writer.checking import rewritten
from stackroom.writer.claims import Claim, Paragraph
from stackroom.writer.fidelity import is_abridged, told_by
from stackroom.writer.prose import leans_back
from stackroom.writer.selection import prominence
from stackroom.writer.voice import in_third_person

_SAME_SECTION = 3.0  # Logits that a sentence loses for each already taken from its section.
_SAME_WORDS = 40.0  # And for having all the words of one, the topic's aside.
_RELEVANT = 0.5  # All of them are on the topic, and the reranker rewards mere mention of it.
_PROMINENT = 2.0
_OPENING = 2.0
_TELLING_TERMS = 7  # Each term up to so many, the topic's aside, is worth a logit.
_INTRODUCING = 3.0  # Lost by a sentence that its section would have to say again.
_HEADING_CHARACTERS = 60
_SUMMING_UP = 5.0
_SUMS_UP = re.compile(r"\b(?:summary|abstract|conclusions?|findings|highlights)$", re.IGNORECASE)


def key_quotes(
    topic: str,
    sections: Sequence[Sequence[Quote]],
    doubted: Collection[Quote],
    most: int,
    reranker: Reranker,
) -> list[Quote]:
    """In the report's order. Each stands on its own, and no later source says otherwise."""
    home = {
        quote: index
        for index, quotes in enumerate(sections)
        for quote in quotes
        if quote.passage.kind == "text" and not leans_back(quote) and quote not in doubted
    }
    logits = reranker.score(topic, [quote.text for quote in home]) if home else []
    worth = {
        quote: _RELEVANT * logit + _bonus(quote, topic)
        for quote, logit in zip(home, logits, strict=True)
    }
    for quote, following in pairwise(chain(*sections)):
        if quote in worth and leans_back(following):
            worth[quote] -= _INTRODUCING
    chosen: list[Quote] = []
    while worth and len(chosen) < most:
        chosen.append(best := max(worth, key=worth.__getitem__))
        worth = {
            quote: value
            - _SAME_SECTION * (home[quote] == home[best])
            - _SAME_WORDS * _shared(quote, best, topic)
            for quote, value in worth.items()
            if quote != best
        }
    return [quote for quote in home if quote in chosen]


def _bonus(quote: Quote, topic: str) -> float:
    """Writers put what matters first, and in their own summaries."""
    heading = quote.passage.text.partition("\n")[0][:_HEADING_CHARACTERS]
    news = min(len(key_terms(quote.text) - key_terms(topic)), _TELLING_TERMS)
    return (
        _PROMINENT * prominence(quote, topic)
        + news
        + _OPENING * (quote.span[0] < _HEADING_CHARACTERS)
        + _SUMMING_UP * bool(_SUMS_UP.search(heading))
    )


def _shared(one: Quote, other: Quote, topic: str) -> float:
    own = key_terms(one.text) - key_terms(topic)
    return (len(own & key_terms(other.text)) / (len(own) or 1)) ** 2


def write_summary(
    quotes: Sequence[Quote], body: Sequence[Claim], view: View, models: Models
) -> Paragraph:
    """A sentence that cannot be shortened is as its section has it."""
    claims = []
    for quote in quotes:
        claim = rewritten(quote, in_third_person(quote, view), models, "summarise", _is_fair)
        told = (each for each in body if each.quotes == (quote,))
        claims.append(claim if claim.origin == "written" else next(told, claim))
    return claims


def _is_fair(sentence: str, cited: Sequence[Quote], verifier: Verifier) -> bool:
    return is_abridged(sentence, cited, verifier) or bool(told_by(sentence, cited, verifier))
