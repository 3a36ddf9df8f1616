"""Each mark's value: the printed number that its size bears out, or else a measurement.

A label near a mark may be a neighbour's, and OCR may have misread it. So a number counts only if
it is in proportion to its mark, on the scale that the axis or most of the other labels agree on.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from stackroom.documents.charts.drawing import Label
from stackroom.documents.charts.labels import Printed
from stackroom.documents.layout.shapes import Array, Rect

_OFF_AN_AXIS = 0.012  # Of its span. The middle of a tick's label is not quite at the tick.
_OFF_A_FIT = 0.004  # Of the greatest value.
_LEAST_FOR_AN_OFFSET = 4  # Any two labels fit some scale that does not start at zero.
_MOST_PROPOSALS = 24


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Mark:
    """A bar, a part of one, a point of a line or a slice."""

    rect: Rect
    height: float  # Above the chart's base, or for a stacked part its own length.
    is_stacked: bool = False
    near: Sequence[Printed] = ()  # Numbers that may be its label, the likeliest first.
    drops_sign: bool = False  # It points away from the others, and need not be negative for that.
    is_crowded: bool = False  # It was traced, and others may lie on top of it.
    is_sum: bool = False  # Of a stack. It has a value only where one is printed.


@dataclass(frozen=True, slots=True)
class Scale:
    slope: float
    offset: float = 0.0  # The value at the base.

    def value(self, mark: Mark) -> float:
        return self.slope * mark.height + self.offset * (not mark.is_stacked)


def match_labels(
    marks: Sequence[Mark], slack: float, axis: Scale | None, span: float, *, has_base: bool = True
) -> dict[Mark, Printed]:
    """`span` is the axis's, and `slack` the error of a height. Lines have no base at zero."""
    pairs = _Pairs(marks, slack)
    if not pairs.all:
        return {}
    if axis:
        rough = pairs.matched(axis, _OFF_AN_AXIS * span)
        return pairs.labels(pairs.refined(axis, rough, _OFF_A_FIT * span))
    margin = _OFF_A_FIT * np.median(abs(pairs.values)) * 2
    best: list[int] = []
    for scale in pairs.proposals(has_base=has_base):
        found = pairs.matched(scale, margin)
        is_enough = len({pairs.values[n] for n in found}) >= (
            _LEAST_FOR_AN_OFFSET if scale.offset else 2
        )
        if is_enough and len(found) > len(best):
            best = max(found, pairs.refined(scale, found, margin), key=len)
    labelled = {printed.label for mark in marks for printed in mark.near if not printed.words}
    is_most = len(best) >= 0.6 * min(len(labelled), len(marks))
    return pairs.labels(best) if is_most else {}


def unexplained(marks: Sequence[Mark], matched: dict[Mark, Printed]) -> dict[Mark, Label]:
    """The marks with no value that have a number beside them which fits no mark."""
    used = {printed.label for printed in matched.values()}
    return {
        mark: printed.label
        for mark in marks
        if mark not in matched and not mark.is_sum
        for printed in mark.near
        if printed.label not in used and not printed.words
    }


class _Pairs:
    """Every reading of every number near every mark."""

    def __init__(self, marks: Sequence[Mark], slack: float) -> None:
        rows = [
            (mark, printed, rank, value, step)
            for mark in marks
            for rank, printed in enumerate(mark.near)
            for value, step in printed.readings
        ]
        self.all = [(mark, printed) for mark, printed, *_ in rows]
        self._ranks, values, self._steps = np.array([r[2:] for r in rows]).reshape(-1, 3).T
        self._heights = np.array([mark.height for mark, _ in self.all])
        self._on_base = np.array([not mark.is_stacked for mark, _ in self.all])
        drops_sign = np.array([mark.drops_sign for mark, _ in self.all], bool)
        self.values: Array = np.where(drops_sign, -abs(values), values)
        self._slack = slack

    def proposals(self, *, has_base: bool) -> Iterator[Scale]:
        first = np.flatnonzero(self._ranks == 0)
        chosen = first[np.argsort(-abs(self._heights[first]))]
        chosen = chosen[:: len(chosen) // _MOST_PROPOSALS + 1]
        heights, values = self._heights, self.values
        for n in chosen if has_base else ():
            if heights[n] * values[n] > 0:
                yield Scale(values[n] / heights[n])
        for one, other in combinations(chosen[self._on_base[chosen]], 2):
            rise = heights[one] - heights[other]
            if abs(rise) > 8 * self._slack and (slope := (values[one] - values[other]) / rise) > 0:
                yield Scale(slope, values[one] - slope * heights[one] or 1e-9)

    def matched(self, scale: Scale, margin: float) -> list[int]:
        """One label a mark and one mark a label, the best fits first."""
        allowed = self._steps / 2 + scale.slope * self._slack + margin
        errors = abs(self._errors(scale)) / allowed
        # Where traced lines meet, nothing tells whose label is whose.
        fitting = {(self.all[n][0], self.all[n][1].label) for n in np.flatnonzero(errors <= 1)}
        shared = Counter(label for mark, label in fitting if mark.is_crowded)
        found: list[int] = []
        taken: set[Mark | Label] = {label for label, marks in shared.items() if marks > 1}
        for n in sorted(np.flatnonzero(errors <= 1), key=lambda n: errors[n] + self._ranks[n] / 2):
            mark, printed = self.all[n]
            if mark not in taken and printed.label not in taken:
                taken |= {mark, printed.label}
                found.append(int(n))
        return found

    def refined(self, scale: Scale, found: list[int], margin: float) -> list[int]:
        """Matched again on the scale that fits those labels best, which parts close neighbours."""
        if len({self.values[n] for n in found}) < 3:
            return found
        terms = np.column_stack((self._heights, self._on_base))[found]
        slope, offset = np.linalg.lstsq(terms, self.values[found])[0]
        return self.matched(Scale(slope, offset) if slope > 0 else scale, margin)

    def labels(self, found: list[int]) -> dict[Mark, Printed]:
        return dict(self.all[n] for n in found)

    def _errors(self, scale: Scale) -> Array:
        return np.asarray(scale.slope * self._heights + scale.offset * self._on_base - self.values)
