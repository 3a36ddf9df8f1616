"""The numbers and dates of a text, each with what it can mean, so that spellings can differ."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from stackroom.text.dates import YEAR, Day, find_dates
from stackroom.text.numbers import Number, find_numbers
from stackroom.text.units import SCALES, noted_scale

_FIXED_SPACE = re.compile(r"(?!(?<=\d).\d{3}\b)[\u00a0\u2009\u202f]")  # But not within 1 200.
_UNSCALED = re.compile(r"\bper\b|\b(?:rate|ratio|price|EPS)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Quantity:
    start: int
    end: int
    text: str
    values: frozenset[Decimal] = frozenset()  # Several for "5m", or under a table's scale note.
    days: frozenset[Day] = frozenset()  # Two for 03/04/2019. A bare year has a value too.
    unit: str = ""  # A currency's sign, or %.
    unscaled: Decimal | None = None  # As printed, where a note gives its scale.

    def equals(self, other: "Quantity") -> bool:
        return bool(self.days & other.days) or self._has_value_of(other)

    def gives(self, other: "Quantity") -> bool:
        """Whether a source that states this has stated `other`."""
        has_day = any(held.gives(wanted) for held in self.days for wanted in other.days)
        return has_day or self._has_value_of(other)

    def _has_value_of(self, other: "Quantity") -> bool:
        if self.unit and other.unit and self.unit != other.unit:
            return False
        # In a table of thousands, "342" repeats the cell but "£342" misstates it.
        repeated = other.unit in ("", "%") or other.unscaled is not None
        printed = {self.unscaled} if repeated else set()
        return bool((self.values | printed) & (other.values | {other.unscaled} - {None}))


def find_quantities(text: str) -> list[Quantity]:
    found: list[Quantity] = []
    rest = _FIXED_SPACE.sub(" ", text)
    for date in find_dates(rest):
        start, end = date.span
        found.append(Quantity(start=start, end=end, text=date.text, days=frozenset(date.days)))
        rest = rest[:start] + "\0" * (end - start) + rest[end:]
    scale = SCALES.get(noted_scale(text) or "")
    found += (_quantity(number, rest, scale) for number in find_numbers(rest))
    return sorted(found, key=lambda quantity: quantity.start)


def with_years(quantities: Sequence[Quantity]) -> Iterator[Quantity]:
    """Each date that has no year, in the years that stand near it, as in a report's title."""
    years = {day.year for quantity in quantities for day in quantity.days}
    for quantity in quantities:
        days = {replace(d, year=year) for d in quantity.days if not d.year for year in years}
        if days:
            yield replace(quantity, days=frozenset(days))


def _quantity(number: Number, text: str, noted: int | None) -> Quantity:
    start, end = number.span
    values = {abs(value) for value in (number.value, number.other) if value is not None}
    # The end of a span of years, as in 2018–19.
    span = re.search(rf"\b{YEAR}[-–/]$", text[max(start - 6, 0) : start])
    if span and re.fullmatch(r"\d\d", text[start:end]):
        values.add(Decimal(span[0][:2] + text[start:end]))
    is_bare = text[start:end][-1].isdigit() and number.unit != "%"
    may_be_a_year = not number.unit and text[start:end].isdigit()
    years = {int(value) for value in values if may_be_a_year and 1000 <= value < 2200}
    unscaled = None
    if noted and is_bare:
        unscaled = min(values)
        values = {unscaled * noted}
        if _UNSCALED.search(text.partition("; ")[0].rpartition(": ")[2]):  # Its row label.
            values.add(unscaled)
    return Quantity(
        start=start,
        end=end,
        text=text[start:end],
        values=frozenset(values),
        days=frozenset(Day(year, None, None) for year in years),
        unit=number.unit,
        unscaled=unscaled,
    )
