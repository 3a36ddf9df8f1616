"""What a question describes instead of naming: "the firm that insures Mill 4", "Fenn's partner".

Once a finding gives the name, the question can be put again with the name in that place.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from stackroom.core.names import find_names
from stackroom.core.terms import STOP_WORDS, key_terms, related

_Span = tuple[int, int]

_WORD = rf"(?!(?:{'|'.join(sorted(STOP_WORDS))})\b)[\w-]+"
_AUXILIARY = r"(?:is|are|was|were|has|had)\b"
# An article, a few words ending in a noun, and what ties the rest on. Matches may overlap.
_OPENING = re.compile(
    rf"(?=\b[Tt]h(?:e|is) (?:{_WORD} ){{0,3}}?(?=[a-z]){_WORD},? (?P<link>"
    rf"(?P<relative>(?:\w\w+ )??(?:where|that|which|whom?|whose) |(?=(?:[A-Z]\S* )+{_AUXILIARY}))"
    r"|(?:of|[a-z]{2,}(?:ing|ed)) ))"
)
_OWNED = re.compile(rf"(?:['’]s|(?<=s)['’]) (?=[a-z]){_WORD}")
# What must follow the subject of "the town where Fenn was born".
_VERB = re.compile(
    rf"(?: {_AUXILIARY})+(?: (?:\w+ed|born|set|found|built|a part|part)\b)?| {_WORD}"
)
_SUBJECT = re.compile(r"the |[^\Wa-z]")
_OBJECT = re.compile(r"(?<=[a-z]) (?:the|an?) (?!part\b|member\b)")
_CLAUSE = re.compile(r"(?:[^,?]|,(?= ?[A-Z\d]))*")
# "What was Holt's income in 2022?" asks for the thing described; "...income spent on?" does not.
_WHAT_IS = re.compile(r"(?:What|Who|How much) (?:is|are|was|were) ")
_LEFT_OPEN = re.compile(r"(?: (?:a )?\w+)? (?:[a-z]+ed|about|at|by|for|from|in|of|on|to|with)\W*")
_MOST_WORDS = 24
_MOST_TRIED = 8
_LACKING = 0.5  # What a word that the evidence lacks counts against one that it holds.


@dataclass(frozen=True, slots=True)
class Description:
    before: str
    words: str
    after: str

    @property
    def question(self) -> str:
        return f"What is the name of {re.sub(r'^Th(?=(?:e|is) [a-z])', 'th', self.words)}?"

    @property
    def is_inner(self) -> bool:
        """Whether the question asks something of it, and not merely what it is."""
        if _WHAT_IS.fullmatch(self.before):
            return bool(_LEFT_OPEN.fullmatch(self.after))
        return bool(key_terms(self.before + self.after) - {"name"})

    def named(self, name: str) -> str:
        return f"{self.before}{name}{self.after}"


def innermost(question: str) -> Description | None:
    """With no evidence to tell where it ends, it is taken at its longest."""
    return next((readings[-1] for readings in _candidates(question)), None)


def described_in(question: str, evidence: str, weights: Mapping[str, float]) -> Description | None:
    """The innermost of which the evidence holds more than it lacks, as far as it does so."""
    held = related(weights, key_terms(evidence))

    def worth(found: Description) -> float:
        terms = key_terms(found.words) & weights.keys()
        return sum(weights[term] * (1 if term in held else -_LACKING) for term in terms)

    likeliest = (max(readings, key=worth) for readings in _candidates(question))
    return next((found for found in likeliest if worth(found) > 0), None)


def _candidates(question: str) -> Iterator[list[Description]]:
    """Innermost first; of each, the ways it could be read, shortest first."""
    names = [m.span() for n in find_names(question) for m in re.finditer(re.escape(n), question)]
    for start, ends in sorted(_spans(question, names), reverse=True)[:_MOST_TRIED]:
        readings = (Description(question[:start], question[start:e], question[e:]) for e in ends)
        if inner := [found for found in readings if found.is_inner]:
            yield inner


def _spans(question: str, names: list[_Span]) -> Iterator[tuple[int, list[int]]]:
    for start, end in names:
        if owned := _OWNED.match(question, end):
            yield start, [owned.end()]
    for opening in _OPENING.finditer(question):
        body = opening.end("link")
        if not any(start < body - 1 < end for start, end in names):  # As in "the Port of Hull".
            later = [end for start, end in names if start >= body]
            yield opening.start(), _ends(question, opening, later)


def _ends(question: str, opening: re.Match[str], name_ends: list[int]) -> list[int]:
    body = opening.end("link")
    ends = _word_ends(question, min(name_ends, default=body + 1))
    if opening["relative"] is None:
        # "The auditor of Holt resigned": only a clause has a verb of its own.
        return [end for end in ends if end in name_ends or question[end - 1] in ')"”']
    ends = [end for end in ends if not _OBJECT.match(question, end)]
    if opening["relative"].endswith("whose "):
        return ends[1:] or ends
    if not _SUBJECT.match(question, body):
        return ends
    verbs = [verb for end in ends if end in name_ends and (verb := _VERB.match(question, end))]
    return [end for end in ends if not any(verb.start() <= end < verb.end() for verb in verbs)]


def _word_ends(question: str, least: int) -> list[int]:
    """From there to a comma or the question's end."""
    stop = clause.end() if (clause := _CLAUSE.match(question, least)) else least
    following = re.compile(r"\S+").finditer(question, least - 1, stop)
    return [word.end() for word in islice(following, _MOST_WORDS)]
