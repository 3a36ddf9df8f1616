"""Works out which columns each header stands over."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from stackroom.documents.layout.blocks import Row
from stackroom.documents.layout.lines import Run
from stackroom.documents.layout.logical_text import plain_text
from stackroom.documents.layout.ruling import Ruling
from stackroom.documents.layout.shapes import Rect, overlap_x
from stackroom.documents.tables.cell_kinds import names_period
from stackroom.documents.tables.columns import Line, column_of, split_at_gutters
from stackroom.documents.tables.first_rows import SCALE_NOTE


@dataclass(frozen=True, slots=True, kw_only=True)
class Header:
    rows: Sequence[Row]
    labels: tuple[str, ...]
    notes: Sequence[str]


def read_header(lines: Sequence[Line], columns: Sequence[Rect], ruling: Ruling) -> Header:
    """Reads upwards, since the labels below a header tell how far it spans."""
    stacks: list[list[Run]] = [[] for _ in columns]  # All that stands over each column.
    own: list[list[Run]] = [[] for _ in columns]  # What stands over that column alone.
    tiers: list[Row] = []
    notes: list[str] = []
    for line in reversed(lines):
        cells = [part for cell in line for part in split_at_gutters(cell, columns)]
        tier: list[list[Run]] = [[] for _ in columns]
        spans = _spans(cells, columns, stacks, ruling)
        for cell, span in reversed(list(zip(cells, spans, strict=True))):
            is_note = len(cells) == 1 and (len(span) == len(columns) or _is_scale_note(cell))
            (tier if is_note or len(span) > 1 else own)[span[0]].insert(0, cell)
            if is_note:
                notes.insert(0, plain_text([cell]))
                continue
            for column in span:
                stacks[column].insert(0, cell)
        if any(tier):
            tiers.insert(0, tier)
    labels = tuple(map(plain_text, stacks))
    rows = [*tiers, own] if any(own) else tiers
    return Header(rows=rows, labels=labels if any(labels) else (), notes=notes)


def _is_scale_note(cell: Run) -> bool:
    return cell.text[0] == "(" and cell.text[-1] == ")" and bool(SCALE_NOTE.search(cell.text))


def _spans(
    cells: list[Run], columns: Sequence[Rect], below: list[list[Run]], ruling: Ruling
) -> list[range]:
    # The corner cell is over the row labels, however far it runs on.
    is_corner = cells[0].left < (columns[0].left + columns[0].right) / 2
    groups = _equal_groups(cells[is_corner:], columns, below)
    spans = []
    for index, cell in enumerate(cells):
        others = [other for other in cells if other is not cell]
        span = _boxed(cell, others, columns, ruling)
        if not span and index < is_corner:
            span = range(1)
        span = span or _underlined(cell, others, columns, below, ruling)
        if not span and any(below[1:]):
            span = groups[index - is_corner] if groups else _covered(cell, columns)
        at = column_of(cell, columns)
        spans.append(span or range(at, at + 1))
    return spans


def _boxed(cell: Run, others: list[Run], columns: Sequence[Rect], ruling: Ruling) -> range:
    walls = ruling.walls(cell)
    middle = (cell.left + cell.right) / 2
    left = max((x for x in walls if x < middle), default=None)
    right = min((x for x in walls if x > middle), default=None)
    if left is None or right is None:
        return range(0)
    return _columns_under(Rect(left, 0, right, 0), others, columns)


def _underlined(
    cell: Run, others: list[Run], columns: Sequence[Rect], below: list[list[Run]], ruling: Ruling
) -> range:
    floor = max((stack[0].bottom for stack in below if stack), default=math.inf) - cell.size / 2
    for rule in ruling.across:
        if cell.top < rule.top < min(floor, cell.bottom + cell.size):
            is_own = overlap_x(rule, cell) > cell.width / 2 and rule.width > cell.width + 4
            if is_own and (span := _columns_under(rule, others, columns)) and span[0] > 0:
                return span
    return range(0)


def _columns_under(extent: Rect, others: list[Run], columns: Sequence[Rect]) -> range:
    if any(overlap_x(extent, other) > other.width / 2 for other in others):
        return range(0)
    under = [n for n, column in enumerate(columns) if overlap_x(extent, column) > column.width / 2]
    return range(under[0], under[-1] + 1) if under else range(0)


def _equal_groups(cells: list[Run], columns: Sequence[Rect], below: list[list[Run]]) -> list[range]:
    """The value columns shared out evenly, if the labels below repeat or are all periods."""
    count = len(columns) - 1
    labels = [" ".join(cell.text for cell in stack) for stack in below[1:]]
    if not cells or count % len(cells) or count == len(cells) or not all(labels):
        return []
    each = count // len(cells)
    groups = [range(start, start + each) for start in range(1, count + 1, each)]
    pairs = list(zip(cells, groups, strict=True))
    if any(column_of(cell, columns) not in group for cell, group in pairs):
        return []
    repeats = len(cells) > 1 and labels[:each] * len(cells) == labels
    periods = sum(map(names_period, labels)) > max(1, count / 2)
    centred = all(_is_centred(cell, columns[group.start : group.stop]) for cell, group in pairs)
    return groups if repeats or periods or centred else []


def _is_centred(cell: Run, group: Sequence[Rect]) -> bool:
    """Over the whole group, rather than the top line of its middle column's header."""
    is_stacked = any(c.left - 2 < cell.left and cell.right < c.right + 2 for c in group)
    offset = group[0].left + group[-1].right - cell.left - cell.right
    return abs(offset) < 4 * cell.size and (names_period(cell.text) or not is_stacked)


def _covered(cell: Run, columns: Sequence[Rect]) -> range:
    """The columns that a header overlaps; for one in a gutter, the two beside it."""
    hit = [n for n, column in enumerate(columns) if n and overlap_x(column, cell) > 0]
    if hit:
        return range(hit[0], hit[-1] + 1)
    after = sum(column.right <= cell.left for column in columns)
    return range(after - 1, after + 1) if 1 < after < len(columns) else range(0)
