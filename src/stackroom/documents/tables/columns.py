"""Finds a table's columns, and puts each piece of text in one."""

from collections.abc import Sequence
from itertools import pairwise

from stackroom.documents.layout.lines import Run, joined, run_of
from stackroom.documents.layout.ruling import Ruling
from stackroom.documents.layout.shapes import Placed, Rect, bounds, overlap_x

Line = Sequence[Run]  # A printed line's cells.


def ruled_columns(lines: Sequence[Line], ruling: Ruling, region: Rect) -> list[Rect]:
    """The columns between vertical lines, or none if those only part groups of columns."""
    cells = [cell for line in lines for cell in line]
    edges = sorted({region.left, region.right, *(rule.left for rule in ruling.down)})
    slots = [Rect(left, region.top, right, region.bottom) for left, right in pairwise(edges)]
    slots = [slot for slot in slots if slot.width > 5 and any(map(slot.holds, cells))]
    if len(slots) < 2:
        return []
    filled = sum(len({column_of(cell, slots) for cell in line}) for line in lines)
    return slots if filled > 0.85 * len(cells) else []


def aligned_columns(header: Sequence[Line], body: Sequence[Line]) -> list[Rect]:
    """The columns that the text itself lines up in."""
    columns: list[Rect] = []
    # Narrow cells go first, so that one which spans columns cannot weld them together.
    for cell in sorted((c for line in body if len(line) > 1 for c in line), key=lambda c: c.width):
        hit = [n for n, c in enumerate(columns) if c.left < cell.right and cell.left < c.right]
        if not hit:
            columns.append(bounds([cell]))
        elif len(hit) == 1:
            columns[hit[0]] = bounds([columns[hit[0]], cell])
    for cell in (cell for line in reversed(header) for cell in line):
        if all(overlap_x(column, cell) <= 0 for column in columns):
            columns.append(bounds([cell]))
    return _merge_strays(sorted(columns), [*header, *body])


def column_of(cell: Placed, columns: Sequence[Rect]) -> int:
    shared = [min(c.right, cell.right) - max(c.left, cell.left) for c in columns]
    return shared.index(max(shared))


def place(line: Line, columns: Sequence[Rect]) -> dict[int, Run]:
    """A body line's text by column. Text that runs on over empty columns stays in its first."""
    placed: dict[int, list[Run]] = {}
    for cell in line:
        hit = [n for n, c in enumerate(columns) if c.left < cell.right and cell.left < c.right]
        if len(hit) < 2:
            placed.setdefault(hit[0] if hit else column_of(cell, columns), []).append(cell)
            continue
        for part in split_at_gutters(cell, columns):
            start = part._replace(right=min(part.right, part.left + 3 * part.size))
            at = column_of(start if len(part.tokens) > 2 else part, columns)
            placed.setdefault(at, []).append(part)
    return {column: joined(parts) for column, parts in placed.items()}


def split_at_gutters(cell: Run, columns: Sequence[Rect]) -> list[Run]:
    """Parts cells that were set so close together that they looked like one."""
    cuts = [
        n
        for n, (one, other) in enumerate(pairwise(cell.tokens), 1)
        if other.left - one.right > 0.38 * cell.size
        and column_of(one, columns) != column_of(other, columns)
    ]
    return [run_of(cell.tokens[a:b]) for a, b in pairwise([0, *cuts, len(cell.tokens)])]


def _merge_strays(columns: list[Rect], lines: Sequence[Line]) -> list[Rect]:
    """Neighbours that no line uses both of are one column, differently indented or aligned."""
    users: list[set[int]] = [set() for _ in columns]
    for number, line in enumerate(lines):
        for cell in line:
            users[column_of(cell, columns)].add(number)
    while strays := [n for n in range(len(columns) - 1) if not users[n] & users[n + 1]]:
        n = max(strays, key=lambda n: overlap_x(columns[n], columns[n + 1]))
        columns[n : n + 2] = [bounds(columns[n : n + 2])]
        users[n : n + 2] = [users[n] | users[n + 1]]
    return columns
