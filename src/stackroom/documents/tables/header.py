"""Finds where a table's header ends and its body begins."""

from collections.abc import Sequence
from itertools import pairwise

from stackroom.documents.layout.ruling import Ruling
from stackroom.documents.layout.shapes import Rect
from stackroom.documents.symbols import has_tick_box
from stackroom.documents.tables.cell_kinds import has_values, names_period
from stackroom.documents.tables.columns import Line
from stackroom.documents.tables.forms import LABEL_AND_VALUE

_MOST_HEADER_LINES = 10


def count_header_lines(lines: Sequence[Line], ruling: Ruling) -> tuple[int, bool]:
    """How many lines the header takes, and whether anything but their place marks them out."""
    first = next(n for n, line in enumerate(lines) if len(line) > 1)
    valued = next((n for n, line in enumerate(lines) if has_values(line)), None)
    margin = min(line[0].left + 4 * line[0].size for line in lines)
    if valued == first and first + 1 < len(lines) and lines[first][0].left > margin:
        # Numbers with no label beside them are headers, if they are set off from what follows.
        return (first + 1, False) if _breaks(lines, first + 1, ruling) else (0, True)
    if (
        valued == first
        or _holds_fields(lines[first], lines[first + 1 :])
        or all(line[0].text[-1] in ":?" for line in lines[first : first + 2])
    ):
        return 0, True
    if valued is None or valued > 2 * _MOST_HEADER_LINES:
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


def _holds_fields(line: Line, below: Sequence[Line]) -> bool:
    """Whether it has a form's values in it, so that it cannot head columns."""
    labels = [cell.bold or cell.text.endswith(":") for cell in line]
    alternates = labels == [n % 2 == 0 for n in range(len(line))] and len(line) % 2 == 0
    goes_on = all(other[0].bold or other[0].text.endswith(":") for other in below[:1])
    is_labelled = all(LABEL_AND_VALUE.match(cell.text) for cell in line)
    return (alternates and goes_on) or is_labelled or any(has_tick_box(c.text) for c in line)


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
