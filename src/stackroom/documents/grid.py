"""A table's cells, and which of its first rows are title and header."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median_high

from stackroom.core.geometry import WordBoxes

_MAX_TITLE_ROWS = 10
_MAX_HEADER_ROWS = 4
_NUMBER = re.compile(r"(?:[A-Z]{3} )?[-−–+(\s$€£¥]*\.?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?[%)\s$€£¥]*")
_PERIOD = re.compile(r"(?:19|20)\d\d(?: ?\(\d\))?|\d{1,4}([-/.])\d\d?\1\d{2,4}(?:[ T][\d:]+)?")
SCALE_NOTE = re.compile(
    r"\b(?:in|of) (?:\S+ )?(?:thousands?|millions?|billions?)\b"
    r"|[$€£¥] ?(?:thousands?|millions?|billions?|k|mm?|bn|['’]?000s?)\b|\(['’]?000s?\)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Cell:
    """One place in a grid. A merged cell is at its top left; the places it covers are empty."""

    text: str = ""
    across: int = 1
    down: int = 1
    header: bool = False  # The file itself marks it as a header.
    anchor: str = ""
    words: WordBoxes = field(default_factory=WordBoxes)  # Offsets count within `text`.


Row = dict[int, Cell]  # The cells that hold something, by column, from left to right.


def is_amount(cell: Cell) -> bool:
    """A number that could not head a column, as a year or a date could."""
    text = cell.text.strip()
    return bool(_NUMBER.fullmatch(text)) and not _PERIOD.fullmatch(text)


def count_title_rows(rows: Sequence[Row]) -> int:
    """Rows above the header: titles, notes, and short lines such as "Exported | 3 May"."""
    widths = [len(row) for row in rows if len(row) > 1]
    if not widths:
        return 0
    usual = median_high(widths)
    left = min(min(row) for row in rows if len(row) > 1)
    for index, row in enumerate(rows[: _MAX_TITLE_ROWS + 1]):
        first = next(iter(row.values()))
        if len(row) == 1:
            is_title = min(row) <= left or first.across == 1 or bool(SCALE_NOTE.search(first.text))
        else:
            is_short = sum(cell.across for cell in row.values()) == 2 < usual
            is_title = is_short and list(row) == [left, left + 1] and not first.header
        if not is_title:
            return index if len(row) == 1 or _heads(row, rows[index + 1 :]) else _lone(rows)
    return _lone(rows[:_MAX_TITLE_ROWS])


def _lone(rows: Sequence[Row]) -> int:
    return next((index for index, row in enumerate(rows) if len(row) > 1), len(rows))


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
    if len(row) == 2 and row[min(row)].text.rstrip().endswith(":"):  # A form's label and value.
        return False
    for column, cell in row.items():
        under = [other[column] for other in below if column in other]
        if is_amount(cell) or (under and all(map(_is_period, [cell, *under]))):
            return False
    return True


def _is_period(cell: Cell) -> bool:
    return bool(_PERIOD.fullmatch(cell.text.strip()))


def _is_lower_tier(rows: Sequence[Row], index: int) -> bool:
    upper, row, below = rows[index - 1], rows[index], rows[index + 1 :]
    if len(row) < 2 or not _heads(row, below):
        return False
    if _is_marked(row):
        return not all(map(_is_marked, below))
    # Merged in the file: a cell above is divided by this row.
    if any(cell.across > 1 and {column, column + 1} <= set(row) for column, cell in upper.items()):
        return True
    # Merged only to the eye: labels stand over figures, and one of the two rows has holes.
    over_amounts = [
        column for column in row if any(is_amount(r[column]) for r in below[:5] if column in r)
    ]
    return len(over_amounts) > 1 and (
        bool(set(row) - set(upper) - {min(row)}) or (min(row) > min(min(other) for other in below))
    )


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
