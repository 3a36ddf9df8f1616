"""Numbers and dates as sources state them, with their sign, scale and unit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from stackroom.core.quotes import Quote
from stackroom.core.terms import STOP_WORDS, stem
from stackroom.documents.dates import find_date

_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "bn": 10**9}  # Only after a currency: 5 m is a length.
_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_CURRENCIES = {"£": "pound", "$": "dollar", "€": "euro", "¥": "yen"}
_NUMBER = re.compile(
    r"(?<![\w.,-])(?P<minus>[-−])?\(?(?P<currency>[£$€¥])? ?\(?"
    rf"(?P<digits>\d{{1,3}}(?:,\d\d)*(?:,\d{{3}})+(?:\.\d+)?|\d+(?:\.\d+)?|(?:{'|'.join(_COUNTS)})\b)"
    r"(?P<bracket>\))?(?: ?(?P<scale>thousand|million|billion|(?(currency)(?:bn|m|k)|(?!)))\b)?"
    r"(?: ?(?:(?P<percent>%|per ?cent\b)|(?P<unit>[^\W\d]+)))?",
    re.IGNORECASE,
)
_SCALE_NOTE = re.compile(r"\b(thousand|million|billion)s\b|[£$€]'?000", re.IGNORECASE)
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
        large = (w for w in ("billion", "million") if size >= _SCALES[w])
        word = next((w for w in large if not size % (_SCALES[w] // 1000)), "")
        number = f"{(size / _SCALES.get(word, 1)).normalize():,f} {word}".strip()
        sign = "-" * (self.value < 0)
        if self.unit in _CURRENCIES:
            return f"{sign}{self.unit}{number}"
        return f"{sign}{number}{' ' * (self.unit != '%')}{self.unit}".strip()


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
    value = Decimal(_COUNTS.index(digits) if digits in _COUNTS else digits.replace(",", ""))
    in_table = stated.quote.passage.kind == "table"
    if found["minus"] or (in_table and found["bracket"]):
        value = -value
    if found["percent"]:
        return Amount(value, "%")
    unit = found["currency"] or (found["unit"] if found["unit"] not in STOP_WORDS else "") or ""
    caption = stated.quote.passage.context.lower()
    if not scale and (note := _scale_note(stated)):
        scale = note
        named = (sign for sign, word in _CURRENCIES.items() if sign in caption or word in caption)
        unit = unit or next(named, "")
    return Amount(value * (_SCALES | _SHORT_SCALES).get(scale, 1), unit)


def with_scale(stated: Stated) -> str:
    """A bare number from a table "in millions" would mislead without that word."""
    note = _scale_note(stated)
    found = _NUMBER.fullmatch(stated.text)
    if not note or not found or any(found[part] for part in ("scale", "percent", "unit")):
        return stated.text
    return f"{stated.text} {note}"


def _scale_note(stated: Stated) -> str | None:
    """The scale that a table's caption or header gives, which rates and years are spared."""
    quote = stated.quote
    note = _SCALE_NOTE.search(quote.in_context) if quote.passage.kind == "table" else None
    if not note or _YEAR.fullmatch(stated.text) or _UNSCALED.search(quote.text):
        return None
    return (note[1] or "thousand").lower()
