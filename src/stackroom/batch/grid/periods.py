"""Dates in a quote, and the columns of a row that belong to the period asked about."""

import calendar
import datetime
import re
from dataclasses import dataclass
from itertools import zip_longest

from stackroom.core.quotes import Quote
from stackroom.core.terms import key_terms, related
from stackroom.documents.cells import Cell, is_amount
from stackroom.text.dates import find_date

_YEAR = re.compile(r"(?<![\d,.$£€])(?:19|20)\d\d(?![\d,]\d|\d)|(?<=FY)\d\d\b")
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in calendar.month_name[1:])
# Dates that name no one day: 03/04/2024 can be read in two ways, and March 2024 is a month.
_UNCERTAIN = re.compile(
    rf"(?<![\d./-])\d\d?(?:/\d\d?/(?:\d\d){{1,2}}|([-.])\d\d?\1\d{{4}})\b"
    rf"|\b(?:{_MONTH}),? \d{{4}}\b"
)
_DATE_WORDS = 6  # "The 3rd day of March, 2021" is the longest spelling.


@dataclass(frozen=True, slots=True)
class Entry:
    header: str
    text: str

    @property
    def is_figure(self) -> bool:
        return is_amount(Cell(self.text))


def years_in(text: str) -> set[int]:
    return {int(year) + 2000 * (len(year) == 2) for year in _YEAR.findall(text)}


def dates_in(text: str) -> list[str]:
    """Each date as it is spelt: the shortest runs of words that `find_date` can read."""
    if not re.search(r"\d{4}|\d/\d", text):
        return []
    tokens, found, start = text.split(), [], 0
    for end in range(1, len(tokens) + 1):
        firsts = range(end - 1, max(start, end - _DATE_WORDS) - 1, -1)
        runs = (" ".join(tokens[first:end]) for first in firsts)
        if re.search(r"\d", tokens[end - 1]) and (date := next(filter(find_date, runs), None)):
            found.append(date.strip(".,;:()[]\"'“”"))
            start = end
    uncertain = (match[0] for match in _UNCERTAIN.finditer(text))
    return list(dict.fromkeys([*found, *(u for u in uncertain if not any(u in d for d in found))]))


def cells_asked_for(question: str, row: Quote) -> list[Entry]:
    """The label, and the cells of the year that the question names or else of the latest."""
    pairs = zip_longest(row.passage.columns, row.passage.text.split("\t"), fillvalue="")
    label, *cells = (Entry(header, text) for header, text in pairs)
    cells = [cell for cell in cells if cell.text.strip()]
    if dated := [cell for cell in cells if years_in(cell.header)]:
        latest = max(_when(cell.header) for cell in dated)
        years = years_in(question)
        cells = [
            cell
            for cell in dated
            if (years & years_in(cell.header) if years else _when(cell.header) == latest)
        ]
    asked = key_terms(question) - key_terms(label.text)
    matched = [len(related(asked, key_terms(cell.header))) for cell in cells]
    cells = [cell for cell, count in zip(cells, matched, strict=True) if count == max(matched)]
    if not re.search(r"%|percent|margin|share of", question, re.IGNORECASE):
        cells = [cell for cell in cells if not cell.text.endswith("%")] or cells
    return [label, *cells]


def _when(header: str) -> datetime.date:
    return find_date(header) or datetime.date(max(years_in(header)), 12, 31)
