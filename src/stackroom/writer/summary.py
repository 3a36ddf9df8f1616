"""The summary: the leading fact of each section that bears most on the topic."""

import re
from collections.abc import Collection, Sequence

from stackroom.core.quotes import Quote
from stackroom.core.terms import key_terms, related, words
from stackroom.models.roles import Models, Reranker, Verifier
from stackroom.retrieval.view import View
from stackroom.writer.checking import rewritten
from stackroom.writer.claims import Claim, Paragraph, quoted
from stackroom.writer.fidelity import is_abridged, told_by
from stackroom.writer.prose import leans_back
from stackroom.writer.voice import in_third_person

_SAME_SECTION = 3.0  # Logits that a sentence loses for each already taken from its section.
_SAME_WORDS = 40.0  # And for having all the words of one, the topic's aside.
_ON_ITS_OWN = 5.0  # For naming the topic itself, and not only standing under a heading that does.
_WITH_NUMBER = 1.0
_OPENING = 2.0
_LEAST_LEFT = 2  # Sentences of a section.
_HEADING_WORDS = 8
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
    logits = reranker.score(topic, [quote.in_context for quote in home]) if home else []
    worth = {quote: logit + _bonus(quote, topic) for quote, logit in zip(home, logits, strict=True)}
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
    before = quote.passage.text.partition(quote.text)[0]
    wanted = key_terms(topic)
    return (
        _ON_ITS_OWN * len(related(wanted, key_terms(quote.text))) / (len(wanted) or 1)
        + _WITH_NUMBER * any(map(str.isdigit, quote.text))
        + _OPENING * (len(before.split()) < _HEADING_WORDS)
        + _SUMMING_UP * bool(_SUMS_UP.search(quote.passage.text.partition("\n")[0][:60]))
    )


def _shared(one: Quote, other: Quote, topic: str) -> float:
    own = key_terms(one.text) - key_terms(topic)
    return (len(own & key_terms(other.text)) / (len(own) or 1)) ** 2


def write_summary(
    quotes: Sequence[Quote], body: Sequence[Claim], view: View, models: Models
) -> Paragraph:
    """Where it can, not in the very words of the sections."""
    said = [words(claim.text) for claim in body]
    claims = []
    for quote in quotes:
        claim = rewritten(quote, in_third_person(quote, view), models, "summarise", _is_fair)
        claims.append(quoted(quote) if words(claim.text) in said else claim)
    return claims


def without_repeats(body: Sequence[Paragraph], summary: Paragraph) -> list[Paragraph]:
    """A section less the summary's very words, unless it is short or they introduce others."""
    kept = [
        [
            claim
            for claim, following in zip(paragraph, [*paragraph[1:], None], strict=True)
            if claim not in summary or (following and leans_back(following.quotes[0]))
        ]
        for paragraph in body
    ]
    return list(filter(None, kept) if sum(map(len, kept)) >= _LEAST_LEFT else body)


def _is_fair(sentence: str, cited: Sequence[Quote], verifier: Verifier) -> bool:
    return is_abridged(sentence, cited, verifier) or bool(told_by(sentence, cited, verifier))
