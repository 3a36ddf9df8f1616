"""A document's rows, gathered into its tables."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from stackroom.core.elements import Element
from stackroom.tables.columns import Column, typed
from stackroom.tables.totals import total_rows
from stackroom.text.conventions import Conventions, conventions_of

_SAMPLED = 60  # Elements, to tell the document's conventions.
_BETWEEN_PAGES = 3  # Notes and running heads that may part a table's halves.
_LONGEST_NAME = 60
_SHEET_ROW = re.compile(r"![A-Z]+(\d+)$")

Numbered = tuple[int, Element]


@dataclass(frozen=True, slots=True)
class Row:
    element: int
    cells: tuple[str, ...]


class Table:
    def __init__(self, rows: Sequence[Numbered], first: int, conventions: Conventions) -> None:
        """`first` is the number of the element with which its header starts."""
        self.caption, self.section = rows[0][1].caption, rows[0][1].section
        self.elements = range(first, rows[-1][0] + 1)
        self.headers = max((row.columns for _, row in rows), key=len)
        self._all = rows
        self._conventions = conventions

    @property
    def columns(self) -> Sequence[Column]:
        return self._typed[0]

    @property
    def rows(self) -> Sequence[Row]:
        """Without totals, and without the headings of groups of rows."""
        return self._typed[1]

    @property
    def totals(self) -> Sequence[Row]:
        return self._typed[2]

    @property
    def is_statement(self) -> bool:
        """Whether each row is a different measure, with a label and then only figures."""
        label, *others = self.columns
        is_labelled = label.type == "text" and len(label.values) >= 0.6 * len(self.rows)
        return is_labelled and all(each.type == "number" or not each.values for each in others)

    @cached_property
    def _typed(self) -> tuple[list[Column], list[Row], list[Row]]:
        rows = [Row(number, _under(self.headers, element)) for number, element in self._all]
        if len(self.headers) > 2:
            rows = [row for row in rows if any(row.cells[1:])] or rows
        columns = self._columns(rows)
        totals = total_rows([row.cells for row in rows], columns)
        if not totals or len(totals) == len(rows):
            return columns, rows, []
        own = [row for index, row in enumerate(rows) if index not in totals]
        return self._columns(own), own, [rows[index] for index in sorted(totals)]

    def _columns(self, rows: Sequence[Row]) -> list[Column]:
        return [
            typed(name, [row.cells[at] for row in rows], self._conventions)
            for at, name in enumerate(_names(self.headers))
        ]


def tables_in(elements: Iterable[Numbered]) -> list[Table]:
    """Those with headers. One that goes on over pages is one table."""
    given = list(elements)
    step = len(given) // _SAMPLED + 1
    conventions = conventions_of([element.text for _, element in given[::step]])
    return [Table(rows, first, conventions) for first, rows in _runs(given)]


def _runs(elements: Sequence[Numbered]) -> Iterator[tuple[int, list[Numbered]]]:
    rows: list[Numbered] = []
    between: list[Element] = []
    first = 0
    for number, element in elements:
        if element.kind != "table" or not element.columns:
            between.append(element)
            continue
        if not (rows and _continues(rows[-1][1], between, element)):
            if rows:
                yield first, rows
            heads = next((n for n, e in enumerate(reversed(between)) if e.kind != "table"), None)
            first, rows = number - (len(between) if heads is None else heads), []
        rows.append((number, element))
        between = []
    if rows:
        yield first, rows


def _continues(last: Element, between: Sequence[Element], row: Element) -> bool:
    if not between and (last.caption, last.section) == (row.caption, row.section):
        return last.columns == row.columns or _named(last) == _named(row)
    if _named(last) != _named(row):
        return False
    if last.page and row.page:
        # A caption with a number of its own starts another table, however alike.
        is_same = set(re.findall(r"\d+", row.caption)) <= set(re.findall(r"\d+", last.caption))
        prose = [each for each in between if each.kind != "table"]
        is_near = row.page == last.page + 1 and len(prose) <= _BETWEEN_PAGES
        return is_near and is_same and last.section == row.section
    # In a sheet or a text file, a header may be repeated for printing.
    if any(each.kind != "table" for each in between) or last.section != row.section:
        return False
    return last.caption == row.caption and 0 < _line(last) < _line(row)


def _named(row: Element) -> tuple[str, ...]:
    return tuple(filter(None, row.columns))


def _line(row: Element) -> int:
    anchor = row.anchors[0][1] if row.anchors else ""
    found = _SHEET_ROW.search(anchor) or re.fullmatch(r"line (\d+)", anchor)
    return int(found[1]) if found else 0


def _under(headers: tuple[str, ...], row: Element) -> tuple[str, ...]:
    cells = row.text.split("\t")
    cells += [""] * (len(row.columns) - len(cells))
    if row.columns == headers:
        return tuple(cells[: len(headers)])
    left = list(zip(row.columns, cells, strict=False))
    placed = []
    for header in headers:
        at = next((at for at, (own, _) in enumerate(left) if own == header), None)
        placed.append("" if at is None else left.pop(at)[1])
    return tuple(placed)


def _names(headers: Sequence[str]) -> list[str]:
    """Distinct, whatever their case, and fit to stand between double quotes."""
    names: list[str] = []
    taken = {"rowid"}
    for at, header in enumerate(headers, 1):
        plain = " ".join(re.sub(r'["\\\x00-\x1f]', " ", header).split())
        name = plain[:_LONGEST_NAME].strip() or ("Label" if at == 1 else f"Column {at}")
        while name.casefold() in taken:
            name = f"{name} {at}"
        taken.add(name.casefold())
        names.append(name)
    return names
