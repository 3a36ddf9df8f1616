"""Replacing words that point back ("it", "her", "that vessel") with what they point to."""

import re
from collections.abc import Iterator, Sequence

from stackroom.conversation.referents import (
    AUXILIARY,
    PREPOSITION,
    Referent,
    Sort,
    Turn,
    names_of,
    referents,
)
from stackroom.core.terms import STOP_WORDS, key_terms

_POINTER = re.compile(
    r"\b(?:(?P<pronoun>he|him|his|she|her|it|its|they|them|their|there|then)\b(?![-'’])"
    r"|(?P<demonstrative>that|this|those|these)\b(?! [A-Z\d])(?: (?P<noun>[a-z]+)\b)?)"
)
_PERSONAL = ("he", "him", "his", "she", "her")
_BREAK = r"(?:,|\b(?:and|but|or|that|which|who|when|where|while|if|because|before|after|since)\b)"
_SUBJECT = re.compile(
    r"\b(?:do|does|did|has|have|will|can|must|should|if) (?:the|an?|each) "
    rf"|^(?:which|what|how many) (?!{AUXILIARY} |{PREPOSITION} )\w+ "
    rf"(?!{AUXILIARY} |{PREPOSITION} )\w+ $",
    re.IGNORECASE,
)
# "How long does it take to", "is it true that", "how many are there": these point to nothing.
_EMPTY = re.compile(
    r"\bit (?:takes?|took|costs?|means?|true|possible|necessary|safe|legal|said|likely)\b"
    r"(?: \w+){0,3} (?:to|that|if|whether)\b"
    r"|\b(?:is|are|was|were|has|have|will) there\b|\bthere (?:is|are|was|were)\b"
    r"|\bth(?:is|ese) (?:year|month|week|day|quarter|library|archive|document|report|paper|file"
    r"|article|book|guide|manual|slide|presentation)s?\b|\band then\b",
    re.IGNORECASE,
)


def pointers(question: str) -> list[re.Match[str]]:
    """The words in it that point to something outside it."""
    empty = [found.span() for found in _EMPTY.finditer(question)]
    return [
        found
        for found in _POINTER.finditer(question)
        if not any(start <= found.start() < end for start, end in empty) and _points_out(found)
    ]


def substitute(question: str, turns: Sequence[Turn]) -> str | None:
    """None if one of them has nothing to point to."""
    recent = [referent for turn in reversed(turns) for referent in referents(turn)]
    named: list[str] = []
    replacements = []
    for found in pointers(question):
        referent = next(_candidates(found, recent, question), None)
        if referent is None:
            return None
        if referent.text not in named:  # "When did she leave her post?" needs the name once.
            named.append(referent.text)
            replacements.append((found, _wording(found, referent)))
    for found, text in reversed(replacements):
        end = found.end() if _noun(found) else found.end(1 if found["pronoun"] else 2)
        question = question[: found.start()] + text + question[end:]
    return question


def _points_out(found: re.Match[str]) -> bool:
    before, after = found.string[: found.start()], found.string[found.end() :]
    if found["demonstrative"]:
        # After a noun, "that" opens a clause: "the vessel that sank".
        lead = rf"(?:^|\b(?:{AUXILIARY}|{PREPOSITION}|^who \w+) )$"
        opens_clause = found["demonstrative"] == "that" and found["noun"] in ("the", "a", "we")
        points = found["demonstrative"] != "that" or re.search(lead, before, re.I) or after == "?"
        return bool(points) and not opens_clause
    word = found["pronoun"]
    personal = word in _PERSONAL
    subject = _SUBJECT.search(before) or (before.strip() and names_of(before))
    if subject and (_is_possessive(found) or word in ("he", "she", "they")):
        return False
    if subject and word == "it" and re.match(rf" {AUXILIARY}\b", after):
        return False
    # An object cannot stand for its own clause's subject, but may for something before that.
    if earlier := re.match(rf"(.*\w) ?{_BREAK}", before):
        things = re.search(r"\b(?:the|an?|which) \w", earlier[1], re.I)
        if names_of(earlier[1]) or (things and not personal) or re.match(r"who\b", before, re.I):
            return False
    # "In his letter, what did Ewan claim?" names its subject later.
    ahead = re.search(rf"\b{AUXILIARY}\b(.*)", after)
    early = _is_possessive(found) and not re.search(rf"\b{AUXILIARY}\b", before, re.I)
    return not (early and ahead and (names_of(ahead[0]) or len(key_terms(ahead[1])) > 3))


def _candidates(
    found: re.Match[str], recent: Sequence[Referent], question: str
) -> Iterator[Referent]:
    word, noun = found["pronoun"], _noun(found)
    sorts: tuple[Sort, ...] = ("thing", "name")
    if word in _PERSONAL or noun in ("person", "man", "woman"):
        sorts = ("person", "name")
    elif word == "then" or noun in ("year", "date", "day", "time"):
        sorts = ("time",)
    elif word == "there" or noun in ("place", "town", "city", "country"):
        sorts = ("place", "thing", "name")
    elif word in ("they", "them", "their"):
        sorts = ("person", "thing", "name")
    others = [r for r in recent if not key_terms(r.text) <= key_terms(question)]
    yield from (r for r in others if noun and key_terms(noun) & r.nouns)
    yield from (r for r in others if r.sort in sorts)
    if word in _PERSONAL:  # A ship, say.
        yield from (r for r in others if r.sort == "thing" and not r.text.islower())


def _noun(found: re.Match[str]) -> str | None:
    """The "vessel" of "that vessel", but not the verb of "what did that cost?"."""
    noun, before = found["noun"], found.string[: found.start()]
    if not noun or noun in STOP_WORDS or noun.endswith("ed"):
        return None
    is_last = not key_terms(found.string[found.end() :])
    return None if is_last and re.search(r"\b(?:do|does|did|will) $", before) else noun


def _is_possessive(found: re.Match[str]) -> bool:
    following = found.string[found.end() :].split()[:1]
    before_noun = bool(following and key_terms(following[0]))
    word = found["pronoun"]
    return word in ("his", "its", "their") or (word == "her" and before_noun)


def _wording(found: re.Match[str], referent: Referent) -> str:
    governed = re.search(rf"\b{PREPOSITION} $", found.string[: found.start()], re.I)
    if (found["pronoun"] == "there" or referent.sort == "time") and not governed:
        return f"in {referent.text}"
    return f"{referent.text}'s" if _is_possessive(found) else referent.text
