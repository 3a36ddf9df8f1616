"""A column's type and values, from how its cells are written."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Literal

from stackroom.text.conventions import Conventions
from stackroom.text.dates import date_order, parse_date
from stackroom.text.numbers import ABOUT, DecimalMark, Number, decimal_mark, parse_number
from stackroom.text.terms import stem
from stackroom.text.units import setting_of

Value = str | int | float | None

MIXED_UNITS = "A column mixes units, so it cannot be added up, ranked or compared."
_EITHER_WAY = (
    "A table's dates may have the day or the month first, so they cannot be compared. "
    "Save them as 2024-03-01."
)
_NO_YEAR = "A table's dates have no year, so only the order of its rows says which is first."
_MOST_CELLS = 0.7  # Of those that hold a digit, for a column to have a type.
_REMARK = re.compile(r"(?<=\S) ?[(\[][^()\[\]]*[)\]]$")
_MEASURE = re.compile(r"(.*\d) ?([^\d\s.,%)][^\d]{0,15})")
_CODE = re.compile(r"0\d+|\d{16,}")  # A number would lose its zeros, or its last digits.


@dataclass(frozen=True, slots=True, kw_only=True)
class Column:
    name: str
    type: Literal["text", "number", "date"]
    # Of each distinct cell. A date's is as 2024-03-01, and a month's is its first day.
    values: Mapping[str, Value] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)  # Of the cells that show one.
    has_scales: bool = False  # Cells such as $1.2m, which a table's note does not scale again.
    doubt: str | None = None  # What its cells leave open.
    disorder: str | None = None  # Why text that looks like figures cannot be ranked.

    @property
    def is_percentage(self) -> bool:
        return (set(self.units.values()) or {setting_of(self.name, "", ())[1]}) == {"%"}


def typed(name: str, cells: Sequence[str], conventions: Conventions) -> Column:
    distinct = [cell for cell in dict.fromkeys(cells) if any(map(_is_writing, cell))]
    figures = [cell for cell in distinct if any(map(str.isdigit, cell))]
    # "n/a" and "pending" may stand among figures, so long as most rows have one.
    filled, known = set(distinct), set(figures)
    column = None
    if figures and 2 * sum(c in known for c in cells) >= sum(c in filled for c in cells):
        column = _dates(name, figures, conventions) or _numbers(name, figures, conventions)
        if column and column.type != "text":
            return column
    return replace(column or Column(name=name, type="text"), values={c: c for c in distinct})


def stored(value: Decimal) -> int | float:
    return int(value) if value == value.to_integral() and abs(value) < 2**63 else float(value)


def measured(cell: str, mark: DecimalMark | None) -> tuple[Number, str] | None:
    """A number with its unit, as "4.5 m" or "12 (est.)"."""
    cell = cell.removeprefix(ABOUT)
    if number := parse_number(cell, mark) or parse_number(_REMARK.sub("", cell), mark):
        return number, number.unit or number.measure
    parts = _MEASURE.fullmatch(_REMARK.sub("", cell))
    number = parse_number(parts[1], mark) if parts else None
    return (number, number.unit or parts[2].strip()) if number and parts else None


def _is_writing(character: str) -> bool:
    """A tick is, and a dash is not."""
    return character.isalnum() or unicodedata.category(character) in ("So", "Sm")


def _dates(name: str, cells: Sequence[str], conventions: Conventions) -> Column | None:
    if not any(map(parse_date, cells[:20])):
        return None
    order = date_order(cells) or conventions.date_order
    dates = {cell: parse_date(_REMARK.sub("", cell), order) for cell in cells}
    days = {cell: date.days for cell, date in dates.items() if date and date.days[0].year}
    if len(days) < _MOST_CELLS * len(cells):
        are_dates = sum(map(bool, dates.values())) >= _MOST_CELLS * len(cells)
        return Column(name=name, type="text", disorder=_NO_YEAR) if are_dates else None
    if unsure := next((cell for cell, readings in days.items() if len(readings) > 1), None):
        doubt = f"The dates under {name}, such as {unsure}, may have the day or the month first."
        return Column(name=name, type="text", doubt=doubt, disorder=_EITHER_WAY)
    values = {cell: f"{d.year}-{d.month:02}-{d.day or 1:02}" for cell, (d,) in days.items()}
    return Column(name=name, type="date", values=values)


def _numbers(name: str, cells: Sequence[str], conventions: Conventions) -> Column | None:
    if any(map(_CODE.fullmatch, cells)):
        return None
    mark = decimal_mark(cells) or conventions.decimal_mark
    if not any(measured(cell, mark) for cell in cells[:20]):
        return None
    read = {cell: found for cell in cells if (found := measured(cell, mark))}
    if len(read) < _MOST_CELLS * len(cells):
        return None
    suffixes = {unit for number, unit in read.values() if unit and not number.unit}
    if len({stem(each.lower()) for each in suffixes}) > 1 and any(s[0].isupper() for s in suffixes):
        # As numbers, 12 High Street would be 12 Mill Lane, and class 3A would be 3B.
        return Column(name=name, type="text", disorder=MIXED_UNITS)
    # A table may print a unit on its first row alone, but 300 beside 5k is not 300k.
    is_short = any(number.measure.lower() == "k" for number, _ in read.values())
    unsure = next((cell for cell, (number, _) in read.items() if number.is_ambiguous), None)
    return Column(
        name=name,
        type="number",
        values={cell: stored(number.value) for cell, (number, _) in read.items()},
        units={
            cell: unit for cell, (n, unit) in read.items() if (unit or is_short) and n.is_amount
        },
        has_scales=any(number.scale for number, _ in read.values()),
        doubt=unsure
        and f"The point in numbers under {name}, such as {unsure}, was read as a decimal point, "
        "but may part thousands.",
    )
