"""Dates in text, whole or partial, with every reading that their spelling allows."""

import datetime
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from stackroom.core.geometry import Span
from stackroom.text.numbers import ORDINALS
from stackroom.text.terms import fold

DateOrder = Literal["day first", "month first"]

# No short form means different months in two of these languages.
_MONTH_NAMES = (
    "january jan januar janvier janv enero gennaio января",
    "february feb februar février févr febrero febbraio февраля",
    "march mar märz mars marzo марта",
    "april apr avril avr abril aprile апреля",
    "may mai mayo maggio мая",
    "june jun juni juin junio giugno июня",
    "july jul juli juillet juil julio luglio июля",
    "august aug août agosto августа",
    "september sep sept septembre septiembre settembre сентября",
    "october oct oktober okt octobre octubre ottobre октября",
    "november nov novembre noviembre ноября",
    "december dec dezember dez décembre déc diciembre dicembre декабря",
)
_MONTHS = {name: n for n, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_ENGLISH = [name for names in _MONTH_NAMES for name in names.split()[:2] if name != "mai"]

ENGLISH_MONTHS = [names.partition(" ")[0].title() for names in _MONTH_NAMES]

# Patterns, to build others from. Alone in a table's cell, 1750 is more likely an amount.
YEAR = r"(?:1[5-9]\d\d|2[01]\d\d)"
RECENT_YEAR = r"(?:19|20)\d\d"
WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\.?,?"

_YEAR = rf"(?P<year>{YEAR})"
_YEARS = re.compile(rf"(?<![\d,.£$€]){_YEAR}(?:[-–/](\d\d)(?![-/\d]))?(?!\d|[,.]\d)")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})(?![^\W\d])"
# Without a year, only its capital tells March from a march.
_PROPER = rf"\b(?P<month>(?=(?-i:[A-Z]))(?:{'|'.join(_ENGLISH)}|sept))\b"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?: ?(?:st|nd|rd|th)(?![a-z])|er|[º°])?"
_ORDINALS = [
    *ORDINALS,
    "twentieth",
    *(f"twenty-{unit}" for unit in ORDINALS[:9]),
    "thirtieth",
    "thirty-first",
]
_ORDINAL = rf"(?P<ordinal>{'|'.join(_ORDINALS).replace('-', '[- ]')})"
_WHOLE = [
    re.compile(rf"(?<![0-9a-z])(?<!\d[-/.]){spelling}(?![-/.]?\d)", re.IGNORECASE)
    for spelling in (
        rf"{_YEAR}(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        rf"{_YEAR}\s*[年년]\s*(?P<month>\d\d?)\s*[月월]\s*(?P<day>\d\d?)\s*[日일]",
        rf"{_DAY}\.?[-/\s]*(?:day\s+)?(?:of\s+|de\s+)?{_MONTH}\.?[-/,\s]*(?:de\s+)?{_YEAR}",
        rf"{_MONTH}\.?[-\s]+(?:the )?{_DAY}[-,\s]+{_YEAR}",
        rf"{_ORDINAL} (?:day )?of {_MONTH},? {_YEAR}",
        rf"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark){_YEAR}",
    )
]
_PARTIAL = [
    re.compile(spelling, re.IGNORECASE)
    for spelling in (
        rf"(?<![\d.,]){_DAY}(?: day)?(?: of)?[ -]{_PROPER}",
        rf"{_PROPER}\.? (?:the )?{_DAY}\b(?![.,]\d\d\d\b|\.\d)",
        rf"\b{_MONTH}\.?(?:,| of| de)?[ -]{_YEAR}(?!\d)",
        rf"(?<!^){_PROPER}(?! (?-i:[A-Z]))",  # Not "May I", nor April Jones.
    )
]
_SHORT_YEAR = re.compile(r"^(\d\d?([-/.])(?:\d\d?|[^\W\d]+)\2)(\d\d)$")
_SHORT_DATE = re.compile(r"(?<![\w./-])\d\d?([-/.])(?:\d\d?|[^\W\d]+)\1\d\d(?![-/.]?\w)")
_TIME = re.compile(r"[ T,]+\d\d?:\d\d[\d:.Z+ -]*(?:[AP]M)?$", re.IGNORECASE)
_LEAP_YEAR = 2000


