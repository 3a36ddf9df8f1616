"""Table rows as models read them: "Caption: Row label; 2019: 310; 2020: 342"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from stackroom.checks.quantities import Quantity, find_quantities
from stackroom.text.dates import YEAR
from stackroom.text.terms import key_terms, terms

_DATED_CELL = re.compile(rf"; ([^;:]*\b(?:FY)?{YEAR}): ([^;]*\d[^;]*)")


@dataclass(frozen=True, slots=True, kw_only=True)
class _Cell:
    row: str
    header: str
    value: Quantity


def misreads_cell(sentence: str, quotes: Sequence[str]) -> bool:
    """Whether it gives a cell's number under the row or column of another cell."""
    cells = [cell for quote in quotes for cell in _cells(quote)]
    stated = find_quantities(sentence)
    used = [cell for cell in cells if any(map(cell.value.gives, stated))]
    said = key_terms(sentence)

    def named_instead(own: str, other: str) -> bool:
        mine, theirs = key_terms(own), key_terms(other)
        return bool(said & theirs - mine) and bool(mine - theirs) and not said & mine - theirs

    def misplaced(cell: _Cell) -> bool:
        return any(
            named_instead(cell.header, other.header)
            if other.row == cell.row
            else other.header == cell.header and named_instead(cell.row, other.row)
            for other in cells
            if other not in used
        )

    sources = ([cell for cell in used if cell.value.gives(quantity)] for quantity in stated)
    if any(found and all(map(misplaced, found)) for found in sources):
        return True
    return any(_crossed(first, second, sentence) for first, second in combinations(used, 2))


def as_prose(quote: str) -> str:
    """With "Rent was 310 in 2019" for "Rent; 2019: 310": verifiers know only prose."""
    return _DATED_CELL.sub(r" and \2 in \1", _DATED_CELL.sub(r" was \2 in \1", quote, count=1))


def _crossed(first: _Cell, second: _Cell, sentence: str) -> bool:
    """Whether two cells' numbers come in one order, and their labels in the other."""
    said, stated = terms(sentence), find_quantities(sentence)
    values = [min(q.start for q in stated if cell.value.gives(q)) for cell in (first, second)]
    labels = (first.header, second.header) if first.row == second.row else (first.row, second.row)
    one, other = map(key_terms, labels)
    places = [
        next((at for at, term in enumerate(said) if term in own), None)
        for own in (one - other, other - one)
    ]
    if places[0] is None or places[1] is None:
        return False
    return (values[0] - values[1]) * (places[0] - places[1]) < 0


def _cells(quote: str) -> list[_Cell]:
    """Those that hold a number or a date."""
    row, *parts = quote.split("; ")
    quantities = find_quantities(quote)
    cells = []
    start = len(row) + 2
    for part in parts:
        header, colon, _ = part.rpartition(": ")
        inside = range(start + len(header), start + len(part))
        values = [quantity for quantity in quantities if colon and quantity.start in inside]
        cells += [_Cell(row=row, header=header, value=value) for value in values]
        start += len(part) + 2
    return cells
