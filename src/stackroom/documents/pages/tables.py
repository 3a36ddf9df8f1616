"""Finds tables: inside grids of lines, and wherever the text of a column lines up in cells."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from stackroom.documents.pages.blocks import Table
from stackroom.documents.pages.cells import TABLE_CAPTION, cells_of, is_value, names_period
from stackroom.documents.pages.lines import Run, find_lines
from stackroom.documents.pages.ruling import Ruling
from stackroom.documents.pages.shapes import Rect, bounds
from stackroom.documents.pages.table_columns import (
    Line,
    aligned_columns,
    column_of,
    place,
    ruled_columns,
)
from stackroom.documents.pages.table_header import read_header
from stackroom.documents.pages.table_rows import find_rows

_NOTE_MARK = re.compile(r"\(\d\)|\*+")
_WIDEST_ROW_GAP = 3.5  # Ems.
_MOST_LABEL_LINES = 8  # Between two rows with values.
_MOST_HEADER_LINES = 10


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
        if len(group) > 1 or (group == [0] and len(lines[0]) > 2 and _has_values(lines[0])):
            yield group[0], end


def _same_table(lines: Sequence[Line], group: list[int], n: int) -> bool:
    last, line = lines[group[-1]], lines[n]
    for above, below in pairwise(lines[group[-1] : n + 1]):
        if below[0].top - above[0].bottom > _WIDEST_ROW_GAP * below[0].size:
            return False
    between = [single[0] for single in lines[group[-1] + 1 : n]]
    if any(_interrupts(cell, last, line) for cell in between):
        return False
    if sum(cell.left < last[0].right for cell in between) > _MOST_LABEL_LINES:
        return False
    if _has_values(line) or len(line) + len(between) < 3 or not _has_values(last):
        return True
    # Words above columns that have held only numbers begin another table.
    numeric = all(
        is_value(cell.text) for m in group[-3:] for cell in lines[m][1:] if _has_values(lines[m])
    )
    return not (numeric and (bool(between) or any(names_period(cell.text) for cell in line[1:])))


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


def _has_values(line: Line) -> bool:
    values = [cell.text for cell in line[1:] if is_value(cell.text)]
    # Among words, "(2)" refers to a note.
    return 2 * len(values) >= len(line) > 1 or any(not _NOTE_MARK.fullmatch(v) for v in values)


def _table(lines: Sequence[Line], region: Rect, ruling: Ruling, *, gridded: bool) -> Table | None:
    count, sure = _count_header_lines(lines, ruling)
    if gridded:
        columns = ruled_columns(lines, ruling, region)
    else:
        columns = aligned_columns(lines[:count], lines[count:])
    if len(columns) < 2 or not (gridded or _line_up(lines, columns)):
        return None
    header = read_header(lines[:count], columns, ruling)
    body = [place(line, columns) for line in lines[count:]]
    return Table(
        rect=region,
        columns=columns,
        header_rows=header.rows,
        headers=header.labels,
        notes=header.notes,
        rows=find_rows(body, columns, ruling, gridded=gridded),
        sure_of_header=sure,
    )


def _line_up(lines: Sequence[Line], columns: Sequence[Rect]) -> bool:
    """Tells cells from the chance gaps of formulas, loosely set prose and scattered labels."""
    rows = [line for line in lines if len(line) > 1]
    neat = sum(len({column_of(cell, columns) for cell in row}) == len(row) for row in rows)
    if neat < 0.6 * len(rows):
        return False
    if sum(map(_has_values, rows)) > len(rows) / 3:
        return True
    unaccompanied = sum(len(line) == 1 and line[0].left < columns[0].right for line in lines)
    gap = median(max((b.left - a.right) / a.size for a, b in pairwise(row)) for row in rows)
    mid_sentence = sum(row[1].text[0].islower() for row in rows) / len(rows)
    return unaccompanied <= len(rows) and (gap > 2 or (len(rows) > 2 and mid_sentence < 0.4))


def _count_header_lines(lines: Sequence[Line], ruling: Ruling) -> tuple[int, bool]:
    """How many lines the header takes, and whether anything but their place marks them out."""
    first = next(n for n, line in enumerate(lines) if len(line) > 1)
    valued = next((n for n, line in enumerate(lines) if _has_values(line)), None)
    margin = min(line[0].left + 4 * line[0].size for line in lines)
    if valued == first and first + 1 < len(lines) and lines[first][0].left > margin:
        return (
            (first + 1, False) if _breaks(lines, first + 1, ruling) else (0, True)
        )  # Numbers as headers.
    if valued == first or all(line[0].text[-1] == ":" for line in lines[first : first + 2]):
        return 0, True
    if valued is None or valued > _MOST_HEADER_LINES + _MOST_LABEL_LINES:
        return _count_worded_header(lines, first, ruling)
    count = valued
    while count > first + 1 and _leads_row(lines, count - 1, valued, ruling):
        count -= 1
    labelled = [n for n in range(first, count) if len(lines[n]) > 1 and lines[n][0].left < margin]
    for n in labelled[1:]:  # More header, or a first row that happens to hold no number?
        label = lines[n][0].text
        goes_on = label[0].islower() or "(" in label or any(names_period(c.text) for c in lines[n])
        is_set_off = _breaks(lines, count, ruling) - _breaks(lines, n, ruling)
        if not (is_set_off or (goes_on and n == count - 1)):
            return _count_worded_header(lines, first, ruling)
    if count > _MOST_HEADER_LINES:
        return _count_worded_header(lines, first, ruling)
    return count, True


def _leads_row(lines: Sequence[Line], n: int, valued: int, ruling: Ruling) -> bool:
    """Whether the nth line is a label before the first values, or the top of their row."""
    line, row = lines[n], lines[valued]
    if len(line) == 1 and line[0].left < max(row[0].right, row[0].left + 2 * row[0].size):
        return True
    if lines[n + 1][0].top < line[0].bottom - 0.4 * line[0].size and n + 1 == valued:
        return True
    ruled = [m for m in range(1, valued + 1) if _ruled_across(lines, m, ruling)]
    return bool(ruling.walls(line[0])) and bool(ruled) and ruled[-1] <= n


def _count_worded_header(lines: Sequence[Line], first: int, ruling: Ruling) -> tuple[int, bool]:
    """In a table of words, the header is in bold or ruled off, or else is the first line."""
    ends = range(first + 1, min(len(lines), _MOST_HEADER_LINES + 1))
    bold = [all(cell.bold for cell in line) for line in lines]
    if bold[first] and (plain := [n for n in ends if not bold[n]]):
        return plain[0], True
    marked = [n for n in ends if _breaks(lines, n, ruling)]
    if max(map(len, lines)) == 2 and not marked:
        return 0, True  # Names and their values.
    gaps = [below[0].top - above[0].bottom for above, below in pairwise(lines)]
    is_one_band = marked and max(gaps[first : marked[0] - 1], default=0) < gaps[marked[0] - 1]
    return marked[0] if is_one_band else first + 1, False


def _breaks(lines: Sequence[Line], n: int, ruling: Ruling) -> set[str]:
    """What sets the nth line off from the one above."""
    above, line = lines[n - 1][-1], lines[n][-1]
    signs = {
        "plainer": above.bold > line.bold,
        "smaller": above.size > 1.1 * line.size,
        "shading": ruling.shaded_apart(above, line),
        "rule": _ruled_across(lines, n, ruling),
    }
    return {sign for sign, shows in signs.items() if shows}


def _ruled_across(lines: Sequence[Line], n: int, ruling: Ruling) -> bool:
    """Whether a line under the first column parts the nth line from the one above."""
    corner = min((line[0] for line in lines), key=lambda cell: cell.left)
    above = lines[n - 1][0]
    return ruling.between(Rect(corner.left, above.top, corner.right, above.bottom), lines[n][0])
