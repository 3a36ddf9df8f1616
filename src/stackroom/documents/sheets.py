"""A sheet of cells, which may hold several tables one under another."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

from stackroom.core.elements import Element
from stackroom.documents.grid import (
    Cell,
    Row,
    count_header_rows,
    count_title_rows,
    filled_cells,
    is_amount,
)
from stackroom.documents.numerals import letters
from stackroom.documents.tables import table_elements

_PEEK_ROWS = 12


@dataclass(frozen=True, slots=True)
class _Line:
    cells: Sequence[Cell]
    filled: Row
    after_gap: bool


def cell_name(sheet: str, row: int, column: int) -> str:
    """Both count from 0: the fourth row's second cell is "Costs!B4"."""
    return f"{sheet}!{letters(column + 1)}{row + 1}"


def cell_comment(sheet: str, row: int, column: int, text: str) -> Element:
    anchors = ((0, f"{cell_name(sheet, row, column)} > comment"),)
    return Element(kind="text", text=" ".join(text.split()), section=(sheet,), anchors=anchors)


def sheet_elements(rows: Iterable[Sequence[Cell]], sheet: str = "") -> Iterator[Element]:
    for _, table in groupby(_numbered_by_table(rows), key=lambda numbered: numbered[0]):
        yield from table_elements((row for _, row in table), section=(sheet,) if sheet else ())


def _numbered_by_table(rows: Iterable[Sequence[Cell]]) -> Iterator[tuple[int, Sequence[Cell]]]:
    """Empty rows alone part nothing, but a new header after them starts a new table."""
    table = 0
    head: list[Row] = []  # The current table's first rows.
    has_figures = False
    lines = _filled_lines(rows)
    ahead = deque(islice(lines, _PEEK_ROWS))
    while ahead:
        line = ahead[0]
        is_figures = any(map(is_amount, line.filled.values()))
        may_start = has_figures and line.after_gap and not is_figures
        if may_start and _starts_table([other.filled for other in ahead], head):
            table, head, has_figures = table + 1, [], False
        if len(head) < _PEEK_ROWS:
            head.append(line.filled)
        has_figures |= is_figures
        yield table, ahead.popleft().cells
        ahead.extend(islice(lines, 1))


def _filled_lines(rows: Iterable[Sequence[Cell]]) -> Iterator[_Line]:
    after_gap = False
    for cells in rows:
        if filled := filled_cells(cells):
            yield _Line(cells, filled, after_gap)
        after_gap = not filled


def _starts_table(rows: list[Row], previous_head: list[Row]) -> bool:
    titles = count_title_rows(rows)
    body = titles + count_header_rows(rows[titles:])
    if body == titles or any(is_amount(cell) for row in rows[:body] for cell in row.values()):
        return False
    header = rows[body - 1]
    if not titles and _texts(header) in map(_texts, previous_head):  # Repeated for printing.
        return False
    labels = [
        cell.text
        for column, cell in header.items()
        if any(column in row and is_amount(row[column]) for row in rows[body : body + 2])
    ]
    # A row of "n/a" or dashes is not a header, and nor is one odd word in a column of figures.
    is_reshaped = len(header) != max(map(len, previous_head))
    return len(set(labels)) == len(labels) >= (1 if titles or is_reshaped else 2)


def _texts(row: Row) -> list[str]:
    return [cell.text for cell in row.values()]
