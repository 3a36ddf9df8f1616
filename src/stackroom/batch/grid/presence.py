"""Whether a document has a clause: found by its name or its effect, then judged by its grammar."""

import re
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Literal

import numpy as np

from stackroom.batch.grid.dossier import Dossier, Result
from stackroom.batch.grid.glossary import Sought, spelt
from stackroom.batch.grid.grammar import (
    binds,
    defined_term,
    disclaims,
    is_contingent,
    is_struck_out,
)
from stackroom.batch.grid.verdicts import last_word, verdict
from stackroom.core.quotes import Quote
from stackroom.core.terms import words

Stance = Literal["provides", "disclaims", "mentions", "unrelated"]

_PASSAGES = 12
_JUDGED = 10  # Sentences that the verifier reads.
_CITED = 3
_POSSIBLE = 0.15  # The support that a sentence needs if it has a name of only one word,
_LIKELY = 0.35  # if it has no name but a cue,
_SURE = 0.85  # and if it has neither.
_CLEAR = 0.6  # Enough for a contingent clause that shows no condition.
_SECONDARY = 0.6  # Less than this for any but the first effect counts as none.
_CUE = 0.01  # What a cue adds to a sentence's cosine, to order those that are nearly level.
# Any sentence about "a party" is close to any effect, so some of that likeness is taken off.
_BOILERPLATE = "A party has obligations under the agreement."
_DISCOUNT = 0.5
_HEADING_WORDS = 8
_THIS_CLAUSE = re.compile(
    r"\b(?:this|these|following) (?:[\w-]+ ){0,3}(?:clause|provision|restriction)", re.I
)
_CLAUSE_WORDS = ("clause", "provision", "restriction")
_ADVICE = re.compile(r"\b(?:advi[cs]e|training|course|seminar|consultancy) (?:\w+ ){0,2}on\b")
_ABSENT = "No such clause or passage was found."
_REASONS: dict[Stance, str] = {
    "disclaims": "The document rules it out.",
    "mentions": "It is only mentioned.",
}


@dataclass(frozen=True, slots=True)
class _Judged:
    quote: Quote
    stance: Stance
    first: float  # The support for the effect that defines the clause.
    support: float


def find_clause(dossier: Dossier, question: str, sought: Sought) -> Result:
    """Any sentence that provides for it makes a yes, since a clause often has exceptions."""
    judged = [_judge(dossier, sought, *each) for each in _candidates(dossier, sought)]
    if not any(each.stance == "provides" for each in judged):
        judged += _by_defined_term(dossier, judged)
    judged.sort(key=lambda each: -each.support)
    result = replace(verdict(False, ()), reason=_ABSENT)
    for stance in ("mentions", "disclaims", "provides"):
        if quotes := [each.quote for each in judged if each.stance == stance][:_CITED]:
            result = replace(verdict(stance == "provides", quotes), reason=_REASONS.get(stance))
    shown = list(dict.fromkeys([*result.quotes, *(each.quote for each in judged)]))[:_CITED]
    said = last_word(dossier, question, shown) if dossier.has_final_reader else result.value
    if bool(said) != result.value:
        result = verdict(bool(said), result.quotes or shown)
    return replace(result, rests_on_silence=not said and result.reason != _REASONS["disclaims"])


def _by_defined_term(dossier: Dossier, judged: list[_Judged]) -> list[_Judged]:
    """A contract may define a "Trigger Event" in one place, and give it its effect in another."""
    defining = (each for each in judged if each.first >= _LIKELY)
    terms = {term: each for each in defining if (term := defined_term(each.quote.body))}
    for term, definition in terms.items():
        uses = dossier.quotes(dossier.search([term], _CITED))
        for quote in (q for q in uses if term in q.body and q != definition.quote):
            if binds(quote.body) and not disclaims(quote.body):
                found = replace(definition, stance="provides")
                return [replace(found, quote=quote), found]
    return []


