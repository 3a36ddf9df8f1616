"""Cells of a ruled table that reach over several columns or rows, as missing lines show."""

from collections.abc import Sequence
from itertools import pairwise

from stackroom.documents.layout.blocks import Cell, Row
from stackroom.documents.layout.ruling import Ruling
from stackroom.documents.layout.shapes import Rect, bounds


def with_merged_cells(
    rows: Sequence[Row], columns: Sequence[Rect], headers: Sequence[str], ruling: Ruling
) -> list[Row]:
    """A merged cell is repeated in each place that it covers, so that a row can be read alone."""
    grid = [list(row) for row in rows]
    if not (all(map(any, rows)) and _is_regular(columns, ruling)):
        return list(rows)
    levels = [bounds([line for cell in row for line in cell]) for row in rows]
    for row, level in zip(grid, levels, strict=True):
        walls = ruling.walls(level._replace(bottom=min(level.bottom, level.top + 12)))
        for group in _groups([_meets(column.right, walls) for column in columns[:-1]]):
            # A label that runs on over the row is no value.
            if group.start > 0 and all(headers[group]) and len(set(headers[group])) > 1:
                row[group] = _shared(row[group])
    for index, column in enumerate(columns):
        middle = (column.left + column.right) / 2
        floors = [rule.top for rule in ruling.across if rule.left < middle < rule.right]
        is_parted = [
            any(above.top < floor < below.bottom for floor in floors)
            or not any(above.top < rule.top < below.bottom for rule in ruling.across)
            for above, below in pairwise(levels)
        ]
        for group in _groups(is_parted):
            for row, cell in zip(
                grid[group], _shared([r[index] for r in grid[group]]), strict=True
            ):
                row[index] = cell
    return list(grid)


def _meets(edge: float, lines: Sequence[float]) -> bool:
    return any(abs(line - edge) < 3 for line in lines)


def _is_regular(columns: Sequence[Rect], ruling: Ruling) -> bool:
    """Whether walls part all the columns, and every line ends at another or at the edge."""
    walls = [rule.left for rule in ruling.down]
    xs = [columns[0].left, *walls, columns[-1].right]
    ys = [columns[0].top, *(rule.top for rule in ruling.across), columns[0].bottom]
    return (
        all(_meets(column.right, walls) for column in columns[:-1])
        and all(_meets(rule.left, xs) and _meets(rule.right, xs) for rule in ruling.across)
        and all(_meets(rule.top, ys) and _meets(rule.bottom, ys) for rule in ruling.down)
    )


def _groups(is_parted: Sequence[bool]) -> list[slice]:
    """The places that no line parts, given whether each is parted from the next."""
    cuts = [0, *(n for n, parted in enumerate(is_parted, 1) if parted), len(is_parted) + 1]
    return [slice(start, end) for start, end in pairwise(cuts) if end - start > 1]


def _shared(cells: Sequence[Cell]) -> Sequence[Cell]:
    filled = [cell for cell in cells if cell]
    return filled * len(cells) if len(filled) == 1 else cells
