"""Whether a document has a clause: found by its name or its effect, then judged by its grammar."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from stackroom.batch.grid.dossier import Dossier, Result
from stackroom.batch.grid.glossary import Sought
from stackroom.batch.grid.verdicts import last_word, verdict
from stackroom.core.quotes import Quote
from stackroom.core.terms import key_terms, words

Stance = Literal["provides", "disclaims", "mentions", "unrelated"]

_PASSAGES = 6
_JUDGED = 5  # Sentences that the verifier reads.
_CITED = 3
_LIKELY = 0.5  # Support that is enough for a sentence with a cue.
_SURE = 0.85  # Enough without one, and enough to outweigh the wording of a disclaimer.
_CUE = 0.01  # What a cue adds to a sentence's cosine, to order those that are nearly level.
_HEADING_WORDS = 8

# A clause lays down what shall or may happen, or sets a condition. A recital only reports.
_BINDS = re.compile(
    r"\b(?:shall|must|may|will|can|cannot|won['’]t|should|would|if|unless|whenever|upon"
    r"|in (?:the|no) event|in case|neither|entitle[sd]?|rights?|agrees?|undertakes?|covenants?"
    r"|requires?|constitutes?|terminates|ends|lapses|renews|extends|continues|rolls|applies|governs?"
    r"|gives|allows|permits|lets|triggers|counts|becomes?|falls?|needs|warrants|grants|indemnifies"
    r"|(?:is|are) (?:not|to|an event|subject|liable|payable|due|void|bound|governed|limited|capped"
    r"|barred|prohibited|deemed|treated|excused|excluded|obliged|required|conditional))\b",
    re.IGNORECASE,
)
_DEFINES = re.compile(r"[\"”’'] (?:shall )?(?:means?|ha(?:s|ve) the meaning)\b")
_OF_A_CLAUSE = r"(?:clause|provision|covenant)s?\b"
_THIS_CLAUSE = re.compile(rf"\b(?:this|these|following)\b[\w\s-]{{0,30}}{_OF_A_CLAUSE}", re.I)
_EFFECT = (
    r"(?:entitle|give|confer|create|affect|alter|trigger|constitute|amount to|apply|require|need"
    r"|restrict|prevent|excuse|terminate this|end this|be (?:an? )?(?:ground|reason|breach|default"
    r"|deemed|treated|required|needed|affected|referred|subject))"
)
_DISCLAIMS = re.compile(
    rf"\bnothing\b(?! but)|\b(?:not|never)(?:,[^,]+,| \w+self| by itself| of itself)? {_EFFECT}"
    rf"|\b(?:no|neither)\b[^,;]{{0,80}}\b(?:shall|will|does) {_EFFECT}"
    r"|\b(?:no|without any) (?:[\w-]+ ){0,4}(?:clause|provision|restriction|effect|bearing)s?\b"
    r"|\bno (?:[\w-]+ )?(?:rights?|consent|approval|obligation|duty)\b"
    r"|\bneither\b[^,;]{0,30}\b(?:has|have|needs?|acquires?|gains?)\b"
    r"|\b(?:does|do) not (?:contain|include|have)\b|\b(?:free|at liberty) to\b|\bfreely\b"
    r"|\b(?:regardless|irrespective|unaffected|notwithstanding any|despite any)\b"
    r"|^(?!.*\b(?:not|neither|no|if|void)\b).*\b(?:may|can)\b.*\bwithout\b.{0,40}(?:consent|approval)",
    re.IGNORECASE,
)
_UNLESS = re.compile(r"\b(?:unless|except|provided that|but)\b", re.IGNORECASE)
_STRUCK_OUT = re.compile(
    r"\bnot (?:used|applicable)\W*$|\b(?:omitted|deleted|reserved|left blank)\W*$"
    r"|^\W*(?:none|n/a)\W*$",
    re.IGNORECASE,
)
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


def _candidates(dossier: Dossier, sought: Sought) -> list[tuple[Quote, bool]]:
    """The likeliest sentences, each with whether it or its heading names what is sought."""
    queries = [", ".join(sought.names), *sought.effects]
    quotes = dossier.quotes(dossier.search(list(filter(None, queries)), _PASSAGES))
    named = {quote for quote in quotes if sought.is_named_in(quote.body)}
    headings = {quote for quote in named if _is_heading(quote)}
    named |= {
        quote
        for before, quote in pairwise(quotes)
        if before in headings and before.passage == quote.passage
    }
    quotes = [q for q in quotes if q in named or not _is_heading(q)]
    if sought.binding:
        quotes = [q for q in quotes if q not in headings] or quotes
    if not quotes:
        return []
    embedder = dossier.models.embedder
    vectors = embedder.embed_passages([quote.text for quote in quotes])
    cosines = [vectors @ embedder.embed_query(effect)[0] for effect in sought.effects]

    def promise(index: int) -> tuple[bool, bool, float]:
        quote = quotes[index]
        cues = len(sought.cues & key_terms(quote.text))
        closeness = max(float(cosine[index]) for cosine in cosines) + _CUE * min(cues, 3)
        return quote in named, bool(_BINDS.search(quote.body)) or not sought.binding, closeness

    best = sorted(range(len(quotes)), key=promise, reverse=True)[:_JUDGED]
    return [(quotes[index], quotes[index] in named) for index in best]


def _is_heading(quote: Quote) -> bool:
    return (
        quote.passage.kind == "text"
        and len(words(quote.body)) <= _HEADING_WORDS
        and not any(cue.search(quote.text) for cue in (_BINDS, _DISCLAIMS, _STRUCK_OUT))
    )


def _judge(dossier: Dossier, sought: Sought, quote: Quote, named: bool) -> _Judged:
    support = 0.0
    for effect in sought.effects:
        if support < _SURE:
            support = max(support, dossier.models.verifier.support(effect, [quote.body]))
    return _Judged(quote, _stance(sought, quote, named, support), support)


def _stance(sought: Sought, quote: Quote, named: bool, support: float) -> Stance:
    text = quote.body
    cued = not sought.cues.isdisjoint(key_terms(text))
    if not named and support < (_LIKELY if cued else _SURE):
        return "unrelated"
    denies = _DISCLAIMS.search(text) and not _UNLESS.search(text) and support < _SURE
    if denies or _STRUCK_OUT.search(text):
        return "disclaims"
    if not sought.binding or (quote.passage.kind == "table" and support >= _LIKELY):
        return "provides"
    if _BINDS.search(text) and not _DEFINES.search(text) and not _talks_of_a_clause(sought, text):
        return "provides"
    return "mentions" if named else "unrelated"


def _talks_of_a_clause(sought: Sought, text: str) -> bool:
    """ "A change-of-control clause" is what a text says of some other paper, or of a future one."""
    spoken_of = (f"{name} {noun}" for name in sought.names for noun in ("clause", "provision"))
    return replace(sought, names=tuple(spoken_of)).is_named_in(text) and not _THIS_CLAUSE.search(
        text
    )
