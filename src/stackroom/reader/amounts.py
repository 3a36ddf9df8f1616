"""Numbers and dates as sources state them, with their sign, scale and unit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from stackroom.core import numbers
from stackroom.core.numbers import CURRENCIES, DIGITS, ONES, PERCENT, SCALE, SCALES, SIGN
from stackroom.core.quotes import Quote
from stackroom.core.terms import STOP_WORDS, stem
from stackroom.documents.dates import find_date

_NUMBER = re.compile(
    rf"(?<![\w.,-])(?P<minus>[-−])?\(?(?P<currency>{SIGN})? ?\(?"
    rf"(?P<digits>{DIGITS}|(?:{'|'.join(ONES[:13])})\b)(?P<bracket>\))?"
    rf"(?: ?(?P<scale>{SCALE}|(?(currency)(?:bn|m|k)|(?!)))\b)?"  # A bare 5 m is a length.
    rf"(?: ?(?:(?P<percent>{PERCENT})|(?P<unit>[^\W\d]+)))?",
    re.IGNORECASE,
)
_UNSCALED = re.compile(r"%|\bper\b|percent|\b(?:rate|ratio|margin|number of)\b", re.IGNORECASE)
_YEAR = re.compile(r"(?<![\d,.])(?:1\d|20)\d\d(?![\d,]\d)")
YEAR = 10_000  # Dates are compared as the number YYYYMMDD.


@dataclass(frozen=True, slots=True, kw_only=True)
class Stated:
    """A reader's answer, with the quote that holds it."""

    text: str
    quote: Quote


@dataclass(frozen=True, slots=True)
class Amount:
    value: Decimal
    unit: str = ""

    def __str__(self) -> str:
        size = abs(self.value)
        # A scale word is used only where the number stays exact and short.
        large = (w for w in ("billion", "million") if size >= SCALES[w])
        word = next((w for w in large if not size % (SCALES[w] // 1000)), "")
        number = f"{(size / SCALES.get(word, 1)).normalize():,f} {word}".strip()
        sign = "-" * (self.value < 0)
        if self.unit in CURRENCIES:
            return f"{sign}{self.unit}{number}"
        return f"{sign}{number}{' ' * (self.unit != '%')}{self.unit}".strip()


def is_date(stated: Stated) -> bool:
    """A bare 1931 is taken for a year only in prose: in a table it is as likely a count."""
    is_year = _YEAR.fullmatch(stated.text) and stated.quote.passage.kind == "text"
    return bool(is_year or find_date(stated.text))


def read_dates(stated: Sequence[Stated]) -> list[Amount] | None:
    """To the day, or by year alone if one of them gives no more."""
    days = [find_date(each.text) for each in stated]
    if all(days):
        return [Amount(Decimal(f"{day:%Y%m%d}")) for day in days]
    years = [set(_YEAR.findall(each.text)) for each in stated]
    if any(len(found) != 1 for found in years):
        return None
    return [Amount(Decimal(found.pop()) * YEAR) for found in years]


def read_amounts(stated: Sequence[Stated]) -> list[Amount] | None:
    """None unless each is a number, and all are in one unit."""
    amounts = [amount for each in stated if (amount := _amount(each))]
    units = {stem(amount.unit.lower()) for amount in amounts if amount.unit}
    return amounts if len(amounts) == len(stated) and len(units) <= 1 else None


def _amount(stated: Stated) -> Amount | None:
    """Read again in the quote, which has the sign, scale and unit that a reader may leave out."""
    given = [match["digits"] for match in _NUMBER.finditer(stated.text)][:1]
    found = next((m for m in _NUMBER.finditer(stated.quote.text) if m["digits"] in given), None)
    if found is None:
        return None
    digits, scale = found["digits"].lower(), (found["scale"] or "").lower()
    value = Decimal(ONES.index(digits)) if digits in ONES else numbers.from_digits(digits)
    in_table = stated.quote.passage.kind == "table"
    if found["minus"] or (in_table and found["bracket"]):
        value = -value
    if found["percent"]:
        return Amount(value, "%")
    unit = found["currency"] or (found["unit"] if found["unit"] not in STOP_WORDS else "") or ""
    caption = stated.quote.passage.context.lower()
    if not scale and (note := _scale_note(stated)):
        scale = note
        named = (sign for sign, word in CURRENCIES.items() if sign in caption or word in caption)
        unit = unit or next(named, "")
    return Amount(value * SCALES.get(numbers.SHORT_SCALES.get(scale, scale), 1), unit)


def with_scale(stated: Stated) -> str:
    """A bare number from a table "in millions" would mislead without that word."""
    note = _scale_note(stated)
    found = _NUMBER.fullmatch(stated.text)
    if not note or not found or any(found[part] for part in ("scale", "percent", "unit")):
        return stated.text
    return f"{stated.text} {note}"


def _scale_note(stated: Stated) -> str | None:
    """The scale that a caption, header or axis gives, which rates and years are spared."""
    quote, kind = stated.quote, stated.quote.passage.kind
    if kind == "text" or _YEAR.fullmatch(stated.text) or _UNSCALED.search(quote.text):
        return None
    if kind == "figure":
        return numbers.noted_scale(quote.text)
    return numbers.noted_scale(quote.in_context, in_table=True)
