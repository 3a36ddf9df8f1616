"""Value axes: numbers in even steps, each at a place in proportion to it."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from stackroom.documents.charts.drawing import Label, distance, middle_x, middle_y
from stackroom.documents.charts.labels import Printed, affixes, number_of
from stackroom.documents.layout.shapes import Rect, bounds, overlap_x, overlap_y

Turn = Callable[[Rect], Rect]  # To the view in which values grow upwards.

_LEAST_TICKS = 3
_OFF_ITS_PLACE = 0.3  # Ems.
_POWER = re.compile(r"(?:1[eE]|[×x] ?10\^?)([-−+]?\d{1,2})")
_TICK_OF_A_LOG = re.compile(r"1[0,]*|0\.0*1|10\^?[-−]?\d")
_POWER_OF_TEN = re.compile(r"10\d")


def as_it_is(rect: Rect) -> Rect:
    return rect


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Axis:
    ticks: Sequence[Printed]  # From the top.
    rect: Rect  # Of their labels, as turned.
    slope: float  # Value a point, upwards.
    offset: float
    step: float
    power: Label | None = None  # As "1e6", by which all of them are multiplied.

    @property
    def labels(self) -> list[Label]:
        return [tick.label for tick in self.ticks] + ([self.power] if self.power else [])

    @property
    def size(self) -> float:
        return self.ticks[0].label.size

    @property
    def span(self) -> float:
        return self.slope * (self.rect.height - self.size)

    def value_at(self, y: float) -> float:
        return self.offset - self.slope * y

    def reaches(self, rect: Rect) -> bool:
        """A mark may pass the last tick, but not by a whole step more."""
        margin = 1.3 * self.step / self.slope
        return self.rect.top - margin <= rect.top and rect.bottom <= self.rect.bottom + margin

    def spelt(self, value: float) -> str:
        """In the ticks' own unit, and no finer than the eye could read it."""
        model = max(self.ticks, key=lambda tick: abs(tick.readings[0][0]))
        factor = model.readings[0][0] / float(model.number.figure)
        factor = factor if model.number.scale or model.number.measure else 1
        places = -math.floor(math.log10(self.span / factor / 50))
        figure = round(value / factor, places)
        before, after = affixes(model.text)
        return f"{'-' * (figure < 0)}{before}{abs(figure):.{max(0, places)}f}{after}"


def find_axes(labels: Sequence[Label], turn: Turn = as_it_is) -> list[Axis]:
    numbers = [(each, turn(each.label.rect)) for each in map(number_of, labels) if each]
    numbers.sort(key=lambda each: middle_y(each[1]))
    found = [axis for column in _columns(numbers) for axis in _scales_in(column)]
    axes: list[Axis] = []
    for axis in sorted(found, key=lambda axis: -len(axis.ticks)):
        if not any(tick in other.ticks for other in axes for tick in axis.ticks):
            axes.append(axis)
    return [_with_power(axis, labels, turn) for axis in axes if not _is_logarithmic(axis)]


def axes_of(plot: Rect, axes: Sequence[Axis], others: Sequence[Rect]) -> list[Axis]:
    """Those beside a plot that no other plot is nearer to. With two, either may be its own."""
    apart = [other for other in others if overlap_x(other, plot) < 0 < overlap_y(other, plot)]
    return [
        axis
        for axis in axes
        if not plot.left - 0.4 * axis.size < middle_x(axis.rect) < plot.right + 0.4 * axis.size
        and distance(axis.rect, plot) < 0.6 * plot.width + 4 * axis.size
        and overlap_y(axis.rect, plot) > 0
        and axis.reaches(plot)
        and not any(_gap(axis, other, axes) < _gap(axis, plot, axes) for other in apart)
    ]


def _gap(axis: Axis, plot: Rect, axes: Sequence[Axis]) -> float:
    """One that stands midway between two panels is the second's, unless that has another."""
    is_before = axis.rect.right < plot.left and not any(
        axis.rect.right < other.rect.left < plot.left and overlap_y(other.rect, plot) > 0
        for other in axes
    )
    return distance(axis.rect, plot) - 2 * axis.size * is_before


