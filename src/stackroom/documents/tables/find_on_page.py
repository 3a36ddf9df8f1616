"""Finds tables: inside grids of lines, and wherever the text of a column lines up in cells."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from stackroom.documents.layout.blocks import Table
from stackroom.documents.layout.lines import Run, find_lines
from stackroom.documents.layout.ruling import Ruling
from stackroom.documents.layout.shapes import Rect, bounds
from stackroom.documents.tables.cell_kinds import (
    TABLE_CAPTION,
    cells_of,
    has_values,
    is_value,
    names_period,
)
from stackroom.documents.tables.columns import (
    Line,
    aligned_columns,
    column_of,
    place,
    ruled_columns,
)
from stackroom.documents.tables.header import count_header_lines
from stackroom.documents.tables.merges import with_merged_cells
from stackroom.documents.tables.printed_forms import stacked_fields
from stackroom.documents.tables.rows import find_rows
from stackroom.documents.tables.spans import read_header

_WIDEST_ROW_GAP = 3.5  # Ems.
_MOST_LABEL_LINES = 8  # Between two rows with values.


def gridded_table(runs: Sequence[Run], region: Rect, ruling: Ruling) -> Table | None:
    """The table in a grid, unless that is a chart's scale or the frames of a page."""
    lines = [cells_of(line) for line in find_lines(runs)]
    if sum(len(line) > 1 for line in lines) < 2:
        return None
    table = _table(lines, region, ruling.within(region), gridded=True)
    if not table:
        return None
    cells = [cell for row in (*table.header_rows, *table.rows) for cell in row]
    is_frame = max(map(len, cells)) > max(15, len(lines) / 2)
    return None if is_frame or 4 * sum(map(bool, cells)) < len(cells) else table


def split_tables(lines: Sequence[Line], ruling: Ruling) -> Iterator[Table | Line]:
    """A column's lines in order, with a table in place of those that make one."""
    done = 0
    for start, end in _stretches(lines):
        start = _header_start(lines, start, done)
        region = bounds([cell for line in lines[start:end] for cell in line])
        table = _table(lines[start:end], region, ruling.within(region), gridded=False)
        if table:
            yield from lines[done:start]
            yield table
            done = end
    yield from lines[done:]


def _stretches(lines: Sequence[Line]) -> Iterator[tuple[int, int]]:
    """From a line of several cells to the last that follows it with no prose in between."""
    groups: list[list[int]] = []
    for n in (n for n, line in enumerate(lines) if len(line) > 1):
        if groups and _same_table(lines, groups[-1], n):
            groups[-1].append(n)
        else:
            groups.append([n])
    for group, limit in zip(groups, [*(g[0] for g in groups[1:]), len(lines)], strict=False):
        end = group[-1] + 1
        while end < limit and _trails(lines[end][0], lines[end - 1], lines[group[-1]]):
            end += 1
        # A single row at the head of a column is what a break left over.
        if len(group) > 1 or (group == [0] and len(lines[0]) > 2 and has_values(lines[0])):
            yield group[0], end


def _same_table(lines: Sequence[Line], group: list[int], n: int) -> bool:
    """Whether the nth line is another row of the table whose rows so far are in `group`."""
    recent, line = [lines[m] for m in group[-3:]], lines[n]
    last = recent[-1]
    steps = pairwise(lines[group[-1] : n + 1])
    gap = max((below[0].top - above[0].bottom) / below[0].size for above, below in steps)
    between = [single[0] for single in lines[group[-1] + 1 : n]]
    if gap > _WIDEST_ROW_GAP or any(_interrupts(cell, last, line) for cell in between):
        return False
    if sum(cell.left < last[0].right for cell in between) > _MOST_LABEL_LINES:
        return False
    if has_values(line) or len(line) + len(between) < 3:
        return True
    # Words over columns that have held only numbers, or in new places, begin another table.
    numeric = has_values(last) and all(
        is_value(cell.text) for row in filter(has_values, recent) for cell in row[1:]
    )
    if numeric:
        return not (between or any(names_period(cell.text) for cell in line[1:]))
    return not (between and gap > 1 and len(recent) > 1) or _keeps_columns(line, recent)


