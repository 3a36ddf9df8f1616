"""The numbers and dates of a text, each with what it can mean, so that spellings can differ."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from stackroom.core import numbers
from stackroom.core.numbers import COUNTS, DIGITS, MULTIPLIERS, ONES, PERCENT, SCALES, TENS

_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth""".split()  # noqa: SIM905
_COUNTS = (
    COUNTS
    | {word: value for value, word in enumerate(_ORDINALS, 1)}
    | {f"{word[:-1]}ieth": 10 * value for value, word in enumerate(TENS, 2)}
    | {"both": 2, "twice": 2}
)
_SHORT = {"mn": "million", "bn": "billion", "tn": "trillion"}
_LETTER_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9}  # Or, with no currency, units: 5 m.
_CURRENCIES = {"£": "£|GBP|pounds?", "$": r"\$|USD|dollars?", "€": "€|EUR|euros?", "¥": "¥|JPY|yen"}

_COUNT = rf"(?:{'|'.join(_COUNTS)})\b"
_SCALE = rf"(?:{'|'.join([*MULTIPLIERS, *_SHORT])})\b"
_CURRENCY = "|".join(_CURRENCIES.values())
_IN_WORDS = (
    rf"\b(?:(?:{'|'.join(TENS)})[- ](?=(?:{'|'.join(ONES[1:10] + _ORDINALS[:9])})\b))?{_COUNT}"
)
_NUMBER = re.compile(
    rf"(?P<before>(?:{_CURRENCY}) ?\(?)?(?P<number>"
    rf"(?:(?P<digits>{DIGITS})(?:st|nd|rd|th)?"
    rf"|(?P<words>(?:{_IN_WORDS}|\ba(?= {_SCALE}))(?:(?: {_SCALE})+(?: and)? {_IN_WORDS})*))"
    rf"(?P<scales>(?:\)?[ -]?{_SCALE})+| ?[kmb]\b)?)"
    rf"(?:\)? ?(?:(?P<percent>{PERCENT})|(?P<after>{_CURRENCY})(?![\w ]?\d|\w)))?",
    re.IGNORECASE,
)
_FIXED_SPACE = re.compile(r"(?!(?<=\d).\d{3}\b)[\u00a0\u2009\u202f]")  # But not within 1 200.
_UNSCALED = re.compile(r"\bper\b|\b(?:rate|ratio|price|EPS)\b", re.IGNORECASE)

_MONTH_NAMES = """January February March April May June July August September October November
    December Jan Feb Mar Apr Jun Jul Aug Sept Sep Oct Nov Dec""".split()  # noqa: SIM905
_MONTHS = {name[:3].lower(): number for number, name in enumerate(_MONTH_NAMES[:12], 1)}
_MONTH = rf"\b(?P<month>{'|'.join(_MONTH_NAMES + [name.upper() for name in _MONTH_NAMES])})\b"
_DAY = r"(?<![\d.,])(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b(?![.,]\d\d\d\b|\.\d)"
_YEAR = r"(?P<year>[12]\d{3})(?!\d)"
_DATES = [
    re.compile(spelling)
    for spelling in (
        rf"(?<!\d){_YEAR}[-/.](?P<month>1[0-2]|0?[1-9])[-/.](?P<day>\d\d?)(?!\d)",
        rf"(?<![\d.])(?P<day>\d\d?)[-/.](?P<either>\d\d?)[-/.]{_YEAR}",
        rf"{_DAY}(?: day)?(?: of)?[ -]{_MONTH}(?:\.?,?[ -]{_YEAR})?",
        rf"{_MONTH}\.? (?:the )?{_DAY}(?:,? ?{_YEAR})?",
        rf"{_MONTH}\.?(?:,| of)?[ -]{_YEAR}",
        rf"(?<!^){_MONTH}(?! [A-Z])",  # Not "May I", nor April Jones.
    )
]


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
    for spelling in _DATES:
        found += map(_date, spelling.finditer(rest))
        rest = spelling.sub(lambda match: "\0" * len(match.group()), rest)
    scale = SCALES.get(numbers.noted_scale(text) or "")
    found += (_number(match, scale) for match in _NUMBER.finditer(rest))
    return sorted(found, key=lambda quantity: quantity.start)


def with_years(quantities: Sequence[Quantity]) -> Iterator[Quantity]:
    """Each date that has no year, in the years that stand near it, as in a report's title."""
    years = {day.year for quantity in quantities for day in quantity.days}
    for quantity in quantities:
        days = {replace(d, year=year) for d in quantity.days if not d.year for year in years}
        if days:
            yield replace(quantity, days=frozenset(days))


def units_named(text: str) -> set[str]:
    spellings = _CURRENCIES | {"%": "%|per ?cent(?:age)?"}
    return {
        unit
        for unit, spelling in spellings.items()
        if re.search(
            rf"(?:^|[^a-z]|(?=\W))(?:{spelling})(?:(?<=\W)|(?![a-z]))", text, re.IGNORECASE
        )
    }


def _date(match: re.Match[str]) -> Quantity:
    parts = match.groupdict()
    year, day = (int(parts[name]) if parts.get(name) else None for name in ("year", "day"))
    if parts.get("either"):
        days = {Day(year, int(parts["either"]), day), Day(year, day, int(parts["either"]))}
    else:
        month = parts["month"]
        days = {Day(year, int(month) if month.isdigit() else _MONTHS[month[:3].lower()], day)}
    return Quantity(start=match.start(), end=match.end(), text=match.group(), days=frozenset(days))


def _number(match: re.Match[str], noted_scale: int | None) -> Quantity:
    unit = "".join(units_named(match["before"] or match["percent"] or match["after"] or ""))
    values = set(_readings(match, unit))
    bare = not match["scales"] and unit != "%"
    years = {int(v) for v in values if bare and not unit and _could_be_year(v, match)}
    unscaled = None
    if noted_scale and bare and match["digits"]:
        unscaled = min(values)
        values = {unscaled * noted_scale}
        if _UNSCALED.search(match.string.partition("; ")[0].rpartition(": ")[2]):  # Its row label.
            values.add(unscaled)
    return Quantity(
        start=match.start("number"),
        end=match.end("number"),
        text=match["number"],
        values=frozenset(values),
        days=frozenset(Day(year, None, None) for year in years),
        unit=unit,
        unscaled=unscaled,
    )


def _readings(match: re.Match[str], unit: str) -> Iterator[Decimal]:
    scales = [_SHORT.get(w, w) for w in re.findall(r"[a-z]+", (match["scales"] or "").lower())]
    letter = _LETTER_SCALES.get("".join(scales))
    if match["words"]:
        spelt = re.findall(r"[a-z]+", match["words"].lower())
        value = Decimal(numbers.from_words(spelt + scales, _COUNTS))
    else:
        value = numbers.from_digits(match["digits"])
        for word in scales:
            value *= MULTIPLIERS.get(word, 1)
    if letter:
        yield value * letter
    if not (letter and unit):
        yield value
    # The end of a span of years, as in 2018–19.
    span = re.search(
        r"\b([12]\d)\d\d[-–/]$", match.string[max(match.start() - 6, 0) : match.start()]
    )
    if span and re.fullmatch(r"\d\d", match["number"]):
        yield Decimal(span[1] + match["number"])


def _could_be_year(value: Decimal, match: re.Match[str]) -> bool:
    return match["number"].isdigit() and 1000 <= value < 2200
