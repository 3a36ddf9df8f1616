"""Rows that sum up other rows, and so must not be counted with them."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from stackroom.tables.columns import Column

_SUMS = (
    r"(?:grand |sub-? ?)?totals?|sum|(?:zwischen|gesamt)?summe|(?:ins)?gesamt"
    r"|sous-total|total général|totale|totaal|итого|всего|合计|总计|小计|المجموع|الإجمالي"
)
_MEANS = r"overall|average|mean"
_SUM, _MEAN = (re.compile(rf"\W*(?:{w})\W*(?:\(.*\))?", re.IGNORECASE) for w in (_SUMS, _MEANS))
_AMONG = re.compile(
    rf"^\W*(?:{_SUMS}|{_MEANS})\b|\b(?:{_SUMS}|{_MEANS})\W*(?:\(.*\))?$", re.IGNORECASE
)
_ALL = re.compile(r"(?:all|whole|net)\b|year$", re.IGNORECASE)
_ROUNDING = 0.002
_MOST_GROUPS = 50  # Under one subtotal.


@dataclass(frozen=True, slots=True, kw_only=True)
class _Line:
    index: int
    first: str  # Its first cell.
    figures: Mapping[int, float]  # By column.
    labels: Sequence[str]
    has_word: bool  # A label starts or ends with a word for a total or an average.
    is_whole: bool  # It has every cell that most rows have.
    is_record: bool  # It is whole, and says more than a total's one label would.


class _Running:
    """The rows so far, and where each group of them ended."""

    def __init__(self) -> None:
        self.lines: list[_Line] = []
        self._sums: dict[int, float] = {}
        self._marks: list[tuple[int, dict[int, float]]] = [(0, {})]

    def add(self, line: _Line) -> None:
        self.lines.append(line)
        for at, value in line.figures.items():
            self._sums[at] = self._sums.get(at, 0) + value

    def end_group(self) -> None:
        self._marks.append((len(self.lines), dict(self._sums)))

    def agreeing(self, line: _Line) -> int:
        """How many of its figures sum up the rows since the start, or since some total."""
        most, groups = 0, _MOST_GROUPS if line.has_word else 1
        for start, before in self._marks[:1] + self._marks[1:][-groups:]:
            span = len(self.lines) - start
            sums = {at: self._sums.get(at, 0) - before.get(at, 0) for at in line.figures}
            for divisor in {1, span or 1} if _may_be_a_mean(line) else {1}:
                same = sum(
                    math.isclose(value, sums[at] / divisor, rel_tol=_ROUNDING)
                    for at, value in line.figures.items()
                )
                # A record may well repeat the figures of the one before.
                is_own = span == 1 and (not line.is_record or line.first == self.lines[-1].first)
                if span > 1 or (is_own and (same == len(line.figures) or not line.is_whole)):
                    most = max(most, same)
        return most


def total_rows(rows: Sequence[Sequence[str]], columns: Sequence[Column]) -> set[int]:
    """By their labels and their arithmetic together: a firm may be called Total."""
    found: set[int] = set()
    above, below = _Running(), _Running()
    for line in _lines(rows, columns):
        is_last = line.index == len(rows) - 1
        if _is_total(line, above, is_last=is_last, follows_one=line.index - 1 in found):
            found.add(line.index)
            above.end_group()
        else:
            above.add(line)
    # A total may also head its rows.
    for line in reversed(above.lines) if any(each.has_word for each in above.lines) else ():
        if line.has_word and not line.is_record and 0 < len(line.figures) == below.agreeing(line):
            found.add(line.index)
            below.end_group()
        else:
            below.add(line)
    return found


def _lines(rows: Sequence[Sequence[str]], columns: Sequence[Column]) -> Iterator[_Line]:
    filled = Counter(at for row in rows for at, cell in enumerate(row) if cell)
    usual = [at for at, count in filled.items() if 2 * count > len(rows)]
    worded = [at for at in usual if columns[at].type != "number"]
    has_word = cache(_AMONG.search)
    for index, row in enumerate(rows):
        values = [column.values.get(cell) for column, cell in zip(columns, row, strict=True)]
        numbers = {at: value for at, value in enumerate(values) if isinstance(value, int | float)}
        labels = [cell for at, cell in enumerate(row) if cell and at not in numbers]
        yield _Line(
            index=index,
            first=row[0],
            figures={at: value for at, value in numbers.items() if value},
            labels=labels,
            has_word=any(map(has_word, labels)),
            is_whole=all(row[at] for at in usual),
            is_record=all(row[at] for at in worded) and len({row[at] for at in worded}) > 1,
        )


def _may_be_a_mean(line: _Line) -> bool:
    is_named = line.has_word and re.search(_MEANS, " ".join(line.labels), re.IGNORECASE)
    return bool(is_named) and not line.is_record


def _is_total(line: _Line, above: _Running, *, is_last: bool, follows_one: bool) -> bool:
    figures = len(line.figures)
    if line.is_record:
        return line.has_word and 0 < figures <= 2 * above.agreeing(line)
    if line.has_word:
        if any(map(_SUM.fullmatch, line.labels)) or above.agreeing(line):
            return True
        if any(map(_MEAN.fullmatch, line.labels)):  # Or a grade, between Good and Poor.
            return is_last or follows_one
        is_foot = is_last and len(line.labels) == 1 and len(above.lines) > 1
        return is_foot and (follows_one or not line.is_whole or _is_greatest(line, above.lines))
    if len(above.lines) < 2 or not figures:
        return False
    if _ALL.match(line.labels[0]) if line.labels else not line.is_whole:
        return above.agreeing(line) >= (1 if is_last else figures)
    # Small or equal figures add up by chance.
    telling = {value for value in line.figures.values() if abs(value) >= 10}
    return len(telling) > 2 and above.agreeing(line) == figures


def _is_greatest(line: _Line, others: Sequence[_Line]) -> bool:
    """As a total is, though it be out of date."""
    return not line.figures or any(
        all(value > other.figures.get(at, 0) for other in others)
        for at, value in line.figures.items()
    )
