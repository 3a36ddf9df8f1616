"""What a sentence or a row puts a figure on, so that two sources' figures can be compared."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from stackroom.checks.denials import opposites
from stackroom.checks.quantities import Quantity, find_quantities
from stackroom.core.quotes import Quote
from stackroom.core.terms import STOP_WORDS, key_terms, stem
from stackroom.text.units import units_named
from stackroom.writer.cells import Cell, cells_of

_CLAUSE_END = re.compile(r"[,;:] | [–—] | \(|\) | (?:and|but|because|which|while|against|than) ")
_EVENT_END = re.compile(rf"{_CLAUSE_END.pattern}|(?<=\d) (?:after|following|during|when) ")
_HAPPENS_ONCE = re.compile(
    r"\b(?:founded|established|incorporated|built|born|died|opened|completed|signed|launched)\b"
)
_LABEL = re.compile(
    r"(?:clause|section|note|table|figure|item|no\.|number|page|part|schedule|article|[A-Z]+-)\s*$",
    re.IGNORECASE,
)
_ORDINAL = re.compile(r"^(?:both|first|second|third)|\d(?:st|nd|rd|th)$", re.IGNORECASE)
_SIGN = re.compile(r"[£$€¥] ?$")
_NEXT_WORD = re.compile(r" ?(%|per ?cent\b|[^\W\d]+\b)")
_PRINTED = re.compile(r"[\d,]+(?P<fraction>\.\d+)?(?P<scale>.*)")
_HEDGE = re.compile(r"\b(?:about|around|roughly|nearly|almost|approximately|some|over) $", re.I)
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
    cell: Cell | None = None

    @property
    def subject(self) -> frozenset[str]:
        """The frame, and the terms of the rest of the sentence."""
        rest = key_terms(self.quote.text) - key_terms(self.value) - _MANNER
        return self.frame | {term for term in rest if not term[0].isdigit()}

    def agrees(self, other: "Assertion") -> bool:
        if self.quantity is None or other.quantity is None:
            return _is_denial(self.clause) == _is_denial(other.clause)
        return (
            self.quantity.gives(other.quantity)
            or other.quantity.gives(self.quantity)
            or _is_rounded(self, other)
            or _is_rounded(other, self)
        )


def assertions(quote: Quote) -> Iterator[Assertion]:
    if quote.passage.kind == "text":
        yield from _in_sentence(quote)
    elif quote.passage.kind == "table":
        yield from filter(None, map(_in_cell, cells_of(quote.passage)))


def _in_sentence(quote: Quote) -> Iterator[Assertion]:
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
    frame = frozenset(key_terms(next(iter(opposites(text, [])), text)))
    yield Assertion(quote=quote, clause=text, value=text, unit="", quantity=None, frame=frame)


def _in_cell(cell: Cell) -> Assertion | None:
    """Of one that holds a single figure. Its scale and currency may stand in the header."""
    value = cell.quote.text
    above = f"{cell.quote.passage.context.rpartition(' > ')[2]}; {cell.header}; "
    found = [each for each in find_quantities(above + value) if each.start >= len(above)]
    if len(found) != 1 or len(key_terms(value) - key_terms(found[0].text)) > 1:
        return None
    named = "".join(sorted(units_named(cell.header) or units_named(above)))
    unit, _, _ = _unit(above + value, found[0], cell.header.lower())
    return Assertion(
        quote=cell.quote,
        clause=f"{cell.label}, {cell.header}: {value}",
        value=value,
        unit=named or "number" if unit in ("", "number") else unit,
        quantity=found[0],
        frame=frozenset(key_terms(f"{cell.label} {cell.header}") - _MANNER),
        cell=cell,
    )


def _is_denial(text: str) -> bool:
    return bool(opposites(text, []))


def _clause(text: str, quantity: Quantity) -> tuple[int, int]:
    ends = list((_EVENT_END if quantity.days else _CLAUSE_END).finditer(text))
    start = max((end.end() for end in ends if end.end() <= quantity.start), default=0)
    later = (end.start() for end in ends if end.start() >= quantity.end)
    return start, min(later, default=len(text))


def _unit(text: str, quantity: Quantity, clause: str) -> tuple[str, int, int]:
    """The unit, and where the value stands with it. A year or a label, as "clause 3", has none."""
    start, end = quantity.start, quantity.end
    if quantity.days:
        is_event = all(day.day for day in quantity.days) or _HAPPENS_ONCE.search(clause)
        return "date" * bool(is_event), start, end
    if quantity.unit and (sign := _SIGN.search(text[:start])):
        return quantity.unit, sign.start(), end
    if not quantity.unit and (_LABEL.search(text[:start]) or _ORDINAL.search(quantity.text)):
        return "", start, end
    word = _NEXT_WORD.match(text, end)
    if word and word[1] not in STOP_WORDS:
        return quantity.unit or stem(word[1].lower()), start, word.end()
    return quantity.unit or "number" * quantity.text[0].isdigit(), start, end


def _is_rounded(rough: Assertion, exact: Assertion) -> bool:
    """As "£1.6 million" is of "£1,620,000"; but a bare 400 is not taken for a rounded 412."""
    if rough.quantity is None or exact.quantity is None:
        return False
    printed = _PRINTED.match(rough.quantity.text)
    is_hedged = _HEDGE.search(rough.clause.partition(rough.value)[0])
    if not printed or not (is_hedged or printed["fraction"] or printed["scale"]):
        return False
    digits = re.sub(r"\D", "", printed[0]).lstrip("0")
    significant = len(digits if printed["fraction"] else digits.rstrip("0")) or 1
    rounded = {float(f"{value:.{significant}g}") for value in exact.quantity.values}
    return not rounded.isdisjoint(map(float, rough.quantity.values))
