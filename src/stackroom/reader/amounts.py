"""The numbers and dates of a quote, with the sign, scale and unit that their setting gives."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from stackroom.core.quotes import Quote
from stackroom.text.conventions import Conventions
from stackroom.text.dates import Day, find_dates
from stackroom.text.numbers import Number, find_numbers, parse_number
from stackroom.text.terms import STOP_WORDS, stem
from stackroom.text.units import Amount, is_money, noted_scale, setting_of

_UNIT = re.compile(
    r"\)?[ -]?((?:(?:business|working|calendar|square|cubic|nautical) )?[^\W\d_]+)", re.IGNORECASE
)
_TIME_OR_CODE = re.compile(r"\b\d\d?:[0-5]\d\b|\b[A-Z]+(?:-\d+)+\b(?![.,]\d)")


@dataclass(frozen=True, slots=True, kw_only=True)
class Stated:
    """A reader's answer, with the quote that holds it."""

    text: str
    quote: Quote
    conventions: Conventions = field(default_factory=Conventions)  # Of the quote's document.
    is_computed: bool = False  # From the quote, which so need not hold it.


@dataclass(frozen=True, slots=True)
class Printed:
    number: Number
    amount: Amount


def amounts_in(quote: Quote, conventions: Conventions) -> Iterator[Printed]:
    """A row is read cell by cell, so that a neighbour lends no sign or unit."""
    passage, mark = quote.passage, conventions.decimal_mark
    cells = quote.text.split("\t") if passage.kind == "table" else [quote.text]
    headers = dict(enumerate(passage.columns))
    for column, cell in enumerate(cells):
        uncoded = _TIME_OR_CODE.sub(lambda found: " " * len(found[0]), _undated(cell))
        for number in find_numbers(uncoded, mark):
            if not number.is_amount:
                continue
            word = _unit_after(number, cell)
            is_negative = number.bracketed and passage.kind == "table" and parse_number(cell)
            figure = -abs(number.figure) if is_negative else number.figure
            amount = Amount(figure, number.scale, number.unit or word)
            header = headers.get(column, "")
            # Under a year's own column, or among numbers with commas, 1985 is no amount.
            is_year = number.may_be_a_year and (
                not column or "year" in header.lower() or re.search(r"\d,\d{3}", quote.text)
            )
            if not (number.scale or is_year or amount.unit == "%" or word):
                amount = _as_noted(amount, quote, header, cells[0])
            yield Printed(number, amount)


def read_amount(stated: Stated) -> Amount | None:
    """Read again in the quote, which has the sign, scale and unit that a reader may leave out."""
    printed = _printed(stated)
    return printed.amount if printed else None


def read_day(stated: Stated) -> Day | None:
    """As far as it is certain: 03/04/2019 gives only its year, unless the order is known."""
    dated = [d for d in find_dates(stated.text, stated.conventions.date_order) if d.days[0].year]
    if len(dated) == 1:
        first, *others = dated[0].days
        return Day(first.year, None, None) if others else first
    years = {int(n.figure) for n in find_numbers(stated.text) if _is_year(n, stated.text)}
    return Day(years.pop(), None, None) if len(years) == 1 else None


def with_scale(stated: Stated) -> str:
    """A bare number from a table "in millions" would mislead without that word."""
    printed = _printed(stated) if stated.quote.passage.kind != "text" else None
    if not printed or printed.number.scale or not printed.amount.scale:
        return stated.text
    is_bare = not any(map(str.isalpha, stated.text)) and len(find_numbers(stated.text)) == 1
    return f"{stated.text} {printed.amount.scale}" if is_bare else stated.text


def ambiguities(numbers: Sequence[Number]) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys(
            f"{number.text} was read as {Amount(number.value)}, but may mean "
            f"{Amount(number.other or Decimal())}: the document does not show which."
            for number in numbers
            if number.is_ambiguous
        )
    )


def _printed(stated: Stated) -> Printed | None:
    """An answer may spell a number as the question's language does."""
    mark, quote = stated.conventions.decimal_mark, stated.quote
    if stated.is_computed:
        mark, quote = (
            ".",
            replace(quote, text=stated.text, passage=replace(quote.passage, kind="text")),
        )
    text = re.sub(r"(?<=\d) (?=\d{3}\b)", "\u00a0", _undated(stated.text))
    said = (find_numbers(text, each) for each in (mark, "."))
    given = [abs(n.figure) for numbers in said for n in _years_last(numbers)[:1]]
    held = list(amounts_in(quote, replace(stated.conventions, decimal_mark=mark)))
    same = [each for figure in given for each in held if abs(each.number.figure) == figure]
    # Of "thirty (30) days", the one that has the unit.

    def fit(printed: Printed) -> tuple[bool, bool]:
        unit = printed.amount.unit
        return bool(unit) and stem(unit) in stated.text.lower(), bool(unit)

    return max(same, key=fit, default=None)


def _unit_after(number: Number, text: str) -> str:
    """The next word, if it is spelt as units are: a plural, an abbreviation, or after a one."""
    if number.measure:
        return number.measure
    after = _UNIT.match(text, number.span[1])
    if not after or after[1].lower() in STOP_WORDS:
        return ""
    is_one = number.figure == 1 or after[0].startswith("-")
    return after[1] if is_one or after[1].endswith("s") or len(after[1]) <= 3 else ""


def _years_last(numbers: Sequence[Number]) -> list[Number]:
    return sorted((n for n in numbers if n.is_amount), key=lambda number: number.may_be_a_year)


def _undated(text: str) -> str:
    for date in find_dates(text):
        text = text[: date.span[0]] + " " * len(date.text) + text[date.span[1] :]
    return text


def _is_year(number: Number, text: str) -> bool:
    return number.may_be_a_year or (text.strip(" .").isdigit() and 100 <= number.figure < 1000)


def _as_noted(amount: Amount, quote: Quote, header: str, label: str) -> Amount:
    passage = quote.passage
    if passage.kind == "figure":
        return replace(amount, scale=noted_scale(quote.text))
    if passage.kind == "text":
        return amount
    notes = [*passage.columns[:1], *reversed(passage.context.split(" > "))]
    scale, unit = setting_of(header, label, notes)
    is_other = is_money(amount.unit) and unit == "%"
    return amount if is_other else replace(amount, scale=scale, unit=amount.unit or unit)
