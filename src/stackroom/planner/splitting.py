"""Splitting a comparison or a calculation into one plain question for each thing it names."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from stackroom.core.terms import STOP_WORDS, words
from stackroom.planner.answers import is_polar
from stackroom.planner.subjects import Subjects
from stackroom.retrieval.view import View

Operation = Literal["least", "greatest", "same", "difference", "change", "percent", "sum", "ratio"]
Measure = Literal["date", "number", "text"]
CHOICES: tuple[Operation, ...] = ("least", "greatest")

_LARGE = "larg|bigg|high|great|long|tall|heavi|wid|deep|fast|dear"
_SMALL = "few|small|low|short|light|cheap|slow"
# The first that matches decides. "Older" is an earlier date of birth or founding.
_CUES: tuple[tuple[Operation, Measure, str], ...] = (
    ("difference", "date", r"how many years (?:older|younger|earlier|later|apart|passed|between)"),
    ("percent", "number", r"percent(?:age)? (?:change|increase|decrease|growth)"),
    ("percent", "number", r"(?<=by )what percent\w*|what percent\w*(?= (?:did|has|have)\b)"),
    ("ratio", "number", r"ratio|how many times (?:more|\w{3,}er)"),
    ("difference", "number", r"difference|gap|how (?:much|many) (?:more|less|\w{3,}er)"),
    ("change", "number", r"changed?|(?:in|de)creased?|grow(?:th)?|rise|fall|drop"),
    ("sum", "number", r"sum|total|combined|(?:al)?together|add(?:ed)? up"),
    ("least", "date", r"first|earli(?:er|est)|old(?:er|est)|sooner|before"),
    ("greatest", "date", r"last|(?:lat|young|new)(?:er|est)|(?:more|most) recent(?:ly)?|after"),
    ("greatest", "number", rf"more|most|(?:{_LARGE})(?:er|est)"),
    ("least", "number", rf"less|least|(?:{_SMALL})(?:er|est)"),
    ("same", "text", r"same"),
)
_JOINERS: dict[Operation, tuple[str, ...]] = {
    "least": ("or", "than", "and", "before"),
    "greatest": ("or", "than", "and", "after"),
    "same": ("and", "as"),
    "difference": ("and", "than"),
    "change": ("to", "and"),
    "percent": ("to", "and"),
    "sum": ("and", "plus"),
    "ratio": ("to", "and", "than"),
}
_AMONG = re.compile(r"(?:between|among|(?:out |which |who )?of)\b", re.IGNORECASE)
# An age at some event is no date, though "older" asks for both.
_SPAN_OF_LIFE = re.compile(r"\b(?:age|lived?|when)\b", re.IGNORECASE)
_AMOUNT = re.compile(r"\b(?:how many|number of|fewer)\b", re.IGNORECASE)
_DIMENSIONS = {
    "larg": "large",
    "bigg": "big",
    "small": "big",
    "heavi": "heavy",
    "light": "heavy",
    "wid": "wide",
    "short": "long",
    "slow": "fast",
    "long": "long",
    "tall": "tall",
    "deep": "deep",
    "fast": "fast",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Split:
    subjects: tuple[str, ...]
    questions: tuple[str, ...]
    operation: Operation
    measure: Measure
    cue: str = ""  # The words that ask for the operation.
    polar: bool  # "Is A older than B?" wants yes or no.


def find_split(question: str, view: View) -> Split | None:
    found = Subjects(question, view)
    for operation, measure, cue in _CUES:
        if not re.search(rf"\b(?:{cue})\b", question, re.IGNORECASE):
            continue
        for joiner in found.joiners(_JOINERS[operation]):
            word = found.tokens[joiner]
            parts = found.names_around(joiner)
            if not parts and (word == "or" or operation not in (*CHOICES, "same")):
                parts = found.phrases_around(joiner, cue)
            frame = found.without(parts)
            said = re.search(rf"\b(?:{cue})\b", frame, re.IGNORECASE)
            if parts and said and _fits(question, frame, operation, measure, word):
                subjects = tuple(map(found.text, parts))
                return Split(
                    subjects=subjects,
                    questions=tuple(_ask(subject, said, measure) for subject in subjects),
                    operation=operation,
                    measure=measure,
                    cue=said.group(),
                    polar=is_polar(question) and word != "or",
                )
    return None


def find_list(question: str, view: View) -> list[str]:
    """Named things that the question asks about alike, whatever it asks of them."""
    found = Subjects(question, view)
    lists = (found.names_around(joiner) for joiner in found.joiners(("or", "and")))
    return [found.text(part) for part in next(filter(None, lists), [])]


def _fits(question: str, frame: str, operation: Operation, measure: Measure, joiner: str) -> bool:
    if operation == "same":
        return is_polar(question)
    if operation not in CHOICES:
        return True
    if measure == "date" and _SPAN_OF_LIFE.search(frame):
        return False
    return joiner == "or" or bool(_AMONG.match(question) if joiner == "and" else is_polar(question))


def _ask(subject: str, cue: re.Match[str], measure: Measure) -> str:
    """From the words on either side of the cue. The readers do not mind the grammar."""
    before, after = _gist(cue.string[: cue.start()]), _gist(cue.string[cue.end() :])
    if measure == "text":
        asking = ["What", *after, "is", subject, *before]
    elif measure == "date":
        born = ["born"] * bool(re.search(r"old|young", cue.group()))
        asking = ["When was", subject, *before, *after, *born]
    else:
        size = next((word for root, word in _DIMENSIONS.items() if root in cue.group()), None)
        how = size or ("many" if _AMOUNT.search(cue.string) else "much")
        asking = [f"How {how} is", subject, *before, *after]
    return " ".join(dict.fromkeys(asking)) + "?"


def _gist(text: str) -> list[str]:
    """Its meaningful words, with the prepositions that tie them together."""
    found = [word for word in words(text) if word not in ("one", "plus")]
    return [
        word
        for word, following in pairwise([*found, "the"])
        if word not in STOP_WORDS
        or word == "out"
        or (word in ("to", "in", "for", "on", "at") and following not in STOP_WORDS)
    ]