def title_of(axis: Axis, plot: Rect, free: Sequence[Label], turn: Turn) -> Label | None:
    """The label that runs along its outer side."""
    outwards = math.copysign(1, middle_x(axis.rect) - middle_x(plot))
    beside = [
        (gap, label)
        for label in free
        if (rect := turn(label.rect)).height > 0.7 * rect.width
        and (middle_x(rect) - middle_x(axis.rect)) * outwards > 0
        and -0.5 * axis.size < (gap := -overlap_x(rect, axis.rect)) < 2.5 * axis.size
        and abs(middle_y(rect) - middle_y(axis.rect)) < 0.2 * axis.rect.height
    ]
    return min(beside, key=lambda each: each[0])[1] if beside else None


def has_powers_of_ten(labels: Sequence[Label]) -> bool:
    """In a column, as on a logarithmic axis. Nothing is measured against one."""
    powers = [label for label in labels if _TICK_OF_A_LOG.fullmatch(label.text)]
    return any(
        len({each.text for each in powers if overlap_x(each.rect, first.rect) > 0}) >= _LEAST_TICKS
        for first in powers
    )


def _columns(numbers: Sequence[tuple[Printed, Rect]]) -> list[list[tuple[Printed, Rect]]]:
    """Labels that line up by their left edges, their middles or their right edges."""
    edges = np.array([(rect.left, middle_x(rect), rect.right) for _, rect in numbers])
    columns = {
        tuple(np.flatnonzero(abs(edges - own).min(1) < 0.4 * number.label.size).tolist()): None
        for (number, _), own in zip(numbers, edges, strict=True)
    }
    return [[numbers[n] for n in column] for column in columns if len(column) >= _LEAST_TICKS]


def _scales_in(column: Sequence[tuple[Printed, Rect]]) -> Iterator[Axis]:
    """Each pair of neighbours proposes a scale, so a tick that OCR misread spoils none."""
    values = np.array([number.readings[0][0] for number, _ in column])
    ys = np.array([middle_y(rect) for _, rect in column])
    size = column[0][0].label.size
    explained: set[int] = set()
    for upper, lower in pairwise(range(len(column))):
        step, pitch = values[upper] - values[lower], ys[lower] - ys[upper]
        if step <= 0 or pitch < 0.8 * size or {upper, lower} <= explained:
            continue
        steps = (values[upper] - values) / step
        allowed = _OFF_ITS_PLACE * size * (0.7 + 0.3 * abs(steps))
        fits = (abs(ys - ys[upper] - steps * pitch) < allowed) & (abs(steps - steps.round()) < 0.02)
        own = np.flatnonzero(fits)
        own = own[np.unique(steps[own].round(), return_index=True)[1]]
        if len(own) < _LEAST_TICKS or 0.6 * (np.ptp(steps[own]) + 1) > len(own):
            continue
        if (
            column[upper][0].label.confidence < 100
            and abs(math.remainder(values[upper] / step, 0.5)) > 0.001
        ):
            continue  # OCR may add the same stray digit to each.
        slope, offset = np.polyfit(-ys[own], values[own], 1)
        if abs(offset - slope * ys[own] - values[own]).max() < _OFF_ITS_PLACE * size * slope:
            explained.update(own.tolist())
            yield Axis(
                ticks=[column[n][0] for n in own.tolist()],
                rect=bounds([column[n][1] for n in own.tolist()]),
                slope=float(slope),
                offset=float(offset),
                step=float(step),
            )


def _is_logarithmic(axis: Axis) -> bool:
    """OCR reads 10¹, 10² and 10³ as 101, 102 and 103."""
    return all(t.label.confidence < 100 and _POWER_OF_TEN.fullmatch(t.text) for t in axis.ticks)


def _with_power(axis: Axis, labels: Sequence[Label], turn: Turn) -> Axis:
    reach = axis.step / axis.slope + 3 * axis.size
    for label in labels:
        power = _POWER.fullmatch(label.text.replace("l", "1"))
        if power and label not in axis.labels and distance(turn(label.rect), axis.rect) < reach:
            times = 10.0 ** int(power[1].replace("−", "-"))
            slope, offset, step = (times * each for each in (axis.slope, axis.offset, axis.step))
            return replace(axis, slope=slope, offset=offset, step=step, power=label)
    return axis
