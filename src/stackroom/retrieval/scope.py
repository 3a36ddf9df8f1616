"""Which documents a question is about, learnt from the library's own names, titles and covers."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from stackroom.index.marks import Field, marks_in
from stackroom.retrieval.view import View
from stackroom.text.dates import RECENT_YEAR
from stackroom.text.names import find_names
from stackroom.text.numbers import ORDINALS
from stackroom.text.terms import stem, words

_FIELDS: dict[Field, float] = {"name": 1.0, "title": 1.0, "opening": 0.7, "date": 0.4}
_PERIOD = re.compile(rf"{RECENT_YEAR}|q[1-4]")
_PERIOD_WEIGHT = 0.6  # The wrong year of the right party is nearer than the reverse.
_PLAIN_WORD_WEIGHT = 0.25
_FAVOURED = 0.5  # Of the best document's score.
_DECISIVE = 0.6  # Of the score of a name that only one document has.
_FISCAL = re.compile(r"\bFY ?(\d\d)?(\d\d)(?!\d)", re.IGNORECASE)
_OPENER = re.compile(r"(?:^|[.?!] )([A-Z][a-z]+) (?=[a-z])")
_QUARTERS = ORDINALS[:4]


@dataclass(frozen=True, slots=True, kw_only=True)
class Scope:
    preference: Mapping[int, float] = field(default_factory=dict)  # By content, from 0 to 1.
    rest: str = ""  # The question without the parties, whose names are on every page of theirs.

    def narrowed(self, other: "Scope") -> "Scope":
        """Of one firm's reports, the other may favour that of the year asked about."""
        most = max((other.preference.get(content, 0) for content in self.preference), default=0)
        preference = {
            content: own * (1 - most + other.preference.get(content, 0))
            for content, own in self.preference.items()
        }
        return Scope(preference=preference, rest=self.rest)


def find_scope(question: str, view: View) -> Scope:
    total = view.store.marked_documents() if view.contents is None else len(view.contents)
    if total < 2:
        return Scope()
    names = [name for name in find_names(_FISCAL.sub("", question)) if words(name)]
    # A word that opens a sentence is a name only if a file name or a title bears that out.
    openers = {stem(word.lower()) for word in _OPENER.findall(question)}
    proper = {mark for name in names for mark in _spellings(name)}
    periods = _periods(question)
    matches: dict[str, dict[int, float]] = defaultdict(dict)
    # Any first page has plain words by chance.
    found = view.store.marks.find(proper | periods, _FIELDS)
    found += view.store.marks.find(marks_in(question) - proper - periods, ("name", "title"))
    for mark in sorted(found, key=lambda mark: mark.term):
        particular = mark.term in periods or (
            mark.term in proper and (mark.term not in openers or mark.field != "opening")
        )
        if view.allows(mark.content) and (particular or mark.field in ("name", "title")):
            kind = (
                _PERIOD_WEIGHT if mark.term in periods else 1 if particular else _PLAIN_WORD_WEIGHT
            )
            held = matches[mark.term]
            held[mark.content] = max(held.get(mark.content, 0), kind * _FIELDS[mark.field])
    scores: dict[int, float] = defaultdict(float)
    for held in matches.values():
        for content, weight in held.items():
            scores[content] += weight * _rarity(sum(held.values()) / max(held.values()), total)
    best = max(scores.values(), default=0)
    favoured = {content: s for content, s in scores.items() if s and s >= _FAVOURED * best}
    if not 0 < len(favoured) < total:
        return Scope()
    strength = min(best / (_DECISIVE * _rarity(1, total)), 1)
    if not any(favoured.keys() & matches[term].keys() for term in proper | periods):
        strength *= _PLAIN_WORD_WEIGHT  # "The cable" is no reason to read only the cable report.
    leaders = {content for content, score in scores.items() if score == best}
    rest = question
    for name in names:
        marks = _spellings(name) - periods
        if not _periods(name) and any(
            leaders & matches[mark].keys() and len(matches[mark]) <= total / 2 for mark in marks
        ):
            rest = re.sub(rf"{re.escape(name)}(?:['’]s?)?", "", rest)
    return Scope(
        preference={content: strength * (score / best) ** 2 for content, score in favoured.items()},
        rest=" ".join(rest.split()) if words(rest) else question,
    )


def with_plain_years(text: str) -> str:
    """2022 finds FY2022 too, and "FY" would be the rarest word of a report that seldom has it."""
    return _FISCAL.sub(lambda found: found[1] + found[2] if found[1] else found[0], text)


def is_period(name: str) -> bool:
    return name == "FY" or not marks_in(_FISCAL.sub("", name)) - _periods(name)


def _spellings(name: str) -> set[str]:
    """File names often run words together, as BESTBUY."""
    return marks_in(name) | {stem(a + b) for a, b in pairwise(words(name))}


def _periods(text: str) -> set[str]:
    found = {mark for mark in marks_in(text) if _PERIOD.fullmatch(mark)}
    found |= {f"{century or 20}{year}" for century, year in _FISCAL.findall(text)}
    return found | {
        f"q{n}" for n, word in enumerate(_QUARTERS, 1) if f"{word} quarter" in text.lower()
    }


def _rarity(holders: float, total: int) -> float:
    return math.log((total + 1) / (holders + 0.5))
