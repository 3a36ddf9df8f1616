"""Grids that are forms. Their labels name one value each, not a column of them."""

import re
from collections.abc import Sequence
from itertools import pairwise

from stackroom.documents.symbols import has_tick_box
from stackroom.documents.tables.cells import Cell, Row, is_amount

LABEL_AND_VALUE = re.compile(r"[^:\d]{2,40}: \S")


def is_form(row: Row, below: Sequence[Row]) -> bool:
    """Whether a first row holds values, and so cannot be a header."""
    if any(has_tick_box(cell.text) for cell in row.values()):
        return True
    if _has_labels_beside_values(row) and all(map(_starts_with_label, below[:1])):
        return True
    cells = [cell for each in (row, *below) for cell in each.values()]
    if all(LABEL_AND_VALUE.match(cell.text) for cell in row.values()):
        return True
    if below and all(cell.lines > 1 and not cell.bold for cell in cells):
        return True  # Each cell has its label on one line and its value on the next.
    if len(row) != 2 or any(len(other) > 2 for other in below):
        return False
    # Unlike a column's values, a form's are of mixed kinds.
    values = [other[max(row)] for other in below if other.keys() == row.keys()]
    return 0 < sum(map(is_amount, values)) <= len(values) / 2 or _ends_in_colon(row[min(row)])


def stacked_fields(rows: Sequence[Row]) -> list[list[Cell]]:
    """Each label with the value under it, if rows of labels and rows of values take turns."""
    pairs = list(zip(rows[::2], rows[1::2], strict=False))
    is_stacked = len(rows) % 2 == 0 and all(
        all(_is_label(cell) and not is_amount(cell) for cell in labels.values())
        and not any(map(_is_label, values.values()))
        and values.keys() <= labels.keys()
        for labels, values in pairs
    )
    if len(pairs) < 2 or not is_stacked:
        return []
    return [
        [label, values.get(column, Cell())]
        for labels, values in pairs
        for column, label in labels.items()
    ]


def _has_labels_beside_values(row: Row) -> bool:
    """A label starts it, every value follows a label, and no label stands against another."""
    return (
        _starts_with_label(row)
        and not all(map(_is_label, row.values()))
        and all(
            _is_label(one) != _is_label(other) or (_is_label(one) and right > left + one.across)
            for (left, one), (right, other) in pairwise(row.items())
        )
    )


def _starts_with_label(row: Row) -> bool:
    return _is_label(row[min(row)])


def _is_label(cell: Cell) -> bool:
    return cell.header or cell.bold or _ends_in_colon(cell)


def _ends_in_colon(cell: Cell) -> bool:
    return cell.text.rstrip().endswith(":")
