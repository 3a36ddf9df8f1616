"""Rows that sum up other rows, and so must not be counted with them."""

import math
import re
from collections.abc import Sequence

from stackroom.tables.columns import Column

_WORDS = (
    r"(?:grand |sub-? ?)?totals?|sum|overall|average|mean|(?:zwischen|gesamt)?summe|(?:ins)?gesamt"
    r"|sous-total|total général|totale|totaal|итого|всего|合计|总计|小计|المجموع|الإجمالي"
)
_ONLY = re.compile(rf"\W*(?:{_WORDS})\W*(?:\(.*\))?", re.IGNORECASE)
_AMONG = re.compile(rf"^\W*(?:{_WORDS})\b|\b(?:{_WORDS})\W*$", re.IGNORECASE)
_ALL = re.compile(r"(?:all|whole|net|year)\b", re.IGNORECASE)
_ROUNDING = 0.002


def total_rows(rows: Sequence[Sequence[str]], columns: Sequence[Column]) -> set[int]:
    """By their labels and their arithmetic together: a firm may be called Total."""
    numeric = [at for at, column in enumerate(columns) if column.type == "number"]
    worded = [at for at, column in enumerate(columns) if column.type != "number"]
    found: set[int] = set()
    since, in_all, count = dict.fromkeys(numeric, 0.0), dict.fromkeys(numeric, 0.0), 0
    for index, row in enumerate(rows):
        own = {at: v for at in numeric if not isinstance(v := columns[at].values.get(row[at]), str)}
        figures = {at: value for at, value in own.items() if value}
        sums = max(
            sum(math.isclose(value, before[at], rel_tol=_ROUNDING) for at, value in figures.items())
            for before in (since, in_all)
        )
        labels = [cell for at, cell in enumerate(row) if cell and own.get(at) is None]
        is_record = len(worded) > 1 and len({row[at] for at in worded} - {""}) == len(worded)
        is_edge = index in (0, len(rows) - 1)
        if _is_total(labels, sums, len(figures), count, is_record=is_record, is_edge=is_edge):
            found.add(index)
            since = dict.fromkeys(numeric, 0.0)
            continue
        count += 1
        for at, value in figures.items():
            since[at] += value
            in_all[at] += value
    return found


def _is_total(
    labels: Sequence[str], sums: int, figures: int, before: int, *, is_record: bool, is_edge: bool
) -> bool:
    """`sums` of the row's `figures` equal those above it. A record has all its other cells."""
    if any(map(_ONLY.fullmatch, labels)):
        return bool(sums) or not is_record or (is_edge and len(labels) == 1)
    if any(map(_AMONG.search, labels)):
        return bool(sums) or (is_edge and len(labels) == 1 and before > 1)
    if before < 2 or not sums or is_record:
        return False
    is_unnamed = not labels or bool(_ALL.match(labels[0]))
    return (is_unnamed and (is_edge or sums == figures)) or sums == figures > 2