@dataclass(frozen=True, slots=True)
class Day:
    """A date, of which any part may be unstated."""

    year: int | None
    month: int | None
    day: int | None

    def gives(self, other: "Day") -> bool:
        parts = ((self.year, other.year), (self.month, other.month), (self.day, other.day))
        return all(wanted in (None, held) for held, wanted in parts)


@dataclass(frozen=True, slots=True, kw_only=True)
class Date:
    span: Span
    text: str
    days: tuple[Day, ...]  # Two for 03/04/2019, unless the order is known: day first, month first.

    @property
    def date(self) -> datetime.date | None:
        """If it is one certain day."""
        first, *others = self.days
        if others or not (first.year and first.month and first.day):
            return None
        return datetime.date(first.year, first.month, first.day)


def find_dates(
    text: str, order: DateOrder | None = None, *, short_years: bool = False
) -> list[Date]:
    """With `short_years`, also 14/03/19, which in running text may as well be a reference."""
    found = []
    for match in list(_SHORT_DATE.finditer(text)) if short_years else ():
        if date := parse_date(match[0], order):
            found.append(replace(date, span=match.span()))
            text = _blanked(text, match)
    for spelling in (*_WHOLE, *_PARTIAL):
        for match in list(spelling.finditer(text)):
            if days := tuple(dict.fromkeys(_readings(match, order))):
                found.append(Date(span=match.span(), text=match[0], days=days))
                text = _blanked(text, match)
    return sorted(found, key=lambda each: each.span)


def years_in(text: str) -> set[int]:
    """Both of a financial year, as 2023-24."""
    found = set()
    for year, following in _YEARS.findall(text):
        found.add(first := int(year))
        if following and int(following) == (first + 1) % 100:
            found.add(first + 1)
    return found


def find_date(text: str, order: DateOrder | None = None) -> datetime.date | None:
    """The first whole date that can be read only one way: 13/02/2024, but not 01/02/2024."""
    return next(filter(None, (each.date for each in find_dates(text, order))), None)


def parse_date(cell: str, order: DateOrder | None = None) -> Date | None:
    """The date that is all of a cell, but for a time of day. Here a year may have two digits."""
    text = _TIME.sub("", cell.strip())
    text = _SHORT_YEAR.sub(lambda m: f"{m[1]}{19 if int(m[3]) > 68 else 20}{m[3]}", text)
    for spelling in (*_WHOLE, *_PARTIAL):
        if (match := spelling.fullmatch(text)) and (days := tuple(_readings(match, order))):
            return Date(span=(0, len(cell)), text=cell, days=tuple(dict.fromkeys(days)))
    return None


def date_order(texts: Iterable[str], language: str | None = None) -> DateOrder | None:
    """By the dates that can be read only one way; else by the language, as English has both."""
    orders: set[DateOrder] = set()
    for text in texts:
        for first, mark, second in re.findall(r"(?<![\d./-])(\d\d?)([-/.])(\d\d?)\2\d\d", text):
            if int(second) > 12 >= int(first):
                orders.add("month first")
            elif int(first) > 12 >= int(second) or mark == ".":
                orders.add("day first")
    if orders:
        return orders.pop() if len(orders) == 1 else None
    return None if language in (None, "English", "Chinese", "Japanese") else "day first"


def _blanked(text: str, match: re.Match[str]) -> str:
    return text[: match.start()] + "\0" * len(match[0]) + text[match.end() :]


def _readings(match: re.Match[str], order: DateOrder | None) -> Iterator[Day]:
    parts = match.groupdict()
    year, day = (int(parts[name]) if parts.get(name) else None for name in ("year", "day"))
    if "ordinal" in parts:
        day = _ORDINALS.index(fold(parts["ordinal"]).replace(" ", "-")) + 1
    if "first" in parts:
        first, second = int(parts["first"]), int(parts["second"])
        both = list(filter(_exists, [Day(year, second, first), Day(year, first, second)]))
        yield from both if not order else both[:1] if order == "day first" else both[-1:]
    else:
        name = parts["month"].casefold()
        month = int(name) if name.isdigit() else _MONTHS.get(name, 0)
        yield from filter(_exists, [Day(year, month, day)])


def _exists(day: Day) -> bool:
    try:
        datetime.date(day.year or _LEAP_YEAR, day.month or 0, 1 if day.day is None else day.day)
    except ValueError:
        return False
    return True
