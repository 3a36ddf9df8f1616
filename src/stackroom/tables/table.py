"""A document's rows, gathered into its tables."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from stackroom.core.elements import Element
from stackroom.tables.columns import Column, Value, typed
from stackroom.tables.total_rows import total_rows
from stackroom.text.conventions import Conventions, conventions_of
from stackroom.text.numbers import decimal_mark, parse_number

_SAMPLED = 60  # Elements, to tell the document's conventions.
_BETWEEN_PAGES = 3  # Notes and running heads that may part a table's halves.
_LONGEST_NAME = 60
_GROUP = "Group"
_MOST_NAMED = 0.6  # Of the rows, for a blank first cell to mean the same as above.
_SHEET_ROW = re.compile(r"![A-Z]+(\d+)$")

Numbered = tuple[int, Element]


@dataclass(frozen=True, slots=True)
class Row:
    element: int
    cells: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Body:
    columns: list[Column]
    rows: list[Row]
    totals: list[Row]
    headings: list[Row]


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
        return self._body.columns

    @property
    def rows(self) -> Sequence[Row]:
        """Without totals and headings."""
        return self._body.rows

    @property
    def totals(self) -> Sequence[Row]:
        return self._body.totals

    @property
    def headings(self) -> Sequence[Row]:
        """Of groups of rows, and notes among the rows."""
        return self._body.headings

    @cached_property
    def is_statement(self) -> bool:
        """Whether each row is a different measure, with a label and then only figures."""
        label, *others = self.columns[: len(self.headers)]
        is_labelled = label.type == "text" and len(label.values) >= 0.6 * len(self.rows)
        return is_labelled and all(each.type == "number" or not each.values for each in others)

    def cell(self, row: Row, column: Column) -> str:
        return row.cells[self._places[column.name]]

    def value(self, row: Row, column: Column) -> Value:
        return column.values.get(self.cell(row, column))

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(_names([*self.headers, _GROUP]))}

    @cached_property
    def _body(self) -> _Body:
        rows = [Row(number, _under(self.headers, element)) for number, element in self._all]
        full = [row for row in rows if any(row.cells[1:])] or rows
        columns = self._columns(full)
        found = total_rows([row.cells for row in full], columns)
        totals = [full[index] for index in sorted(found)] if len(found) < len(full) else []
        headings = _headings(rows, full, totals, columns[0])
        left_out = {row.element for row in (*totals, *headings)}
        own = [row for row in rows if row.element not in left_out]
        own = own if columns[0].type == "number" else _filled_down(own)
        own = _with_groups(own, headings)
        return _Body(columns if own == full else self._columns(own), own, totals, headings)

    def _columns(self, rows: Sequence[Row]) -> list[Column]:
        # Its own figures say more than the language of its names does.
        sample = (cell for row in rows[:_SAMPLED] for cell in row.cells if parse_number(cell))
        mark = decimal_mark(sample) or self._conventions.decimal_mark
        conventions = replace(self._conventions, decimal_mark=mark)
        width = len(rows[0].cells) if rows else len(self.headers)
        return [
            typed(name, [row.cells[at] for row in rows], conventions)
            for name, at in self._places.items()
            if at < width
        ]


def _headings(
    rows: Sequence[Row], full: Sequence[Row], totals: Sequence[Row], first: Column
) -> list[Row]:
    """A row with only its first cell may also be a record of which no more is known."""
    if len(full) == len(rows):
        return []
    summing = {row.element for row in totals}
    records = [row.cells for row in full if row.element not in summing]
    lacks_a_field = len(records[0]) > 2 and any(map(all, list(zip(*records, strict=True))[1:]))
    found: list[Row] = []
    may_open = bool(totals)  # A group opens the table, or follows a total.
    for row in rows:
        if any(row.cells[1:]):
            may_open = row.element in summing
        elif typed("", row.cells[:1], Conventions()).type == first.type != "text":
            continue  # A date among dates, or a number among numbers.
        elif may_open or lacks_a_field or first.type != "text":
            found.append(row)
    return found


def _with_groups(rows: list[Row], headings: Sequence[Row]) -> list[Row]:
    """Where headings part all the rows into groups, each row gains a cell with its heading."""
    names = {row.element: row.cells[0].rstrip(":") for row in headings}
    # A sentence among the rows is a note.
    starts = [at for at, name in names.items() if len(name) <= _LONGEST_NAME and name[-1:] != "."]
    groups = [bisect(starts, row.element) for row in rows]
    if len(set(groups)) < 2 or not all(groups):
        return rows
    grouped = zip(rows, groups, strict=True)
    return [Row(row.element, (*row.cells, names[starts[group - 1]])) for row, group in grouped]


def _filled_down(rows: list[Row]) -> list[Row]:
    """A pivot table names each group on its first row alone."""
    names = [row.cells[0] for row in rows if row.cells[0]]
    is_grouped = 1 < len(names) == len(set(names)) <= _MOST_NAMED * len(rows)
    if not (is_grouped and rows[0].cells[0] and all(any(row.cells[1:2]) for row in rows)):
        return rows
    held: Iterator[str] = accumulate((row.cells[0] for row in rows), lambda last, own: own or last)
    return [Row(r.element, (name, *r.cells[1:])) for r, name in zip(rows, held, strict=True)]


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
