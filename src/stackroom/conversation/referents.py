"""The people, things, places and times that a question and its answer bring up."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from stackroom.core.terms import STOP_WORDS, key_terms
from stackroom.memory.graph import names_in

Sort = Literal["person", "thing", "name", "place", "time"]  # A "name" may be either of the first.

WH = r"(?:who|whom|whose|what|which|when|where|why|how)"
AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|must|should)"
PREPOSITION = (
    r"(?:in|on|at|for|of|from|to|by|with|under|over|during|before|after|since|until|about|between)"
)
YEAR = r"(?<![\w,.-])(?:FY ?)?(?:1[5-9]|20)\d\d(?![\w-]|[,.]\d)"

_TITLE = re.compile(r"(?:Mrs?|Ms|Miss|Dr|Prof|Professor|Sir|Dame|Lord|Lady|Captain|Rev)\b")
_BODY = re.compile(
    r"\b(?:Ltd|Limited|Inc|LLC|LLP|plc|PLC|GmbH|AG|SA|Co|Corp\w*|Company|Group|Holdings|Partners"
    r"|Trust|Bank|Fund|Estate|Institute|University|College|School|Council|Board|Association"
    r"|Society|Authority|Agency|Department|Ministry|Energy|Systems|Services|Industries)\b|[\d&]"
)
_PHRASE = re.compile(rf"\b[Tt]he((?: [\w'’-]+)+?)(?= (?:{'|'.join(STOP_WORDS)})\b|[?,.;:]|$)")
_PARTICIPLE = re.compile(r"\w+ed|built|made|sold|paid|held|born|written|sent|found|laid|lost")
_MEASURES = frozenset("name number amount cost price size date total value address".split())  # noqa: SIM905


@dataclass(frozen=True, slots=True)
class Turn:
    question: str  # As resolved.
    answer: str | None


@dataclass(frozen=True, slots=True)
class Referent:
    text: str
    sort: Sort
    nouns: frozenset[str]  # Terms by which "that ..." may call it.


def referents(turn: Turn) -> Iterator[Referent]:
    """The likeliest to be meant first: the answer, the question's names, then its other things."""
    question = turn.question
    if turn.answer and (sort := _sort_of_answer(question, turn.answer)):
        asked = re.search(r"\b(?:which|what|name of the) (?!is|was|are|were)(\w+)", question, re.I)
        nouns = key_terms(f"{turn.answer} {asked[1] if asked else ''}")
        year = re.search(YEAR, turn.answer) if sort == "time" else None
        text = year[0] if year else re.sub(r"^The ", "the ", turn.answer.rstrip("."))
        yield Referent(text, sort, frozenset(nouns))
    for name in names_of(question):
        text = f"the {name}" if re.search(rf"\bthe {re.escape(name)}", question, re.I) else name
        yield Referent(text, _sort_of_name(text), frozenset(key_terms(name)))
    for phrase in noun_phrases(question):
        if phrase.split()[-1] not in _MEASURES and phrase.islower():
            yield Referent(phrase, "thing", frozenset(key_terms(phrase)))
    for year in re.findall(YEAR, question):
        yield Referent(year, "time", frozenset())


def names_of(question: str) -> list[str]:
    """Not a word that has a capital only for opening it."""
    opening = question.split()[0]
    return [n for n in names_in(question) if n != opening and not re.fullmatch(YEAR, n)]


def noun_phrases(question: str) -> list[str]:
    """From "the" to the next small word, less the verb in "did the repair cost"."""
    phrases = []
    for found in _PHRASE.finditer(question):
        words = found[1].split()
        subject = re.search(r"\b(?:do|does|did|will|can|must) $", question[: found.start()])
        if len(words) > 1 and (subject or _PARTICIPLE.fullmatch(words[-1])):
            words.pop()
        phrases.append(" ".join(["the", *words]))
    return phrases


def _sort_of_answer(question: str, answer: str) -> Sort | None:
    if re.search(YEAR, answer) and re.search(r"\b(?:when|year|date)\b", question, re.I):
        return "time"
    if not names_in(answer) or answer[0].isdigit() or answer.lower() in ("yes", "no"):
        return None
    if re.match(r"where\b", question, re.I):
        return "place"
    if re.search(rf"\bthe {re.escape(answer)}", question):
        return "thing"
    sort = _sort_of_name(answer)
    return "person" if sort == "name" and re.search(r"\bwhom?\b", question, re.I) else sort


def _sort_of_name(name: str) -> Sort:
    if _TITLE.match(name):
        return "person"
    return "thing" if name.lower().startswith("the ") or _BODY.search(name) else "name"
