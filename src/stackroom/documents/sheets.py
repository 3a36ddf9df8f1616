"""A sheet of cells, which may hold several tables one under another."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice

from stackroom.core.elements import Element
from stackroom.documents.grid import Cell, Row, count_header_rows, filled_cells, is_amount
from stackroom.documents.tables import table_elements

_PEEK_ROWS = 12


def cell_name(sheet: str, row: int, column: int) -> str:
    """Both count from 0: the fourth row's second cell is "Costs!B4"."""
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters, column = chr(ord("A") + letter) + letters, column - 1
    return f"{sheet}!{letters}{row + 1}"


def cell_comment(sheet: str, row: int, column: int, text: str) -> Element:
    anchors = ((0, f"{cell_name(sheet, row, column)} > comment"),)
    return Element(kind="text", text=" ".join(text.split()), section=(sheet,), anchors=anchors)


def sheet_elements(rows: Iterable[Sequence[Cell]], sheet: str = "") -> Iterator[Element]:
    for _, table in groupby(_numbered_by_table(rows), key=lambda numbered: numbered[0]):
        yield from table_elements((row for _, row in table), section=(sheet,) if sheet else ())


def _numbered_by_table(rows: Iterable[Sequence[Cell]]) -> Iterator[tuple[int, Sequence[Cell]]]:
    """Empty rows alone part nothing, but a new header after them starts a new table."""
    table = 0
    last: Row = {}
    held: list[Sequence[Cell]] = []  # Lone cells, which are a title if a new header follows.
    for is_filled, run in groupby(rows, key=lambda row: any(cell.text.strip() for cell in row)):
        if not is_filled:
            continue
        start = list(islice(run, _PEEK_ROWS))
        wide = [row for row in map(filled_cells, start) if len(row) > 1]
        if not wide and len(held) + len(start) < _PEEK_ROWS:
            held += start
            continue
        titled = bool(held) or len(filled_cells(start[0])) == 1
        table += bool(last) and _starts_table(wide, last, titled)
        for row in chain(held, start, run):
            last = cells if len(cells := filled_cells(row)) > 1 else last
            yield table, row
        held = []
    yield from ((table, row) for row in held)


def _starts_table(rows: list[Row], last: Row, titled: bool) -> bool:
    depth = count_header_rows(rows)
    if not depth or not any(map(is_amount, last.values())):
        return False
    labels = [
        cell.text
        for column, cell in rows[depth - 1].items()
        if column in rows[depth] and is_amount(rows[depth][column])
    ]
    # A row of "n/a" or dashes is not a header, and one odd word in a column of figures is not.
    enough = 1 if titled or rows[0].keys() - last.keys() else 2
    return len(set(labels)) == len(labels) >= enough
