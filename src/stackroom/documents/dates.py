"""Finds dates in text."""

import datetime
import re
from collections.abc import Sequence

# English, German, French and Spanish. No short form means different months in two of them.
_MONTH_NAMES = (
    "january jan januar janvier janv enero",
    "february feb februar février févr febrero",
    "march mar märz mars marzo",
    "april apr avril avr abril",
    "may mai mayo",
    "june jun juni juin junio",
    "july jul juli juillet juil julio",
    "august aug août agosto",
    "september sep sept septembre septiembre",
    "october oct oktober okt octobre octubre",
    "november nov novembre noviembre",
    "december dec dezember dez décembre déc diciembre",
)
_MONTHS = {name: n for n, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_YEAR = r"(?P<year>1[5-9]\d\d|2[01]\d\d)"
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
_SPELLINGS = [
    re.compile(rf"(?<![0-9a-z])(?<!\d[-/.]){spelling}(?![-/.]?\d)", re.IGNORECASE)
    for spelling in (
        rf"{_YEAR}(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        rf"{_YEAR}\s*[年년]\s*(?P<month>\d\d?)\s*[月월]\s*(?P<day>\d\d?)\s*[日일]",
        rf"{_DAY}[-/\s]*(?:(?:day\s+)?of\s+|de\s+)?{_MONTH}[-/,\s]*(?:de\s+)?{_YEAR}",
        rf"{_MONTH}[-\s]+{_DAY}[-,\s]+{_YEAR}",
        rf"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark){_YEAR}",
    )
]
_PERIOD_END = re.compile(r"\b(?:ended|ending|as [ao][tf])\b.{0,20}?\d{4}(?:-\d\d-\d\d)?", re.I)


def find_date(text: str) -> datetime.date | None:
    """The first full date that can be read only one way: 13/02/2024, but never 01/02/2024."""
    matches = (match for spelling in _SPELLINGS for match in spelling.finditer(text))
    return next(filter(None, map(_date, sorted(matches, key=lambda match: match.start()))), None)


def own_date(texts: Sequence[str]) -> datetime.date | None:
    """A document's date. The end of the period that it covers counts only for want of another."""
    without_periods = (_PERIOD_END.sub("", text) for text in texts)
    return next(filter(None, map(find_date, [*without_periods, *texts])), None)


def _date(match: re.Match[str]) -> datetime.date | None:
    if "first" in match.groupdict():
        month, day = sorted((int(match["first"]), int(match["second"])))
        if month != day <= 12:
            return None
    else:
        name = match["month"].casefold()
        month, day = int(name) if name.isdigit() else _MONTHS.get(name, 0), int(match["day"])
    try:
        return datetime.date(int(match["year"]), month, day)
    except ValueError:
        return None
