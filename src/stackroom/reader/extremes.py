"""Which row or column of a table has the most, which no one row can tell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TypeVar

from stackroom.core.names import find_names
from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.core.terms import key_terms, related
from stackroom.reader.amounts import Stated
from stackroom.reader.calculation import Calculation, read_amounts
from stackroom.retrieval.compression import covered, term_weights
from stackroom.retrieval.view import View

T = TypeVar("T")

_CUE = re.compile(
    r"\b(?:(?P<least>(?<!at )least|fewest|lowest|smallest|cheapest|shortest)"
    r"|(?<!at )most(?! recent)|highest|largest|biggest|greatest|dearest|longest)\b",
    re.IGNORECASE,
)
_CHOOSES = re.compile(r"\b(?:which|who)\b", re.IGNORECASE)
_QUALIFIED = re.compile(
    r"\b(?:second|third|next|not|except|excluding|other than|apart from|after|before|since|than"
    r"|(?:in|de)crease|change|growth)\b",
    re.IGNORECASE,
)
_SUMMARY = re.compile(r"\b(?:(?:sub-?)?totals?|all|sum|mean|average|overall)\b", re.IGNORECASE)
_FIGURE = re.compile(r"[-−(£$€¥ ]*\d[\d,. ]*\)? ?(?:%|[^\W\d]+)?")
_LEAST_COVERED = 0.6
_MOST_ROWS = 5_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Extreme:
    calculation: Calculation
    certainty: float  # How much of the question the table's own words cover.


@dataclass(frozen=True, slots=True)
class _Cell:
    label: str
    text: str
    row: Passage


def asks_for_extreme(question: str) -> bool:
    cues = _CUE.findall(question)
    return len(cues) == 1 and bool(_CHOOSES.search(question)) and not _QUALIFIED.search(question)


def find_extreme(question: str, rows: Sequence[Passage], view: View) -> Extreme | None:
    """None unless the question plainly names one column or row of the first row's table."""
    cue = _CUE.search(question)
    assert cue
    wanted = term_weights(view, key_terms(question) - key_terms(cue.group()))
    found = next((row for row in rows if row.columns), None)
    cells = _cells(set(wanted), _table(found, view)) if found else []
    said = " ".join(cell.row.indexed for cell in cells)
    figures = (term for term in wanted if term[0].isdigit())
    particulars = key_terms(" ".join([*find_names(question), *figures])) & wanted.keys()
    certainty = covered(wanted, said)
    if certainty < _LEAST_COVERED or particulars - key_terms(said):
        return None
    calculation = _ranked(cells, least=bool(cue["least"]))
    return Extreme(calculation=calculation, certainty=certainty) if calculation else None


def _table(row: Passage, view: View) -> list[Passage]:
    """Every row under the same caption and headers; or none, if they cannot all be had."""

    def beside(step: int) -> Iterator[Passage]:
        for id in count(row.id + step, step):
            other = view.store.passages.get([id]).get(id)
            if not other or (other.content, other.context) != (row.content, row.context):
                return
            yield other
            if abs(id - row.id) > _MOST_ROWS:
                return

    rows = sorted((p for p in (*beside(-1), row, *beside(1)) if p.columns), key=lambda p: p.id)
    whole = len(rows) < _MOST_ROWS and all(other.columns == row.columns for other in rows)
    return rows if whole else []


def _cells(wanted: set[str], rows: Sequence[Passage]) -> list[_Cell]:
    """Down the one column of figures that the question names, or along the one row."""
    if not rows:
        return []
    headers = rows[0].columns
    grid = {row: row.text.split("\t") for row in rows if not _SUMMARY.match(row.text)}
    grid = {row: cells + [""] * (len(headers) - len(cells)) for row, cells in grid.items()}
    figures = [
        index
        for index in range(1, len(headers))
        if 2 * sum(bool(_FIGURE.fullmatch(cells[index])) for cells in grid.values()) > len(grid)
    ]
    naming = wanted - key_terms(" ".join([rows[0].context, *headers]))
    named = _best({row: len(naming & key_terms(row.text)) for row in grid})
    if len(named) == 1:
        figures = [index for index in figures if not _SUMMARY.match(headers[index])]
    columns = _best({index: len(related(wanted, key_terms(headers[index]))) for index in figures})
    if len(named) == 1:
        return [_Cell(headers[index], grid[named[0]][index], named[0]) for index in columns]
    if len(columns) != 1:
        return []
    words = [index for index in range(len(headers)) if index not in figures]
    label = _best({index: len(related(wanted, key_terms(headers[index]))) for index in words})[0]
    return [_Cell(grid[row][label], grid[row][columns[0]], row) for row in named]


def _best(scores: dict[T, int]) -> list[T]:
    top = max(scores.values(), default=0)
    return [each for each, score in scores.items() if score == top]


def _ranked(cells: Sequence[_Cell], *, least: bool) -> Calculation | None:
    """None where a value is no figure, the units differ, or two tie for first place."""
    cells = [cell for cell in cells if re.search(r"\w", cell.text)]
    # Each is read within its own cell, lest a neighbour with the same digits lend it a sign.
    alone = [
        Stated(text=cell.text, quote=Quote(passage=cell.row, span=cell.row.span, text=cell.text))
        for cell in cells
    ]
    amounts = read_amounts(alone)
    if not amounts or len(amounts) < 2 or not all(_FIGURE.fullmatch(c.text) for c in cells):
        return None
    order = sorted(range(len(cells)), key=lambda index: amounts[index].value, reverse=not least)
    first, second = (cells[index] for index in order[:2])
    values = tuple(f"{amounts[index].value.normalize():f}" for index in order[:2])
    if values[0] == values[1] or not re.search(r"[^\W\d]|\d{4}", first.label):
        return None
    return Calculation(
        answer=first.label,
        sentence=f"Of {len(cells)} values in the table, the {'least' if least else 'greatest'} is "
        f"{first.text} for {first.label}, and the next is {second.text} for {second.label}.",
        formula=(" < " if least else " > ").join(values),
        operands=tuple(
            Stated(text=c.text, quote=Quote(passage=c.row, span=c.row.span, text=c.row.text))
            for c in (first, second)
        ),
        values=values,
    )
