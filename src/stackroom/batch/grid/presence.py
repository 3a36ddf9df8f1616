"""Whether a document has a clause: found by its name or its effect, then judged by its grammar."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from stackroom.batch.grid.dossier import Dossier, Result
from stackroom.batch.grid.glossary import Sought, spelt
from stackroom.batch.grid.grammar import binds, disclaims, is_struck_out
from stackroom.batch.grid.verdicts import last_word, verdict
from stackroom.core.quotes import Quote
from stackroom.core.terms import key_terms, words

Stance = Literal["provides", "disclaims", "mentions", "unrelated"]

_PASSAGES = 6
_JUDGED = 5  # Sentences that the verifier reads.
_CITED = 3
_POSSIBLE = 0.15  # The support that a sentence needs if it has a name of only one word,
_LIKELY = 0.5  # if it has no name but a cue,
_SURE = 0.85  # and if it has neither.
_CUE = 0.01  # What a cue adds to a sentence's cosine, to order those that are nearly level.
_HEADING_WORDS = 8

_THIS_CLAUSE = re.compile(r"\b(?:this|these|following) (?:[\w-]+ ){0,3}(?:clause|provision)", re.I)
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
    support: float


def find_clause(dossier: Dossier, question: str, sought: Sought) -> Result:
    """Any sentence that provides for it makes a yes, since a clause often has exceptions."""
    judged = [_judge(dossier, sought, *each) for each in _candidates(dossier, sought)]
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


def _candidates(dossier: Dossier, sought: Sought) -> list[tuple[Quote, str]]:
    """The likeliest sentences, each with any name for the clause that it or its heading has."""
    queries = [", ".join(sought.names), *sought.effects]
    quotes = dossier.quotes(dossier.search(list(filter(None, queries)), _PASSAGES))
    names = {quote: sought.name_in(quote.body) for quote in quotes}
    for heading, quote in pairwise(quotes):
        if _is_heading(heading) and heading.passage == quote.passage:
            names[quote] = names[quote] or sought.name_in(heading.body)
    if not quotes:
        return []
    embedder = dossier.models.embedder
    vectors = embedder.embed_passages([quote.text for quote in quotes])
    cosines = [vectors @ embedder.embed_query(effect)[0] for effect in sought.effects]

    def promise(index: int) -> tuple[bool, bool, float]:
        quote = quotes[index]
        cues = len(sought.cues & key_terms(quote.text))
        closeness = max(float(cosine[index]) for cosine in cosines) + _CUE * min(cues, 3)
        return bool(names[quote]), binds(quote.body) or not sought.binding, closeness

    best = sorted(range(len(quotes)), key=promise, reverse=True)[:_JUDGED]
    return [(quotes[index], names[quotes[index]]) for index in best]


def _is_heading(quote: Quote) -> bool:
    """Over one subject: a sentence under "Assignment and takeovers" may be about either."""
    said = words(quote.body)
    return len(said) <= _HEADING_WORDS and "and" not in said and not binds(quote.body)


def _judge(dossier: Dossier, sought: Sought, quote: Quote, name: str) -> _Judged:
    supports: list[float] = []
    for effect in sought.effects:
        if max(supports, default=0) < _SURE:
            supports.append(dossier.models.verifier.support(effect, [quote.body]))
    return _Judged(quote, _stance(sought, quote, name, supports), max(supports))


def _stance(sought: Sought, quote: Quote, name: str, supports: list[float]) -> Stance:
    text, support = quote.body, max(supports)
    cued = not sought.cues.isdisjoint(key_terms(text))
    if not name and support < (_LIKELY if cued else _SURE):
        return "unrelated"
    # Some clauses are worded as a denial: "a flood shall not constitute a breach".
    if is_struck_out(text) or (disclaims(text) and supports[0] < _SURE):
        return "disclaims"
    if not sought.binding or (quote.passage.kind == "table" and support >= _LIKELY):
        return "provides"
    if len(words(name)) == 1 and support < _POSSIBLE:
        return "unrelated"
    if binds(text) and not _only_speaks_of(name, text):
        return "provides"
    return "mentions" if name else "unrelated"


def _only_speaks_of(name: str, text: str) -> bool:
    """Of advice on such matters, or of "a change-of-control clause" in some other paper."""
    is_a_clause = any(spelt(f"{name} {noun}") in spelt(text) for noun in ("clause", "provision"))
    return bool(_ADVICE.search(text) or (name and is_a_clause and not _THIS_CLAUSE.search(text)))
