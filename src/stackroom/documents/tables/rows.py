"""Joins a table's printed lines into rows, where labels and cells wrap."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from stackroom.documents.layout.blocks import Row
from stackroom.documents.layout.lines import Run, would_fit
from stackroom.documents.layout.ruling import Ruling
from stackroom.documents.layout.shapes import Rect
from stackroom.documents.tables.cell_kinds import is_value

Filled = dict[int, Run]  # A printed line's text, by column.
_FINISHED = re.compile(r"(?::|\(\w\))$")  # By a colon or a note's mark.
_DANGLING = re.compile(r"(?:[,;&/(-]|\b(?:and|or|of|to|for|in|on|from|by|with|the|at|per))$")


def find_rows(
    lines: Sequence[Filled], columns: Sequence[Rect], ruling: Ruling, *, gridded: bool
) -> list[Row]:
    bands = _bands(lines, ruling)
    whole = [_is_one_row(band, trusted=gridded and len(bands) > 2) for band in bands]
    ruled_by_row = len(bands) > (0 if gridded else 2) and sum(whole) >= 0.8 * len(bands)
    groups: list[Sequence[Filled]] = []
    for band, is_row in zip(bands, whole, strict=True):
        groups += [band] if ruled_by_row and is_row else _wrapped(band, columns, ruling)
    return [
        [[line[column] for line in group if column in line] for column in range(len(columns))]
        for group in groups
    ]


def _bands(lines: Sequence[Filled], ruling: Ruling) -> list[Sequence[Filled]]:
    """The lines between one rule and the next."""
    cuts = [
        n
        for n, (above, below) in enumerate(pairwise(lines), 1)
        if _ruled_apart(above, below, ruling)
    ]
    return [lines[start:end] for start, end in pairwise([0, *cuts, len(lines)]) if end > start]


def _ruled_apart(above: Filled, below: Filled, ruling: Ruling) -> bool:
    # A label merged over several rows has no rule under it, but its neighbours have.
    cells = [above[min(above)], *(above[column] for column in above if column in below)]
    return any(ruling.between(cell, below[min(below)]) for cell in cells)


def _is_one_row(band: Sequence[Filled], *, trusted: bool) -> bool:
    if len(band) == 1:
        return True
    values = Counter(column for line in band for column in _values(line))
    if any(count > 1 for count in values.values()):
        return False
    if trusted:
        return True
    fresh = [line for line in band if 0 in line and not any(map(_carries_on, line.values()))]
    has_heading = any(len(line) == 1 and line[0].text.endswith(":") for line in fresh)
    return sum(len(line) > 1 for line in fresh) < 2 and not has_heading


def _wrapped(band: Sequence[Filled], columns: Sequence[Rect], ruling: Ruling) -> list[list[Filled]]:
    rows = [[band[0]]]
    for line, following in zip(band[1:], [*band[2:], None], strict=False):
        if _belongs(line, rows[-1], following, columns, ruling):
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def _belongs(
    line: Filled,
    row: list[Filled],
    following: Filled | None,
    columns: Sequence[Rect],
    ruling: Ruling,
) -> bool:
    taken = {column: cell for earlier in row for column, cell in earlier.items()}
    if any(column in _values(taken) for column in _values(line)):
        return False
    gap = _gap(row[-1], line)
    shared = [column for column in line if column in taken]
    if gap < -0.3:  # Cells of different heights, centred on one another.
        return True
    if gap > 0.7 or (following and _gap(line, following) < -0.3 and len(taken) > 1):
        return False
    if 0 not in line:
        return bool(shared) or len(taken) == 1
    if 0 not in taken:
        return not shared
    above, label = taken[0], line[0]
    if len(line) > 1 and len(taken) > 1 and shared != [0]:
        return all(_carries_on(line[column]) for column in shared) and len(line) < len(taken)
    if _FINISHED.search(above.text) and not (_carries_on(label) and above.text[-1] == ")"):
        return False
    if _DANGLING.search(above.text) or _unclosed(row):
        return True
    edge = columns[0].right
    is_full = above.is_long and above.bold == label.bold and not would_fit(label, above, edge)
    if len(taken) == 1:
        return _carries_on(label) or (is_full and not ruling.shaded_apart(above, label))
    # The values stand on the label's first line, so the next label must not be taken for its end.
    is_tucked = following is not None and len(line) == 1 and gap + 0.15 < _gap(line, following)
    return _carries_on(label) or (is_full and (label.text[0] == "(" or (is_tucked and gap < 0.1)))


def _values(line: Filled) -> list[int]:
    return [column for column, cell in line.items() if column and is_value(cell.text)]


def _carries_on(cell: Run) -> bool:
    return cell.text[0].islower()


def _unclosed(row: list[Filled]) -> bool:
    label = "".join(line[0].text for line in row if 0 in line)
    return label.count("(") > label.count(")")


def _gap(above: Filled, below: Filled) -> float:
    """In ems."""
    one, other = above[min(above)], below[min(below)]
    return (other.top - one.bottom) / other.size
