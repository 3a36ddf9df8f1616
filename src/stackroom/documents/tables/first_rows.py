"""Which of a table's first rows are title and header."""

import re
from collections.abc import Sequence
from itertools import takewhile
from statistics import median_high

from stackroom.documents.tables.cells import Row, is_amount, is_period
from stackroom.documents.tables.forms import is_form

_MAX_TITLE_ROWS = 10
_MAX_HEADER_ROWS = 6
_UNITS = re.compile(r"units?(?: of \w+)?:?", re.IGNORECASE)
SCALE_NOTE = re.compile(
    r"\b(?:in|of) (?:\S+ )?(?:thousands?|millions?|billions?)\b"
    r"|[$€£¥] ?(?:thousands?|millions?|billions?|k|mm?|bn|['’]?000s?)\b|\(['’]?000s?\)",
    re.IGNORECASE,
)


def count_title_rows(rows: Sequence[Row]) -> int:
    """Rows above the header: titles, notes, and short lines such as "Exported | 3 May"."""
    wide = [row for row in rows if len(row) > 1]
    if not wide:
        return 0
    usual = median_high(map(len, wide))
    edges = min(map(min, wide)), max(map(max, wide))
    count = len(list(takewhile(lambda row: _is_title(row, usual, *edges), rows[:_MAX_TITLE_ROWS])))
    if count < len(rows) and _heads(rows[count], rows[count + 1 :]):
        return count
    # With no header under them, short lines are the table's own first rows.
    return min(count, rows.index(wide[0]))


def _is_title(row: Row, usual_width: int, left: int, right: int) -> bool:
    first = row[min(row)]
    if len(row) == 1:  # Unless it stands over some of the columns, as "Years ended" is.
        heads_columns = min(row) > left and (first.across > 1 or first.header)
        return not heads_columns or bool(SCALE_NOTE.search(first.text))
    if first.header or sum(cell.across for cell in row.values()) > 2:
        return False
    is_label_and_value = list(row) == [left, left + 1] and usual_width > 2
    return is_label_and_value or (list(row) == [left, right] and usual_width > 3)


def count_header_rows(rows: Sequence[Row]) -> int:
    if len(rows) < 2 or not _heads(rows[0], rows[1:]):
        return 0
    count = 1
    while count < min(_MAX_HEADER_ROWS, len(rows) - 1) and _is_lower_tier(rows, count):
        count += 1
    return count


def _is_marked(row: Row) -> bool:
    return all(cell.header for cell in row.values())


def _heads(row: Row, below: Sequence[Row]) -> bool:
    if _is_marked(row):
        return True
    if is_form(row, below):
        return False
    for column, cell in row.items():
        under = [other[column] for other in below if column in other]
        if is_amount(cell) or (under and all(map(is_period, [cell, *under]))):
            return False
    return True


def _is_lower_tier(rows: Sequence[Row], index: int) -> bool:
    upper, row, below = rows[index - 1], rows[index], rows[index + 1 :]
    has_no_label = min(row) > min(map(min, below))
    if len(row) < 2 and (not has_no_label or SCALE_NOTE.search(row[min(row)].text)):
        return False
    if not _heads(row, below):
        return False
    if _is_marked(row):
        return not all(map(_is_marked, below))
    # Merged in the file: a cell above is divided by this row.
    spans = (range(column, column + cell.across) for column, cell in upper.items())
    if any(len(row.keys() & span) > 1 for span in spans):
        return True
    # Merged only to the eye: labels stand over figures, and something shows that they belong.
    over_amounts = [
        column
        for column, cell in row.items()
        if any(map(str.isalnum, cell.text)) or cell.text in "%$€£¥"
        if any(is_amount(other[column]) for other in below[:5] if column in other)
    ]
    corner = row[min(row)].text
    repeats_corner = min(row) in upper and corner == upper[min(row)].text
    if over_amounts and (repeats_corner or _UNITS.fullmatch(corner)):
        return True
    headers = column_headers(rows[:index])
    told_apart = {(headers.get(column), row[column].text) for column in over_amounts}
    parts_twins = len(told_apart) > len({headers.get(column) for column in over_amounts})
    fills_holes = bool(row.keys() - upper.keys() - {min(row)})
    if len(over_amounts) == 1:
        # A hole at the end may be only a column of remarks, beside a first row with no figure.
        fills_inner_hole = any(min(upper) < c < max(upper) for c in row.keys() - upper.keys())
        is_unit = has_no_label and len(row) == 1 and row[min(row)].across == 1
        return is_unit or (fills_inner_hole and index == 1 and upper.keys() < row.keys())
    return len(over_amounts) > 1 and (fills_holes or has_no_label or parts_twins)


def column_headers(tiers: Sequence[Row]) -> dict[int, str]:
    """Each column's labels, from the top tier down."""
    labels: dict[int, list[str]] = {}
    for depth, tier in enumerate(tiers, 1):
        merged = any(cell.across > 1 for cell in tier.values())
        lower = {column for row in tiers[depth:] for column in row}
        for column, cell in tier.items():
            end = column + cell.across
            # With no merges recorded, an upper label reaches to the next one.
            while not merged and column in lower and end in lower and end not in tier:
                end += 1
            label = " ".join(cell.text.split())
            for covered in range(column, end):
                if label not in labels.setdefault(covered, []):
                    labels[covered].append(label)
    return {column: " ".join(found) for column, found in labels.items()}
