"""Forms that are laid out like tables, with each label over its value."""

from collections.abc import Sequence
from itertools import groupby

from stackroom.documents.layout.blocks import Row
from stackroom.documents.layout.lines import Run
from stackroom.documents.tables.cell_kinds import is_value
from stackroom.documents.tables.columns import Line

_MOST_VALUE_LINES = 4


def stacked_fields(lines: Sequence[Line]) -> list[Row]:
    """A row for each label and its value, if lines in the labels' type and others take turns."""
    first = _look(lines[0][0])
    is_label = [all(_look(c) == first and not is_value(c.text) for c in line) for line in lines]
    bands = [
        [line for line, _ in band]
        for _, band in groupby(zip(lines, is_label, strict=True), lambda each: each[1])
    ]
    if len(bands) < 4 or len(bands) % 2 or not is_label[0]:
        return []
    rows: list[Row] = []
    for (labels, *more), values in zip(bands[::2], bands[1::2], strict=True):
        cells = [cell for line in values for cell in line]
        under = [[cell for cell in cells if _stands_under(cell, label)] for label in labels]
        is_plain = not any(_look(cell) == first for cell in cells)
        if (
            more
            or len(values) > _MOST_VALUE_LINES
            or not is_plain
            or sum(map(len, under)) != len(cells)
        ):
            return []
        if any(sum(is_value(cell.text) for cell in own) > 1 for own in under):
            return []  # A table whose header is repeated.
        rows += [[[label], own] for label, own in zip(labels, under, strict=True)]
    return rows


def _look(cell: Run) -> tuple[int, bool, bool]:
    return round(cell.size), cell.bold, cell.text.endswith(":")


def _stands_under(cell: Run, label: Run) -> bool:
    left, right = cell.left - label.left, cell.right - label.right
    return min(abs(left), abs(right), abs(left + right) / 2) < 1.5 * cell.size
