"""Checks on a reader's short answer that need no model."""

import re
from collections.abc import Sequence

from stackroom.text.terms import key_terms, related, words

_NUMBER_WORD = re.compile(
    r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty|half"
    r"|hundred|thousand|million|billion|dozen|none|twice)s?\b",
    re.IGNORECASE,
)
_WANTS_NUMBER = re.compile(
    r"^when\b|\bhow (?:many|much|long|old|big|tall|high|deep|far)\b"
    r"|\b(?:what|which) (?:year|date|day|sum|amount|percent(?:age)?)\b",
    re.IGNORECASE,
)
_WANTS_NAME = re.compile(r"^(?:who|whom|where)\b", re.IGNORECASE)
_WH = re.compile(r"\b(?:who|what|which|where|when|how|why)\b", re.IGNORECASE)
_POLAR = re.compile(r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will|must)\b", re.I)


def is_polar(question: str) -> bool:
    """Whether it asks for yes or no: it, or its last clause, opens with a verb such as "is"."""
    last = re.split(r"[,.:;] ", question)[-1]
    return bool(_POLAR.match(question) or (_POLAR.match(last) and not _WH.search(question)))


def is_verdict(answer: str) -> bool:
    return words(answer) in (["yes"], ["no"])


def is_grounded(answer: str, evidence: str) -> bool:
    """Every word of it is in the evidence: a model's own knowledge is never an answer."""
    return is_verdict(answer) or (
        bool(words(answer)) and set(words(answer)) <= set(words(evidence))
    )


def is_usable(question: str, answer: str, evidence: Sequence[str]) -> bool:
    return is_grounded(answer, " ".join(evidence)) and _is_of_the_right_sort(question, answer)


def _is_of_the_right_sort(question: str, answer: str) -> bool:
    if is_verdict(answer):
        return is_polar(question)
    if len(related(key_terms(answer), key_terms(question))) == len(key_terms(answer)):
        return " or " in question
    if _WANTS_NUMBER.search(question):
        return bool(_NUMBER_WORD.search(answer))
    return not _WANTS_NAME.match(question) or not answer[0].isdigit()