def _keeps_columns(line: Line, rows: Sequence[Line]) -> bool:
    def edges(cell: Run) -> tuple[float, ...]:
        return cell.left, (cell.left + cell.right) / 2, cell.right

    known = [edges(cell) for row in rows for cell in row[1:]]
    kept = sum(
        any(
            abs(a - b) < cell.size
            for other in known
            for a, b in zip(edges(cell), other, strict=True)
        )
        for cell in line[1:]
    )
    return 2 * kept >= len(line) - 1


def _interrupts(cell: Run, above: Line, below: Line) -> bool:
    """Whether a line of one piece between two rows is prose or a heading."""
    if TABLE_CAPTION.match(cell.text) or cell.size > 1.2 * max(above[0].size, below[0].size):
        return True
    return all(
        cell.left < row[0].right and cell.right > row[-1].left + cell.size for row in (above, below)
    )


def _trails(cell: Run, above: Line, last_row: Line) -> bool:
    """Whether a line of one piece is the wrapped end of a cell in the last row."""
    if cell.top - above[0].bottom > 0.5 * cell.size or abs(cell.size - last_row[0].size) > 0.5:
        return False
    under = [other for other in last_row if other.left < cell.right and cell.left < other.right]
    if len(under) != 1:
        return False
    return under[0] is not last_row[0] or cell.text[0].islower() or cell.top < above[0].bottom - 3


def _header_start(lines: Sequence[Line], start: int, limit: int) -> int:
    """Takes in headers that stand alone on a line, above the value columns."""
    rows = [line for line in lines[start : start + 8] if len(line) > 1]
    labelled = min(rows, key=lambda line: line[0].left)
    edge = max(labelled[0].right, labelled[1].left - 8 * labelled[1].size)
    top = start
    for n in range(start - 1, max(limit, start - 4) - 1, -1):
        cell = lines[n][0]
        gap = lines[n + 1][0].top - cell.bottom
        if gap > 1.3 * cell.size or cell.size > 1.15 * labelled[1].size:
            break
        if TABLE_CAPTION.match(cell.text) or (cell.left < edge < cell.right):
            break
        offset = cell.left + cell.right - labelled[0].left - labelled[-1].right
        if abs(offset) < 3 * cell.size and gap > 0.4 * cell.size and not names_period(cell.text):
            break  # The table's title.
        if cell.left >= edge or (cell.top > lines[start][0].top - cell.size):
            top = n
    return top


def _table(lines: Sequence[Line], region: Rect, ruling: Ruling, *, gridded: bool) -> Table | None:
    if fields := stacked_fields(lines):
        return Table(rect=region, columns=[region] * 2, header_rows=(), headers=(), rows=fields)
    count, sure = count_header_lines(lines, ruling)
    if gridded:
        columns = ruled_columns(lines, ruling, region)
    else:
        columns = aligned_columns(lines[:count], lines[count:])
    if len(columns) < 2 or not (gridded or _line_up(lines, columns)):
        return None
    header = read_header(lines[:count], columns, ruling)
    body = [place(line, columns) for line in lines[count:]]
    rows = find_rows(body, columns, ruling, gridded=gridded)
    return Table(
        rect=region,
        columns=columns,
        header_rows=header.rows,
        headers=header.labels,
        notes=header.notes,
        rows=with_merged_cells(rows, columns, header.labels, ruling) if gridded else rows,
        sure_of_header=sure,
    )


def _line_up(lines: Sequence[Line], columns: Sequence[Rect]) -> bool:
    """Tells cells from the chance gaps of formulas, loosely set prose and scattered labels."""
    rows = [line for line in lines if len(line) > 1]
    neat = sum(len({column_of(cell, columns) for cell in row}) == len(row) for row in rows)
    if neat < 0.6 * len(rows):
        return False
    if sum(map(has_values, rows)) > len(rows) / 3:
        return True
    unaccompanied = sum(len(line) == 1 and line[0].left < columns[0].right for line in lines)
    gap = median(max((b.left - a.right) / a.size for a, b in pairwise(row)) for row in rows)
    mid_sentence = sum(row[1].text[0].islower() for row in rows) / len(rows)
    return unaccompanied <= len(rows) and (gap > 2 or (len(rows) > 2 and mid_sentence < 0.4))
