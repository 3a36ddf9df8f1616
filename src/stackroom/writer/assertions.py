"""What a sentence puts a figure on, so that two sources' figures can be compared."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from stackroom.core.quotes import Quote
from stackroom.core.terms import STOP_WORDS, key_terms, stem
from stackroom.writer.quantities import Quantity, find_quantities

_CLAUSE_END = re.compile(r"[,;:] | [–—] | \(|\) | (?:and|but|because|which|while|against|than) ")
_HAPPENS_ONCE = re.compile(
    r"\b(?:founded|established|incorporated|built|born|died|opened|completed|signed|launched)\b"
)
_LABEL = re.compile(
    r"(?:clause|section|note|table|figure|item|no\.|number|page|part|schedule|article|[A-Z]+-)\s*$",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"\b(?:not|no|never|cannot)\b|n['’]t\b", re.IGNORECASE)
# How a figure was arrived at is no part of what it measures.
_MANNER = key_terms(
    """estimate expect final actual total about approximately around roughly nearly now new correct
    revise restate extend increase reduce raise postpone change amount come stand measure record
    report show find put give clause shall per cent"""
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Assertion:
    quote: Quote
    clause: str
    value: str  # As the source writes it.
    unit: str  # Only assertions in one unit can disagree.
    quantity: Quantity | None  # None for a statement that is only made or denied.
    frame: frozenset[str]  # The clause's other terms.

    def agrees(self, other: "Assertion") -> bool:
        if self.quantity is None or other.quantity is None:
            return bool(_DENIAL.search(self.clause)) == bool(_DENIAL.search(other.clause))
        return (
            self.quantity.gives(other.quantity)
            or other.quantity.gives(self.quantity)
            or _is_rounded(self, other)
            or _is_rounded(other, self)
        )


def assertions(quote: Quote) -> Iterator[Assertion]:
    text = quote.text
    quantities = find_quantities(text)
    for quantity in quantities:
        start, end = _clause(text, quantity)
        unit, first, last = _unit(text, quantity, text[start:end])
        if unit:
            stated = key_terms(" ".join([text[first:last], *(each.text for each in quantities)]))
            yield Assertion(
                quote=quote,
                clause=text[start:end].strip(" ."),
                value=text[first:last],
                unit=unit,
                quantity=quantity,
                frame=frozenset(key_terms(text[start:end]) - stated - _MANNER),
            )
    frame = frozenset(key_terms(_DENIAL.sub("", text)))
    yield Assertion(quote=quote, clause=text, value=text, unit="", quantity=None, frame=frame)


def _clause(text: str, quantity: Quantity) -> tuple[int, int]:
    ends = list(_CLAUSE_END.finditer(text))
    start = max((end.end() for end in ends if end.end() <= quantity.start), default=0)
    return start, min(
        (end.start() for end in ends if end.start() >= quantity.end), default=len(text)
    )


def _unit(text: str, quantity: Quantity, clause: str) -> tuple[str, int, int]:
    """The unit, and where the value stands with it. None for a year or a label, as "clause 3"."""
    start, end = quantity.start, quantity.end
    if quantity.days:
        is_event = all(day.day for day in quantity.days) or _HAPPENS_ONCE.search(clause)
        return "date" * bool(is_event), start, end
    sign = re.search(r"[£$€¥] ?$", text[:start])
    word = re.match(r" ?(%|per ?cent\b|[^\W\d]+\b)", text[end:])
    if quantity.unit:
        return (
            (quantity.unit, sign.start(), end)
            if sign
            else (quantity.unit, start, end + (word.end() if word else 0))
        )
    if _LABEL.search(text[:start]) or re.search(
        r"^(?:both|first|second|third)|(?:st|nd|rd|th)$", quantity.text, re.I
    ):
        return "", start, end
    if word and word[1] not in STOP_WORDS:
        return stem(word[1].lower()), start, end + word.end()
    return "number" * quantity.text[0].isdigit(), start, end


def _is_rounded(rough: Assertion, exact: Assertion) -> bool:
    """As "£1.6 million" is of "£1,620,000"; but 400 is not taken for a rounded 412."""
    if rough.quantity is None or exact.quantity is None:
        return False
    printed = re.match(r"[\d,]+(\.\d+)?(.*)", rough.quantity.text)
    hedged = re.search(
        r"\b(?:about|around|roughly|nearly|almost|approximately|some|over) \W?$",
        rough.clause.partition(rough.value)[0],
        re.I,
    )
    if not printed or not (hedged or any(printed.groups())):
        return False
    digits = len(
        re.sub(r"\D", "", printed[0]).lstrip("0")
        if printed[1]
        else re.sub(r"\D", "", printed[0]).strip("0")
    )
    return any(
        float(f"{value:.{max(digits, 1)}g}") == float(own)
        for value in exact.quantity.values
        for own in rough.quantity.values
    )