def _candidates(dossier: Dossier, sought: Sought) -> list[tuple[Quote, str]]:
    """The likeliest sentences, each with any name for the clause that it or its heading has."""
    queries = [", ".join(sought.names), " ".join(sorted(sought.cues)), *sought.effects]
    quotes = dossier.quotes(dossier.search(list(filter(None, queries)), _PASSAGES))
    names = {quote: sought.name_in(quote.body) for quote in quotes}
    for heading, quote in pairwise(quotes):
        if _is_heading(heading) and heading.passage == quote.passage:
            names[quote] = names[quote] or sought.name_in(heading.body)
    quotes = [
        quote
        for quote in quotes
        if names[quote]
        or (_may_provide(sought, quote) and (sought.cues_in(quote.text) or not sought.needs_cue))
    ]
    closeness = _closeness(dossier, sought, quotes) if len(quotes) > _JUDGED else {}
    quotes.sort(key=lambda quote: -closeness.get(quote, 0))
    quotes.sort(
        key=lambda q: (not _may_provide(sought, q), not names[q], not sought.cues_in(q.text))
    )
    return [(quote, names[quote]) for quote in quotes[:_JUDGED]]


def _may_provide(sought: Sought, quote: Quote) -> bool:
    text = quote.body
    is_prose = quote.passage.kind == "text"
    return binds(text) or not (sought.binding and is_prose) or defined_term(text) is not None


def _closeness(dossier: Dossier, sought: Sought, quotes: list[Quote]) -> dict[Quote, float]:
    embedder = dossier.models.embedder
    vectors = embedder.embed_passages([quote.text for quote in quotes])
    *effects, common = (
        vectors @ embedder.embed_query(q)[0] for q in (*sought.effects, _BOILERPLATE)
    )
    cosines = np.max(effects, axis=0) - _DISCOUNT * common
    return {
        quote: float(cosine) + _CUE * min(sought.cues_in(quote.text), 3)
        for quote, cosine in zip(quotes, cosines, strict=True)
    }


def _is_heading(quote: Quote) -> bool:
    """Over one subject: a sentence under "Assignment and takeovers" may be about either."""
    said = words(quote.body)
    return len(said) <= _HEADING_WORDS and "and" not in said and not binds(quote.body)


def _judge(dossier: Dossier, sought: Sought, quote: Quote, name: str) -> _Judged:
    support = partial(_support, dossier, quote)
    first = support(sought.effects[0])
    others = map(support, sought.effects[1:] if first < _SURE else ())
    best = max([first, *(other for other in others if other >= _SECONDARY)])
    return _Judged(quote, _stance(sought, quote, name, first, best), first, best)


def _support(dossier: Dossier, quote: Quote, effect: str) -> float:
    return dossier.models.verifier.support(effect, [quote.body])


def _stance(sought: Sought, quote: Quote, name: str, first: float, support: float) -> Stance:
    text = quote.body
    if not name and support < (_LIKELY if sought.cues_in(text) else _SURE):
        return "unrelated"
    # Some clauses are worded as a denial: "a flood shall not constitute a breach".
    if is_struck_out(text) or (disclaims(text) and first < _SURE):
        return "disclaims"
    if not sought.binding or (quote.passage.kind == "table" and support >= _SECONDARY):
        return "provides"
    if len(words(name)) == 1 and support < _POSSIBLE:
        return "unrelated"
    if sought.contingent and len(words(name)) < 2 and not is_contingent(text) and first < _CLEAR:
        return "unrelated"
    if binds(text) and not _only_speaks_of(name, text):
        return "provides"
    return "mentions" if name else "unrelated"


def _only_speaks_of(name: str, text: str) -> bool:
    """Of advice on such matters, or of "a change-of-control clause" in some other paper."""
    is_a_clause = any(spelt(f"{name} {noun}") in spelt(text) for noun in _CLAUSE_WORDS)
    return bool(_ADVICE.search(text) or (name and is_a_clause and not _THIS_CLAUSE.search(text)))
