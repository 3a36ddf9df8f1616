"""Reads bar and column charts: plain, grouped, stacked or diverging."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from stackroom.documents.charts.axes import Axis, as_it_is, axes_of, find_axes, title_of
from stackroom.documents.charts.categories import categories_of
from stackroom.documents.charts.chart import UNNAMED, Cell, Chart, Point, tabulated, value_cells
from stackroom.documents.charts.drawing import Colour, Drawing, Label, middle_x, middle_y, unified
from stackroom.documents.charts.labels import Printed, is_amount, printed_in, text_of
from stackroom.documents.charts.legends import find_names, lacks_a_series, names_beside, shades_of
from stackroom.documents.charts.stacks import Bars, Stack, extent
from stackroom.documents.charts.values import Mark, Scale, match_labels, unexplained
from stackroom.documents.layout.shapes import Rect, bounds, overlap_y

_LABEL_REACH = 2.0  # Ems past a bar's end.
_SUM = "Total"

_Series = Colour | None  # None for the sums of stacks.
_Marks = dict[Mark, tuple[int, _Series]]  # With the number of its stack.


def read_bars(
    bars: Bars, drawing: Drawing, others: Sequence[Rect], *, is_alone: bool
) -> Chart | None:
    """None if they are no chart. Where other marks share the plot, a series must have a name."""
    if not drawing.is_traced and bars.are_shading(drawing.slack):
        return None
    plot, turn = bars.plot, bars.turn
    axes = axes_of(plot, find_axes(drawing.labels, turn), list(map(turn, others)))
    ticks = {label for axis in axes for label in axis.labels}
    axis = axes[0] if len(axes) == 1 and _starts_on(bars, axes[0]) else None
    free = [label for label in drawing.labels if label not in ticks]

    marks = dict(_marks(bars, free, drawing.slack, has_axis=bool(axis)))
    scale = Scale(axis.slope, _value_at_base(bars, axis)) if axis else None
    matched = match_labels(list(marks), drawing.slack, scale, axis.span if axis else 0)
    cells = value_cells(list(marks), matched, axis, scale)
    if not cells:
        is_chart = bars.are_several and (axes or len(unexplained(list(marks), {})) > 2)
        return Chart(rect=bars.rect) if is_chart else None

    used = ticks | {printed.label for printed in matched.values()}
    free = [label for label in free if label not in used]
    slots, labels = _slots(bars, free)
    used.update(label for own in labels for label in own)
    title = axis and title_of(axis, plot, [each for each in free if each not in used], turn)
    used.update([title] if title else [])
    colours = {series for _, series in marks.values() if series}
    free = [label for label in free if label not in used]
    outside = [
        (series, printed.label)
        for mark, printed in matched.items()
        if (series := marks[mark][1]) and not any(m.rect.holds(printed.label.rect) for m in marks)
    ]
    legend = find_names(
        shades_of(colours, outside), bars.rect, drawing, free, {p.shape.rect for p in bars.parts}
    )
    legend = legend or names_beside(bars, free)
    is_single = len(bars.parts) == len(slots)
    if is_single and not any(labels) and len(legend) == len(slots):  # A colour a category.
        labels, legend = [legend[marks[m][1] or ()] for m in marks], {}
    elif is_single and len(legend) < len(colours):
        legend = {}
    used.update(label for own in (*labels, *legend.values()) for label in own)

    names = _names(marks, matched, legend)
    category = {
        n: Cell.of(own) for slot, own in zip(slots, labels, strict=True) if own for n in slot
    }
    points: list[Point] = [
        (category.get(n), names.get(series, UNNAMED if is_single and is_alone else None), cells[m])
        for m, (n, series) in marks.items()
        if m in cells
    ]
    # A stack's printed sum says what its one unlabelled part comes to.
    summed = {marks[mark][0] for mark in cells if mark.is_sum}
    lost = [m for m, (n, _) in marks.items() if not (m in cells or m.is_sum or n in summed)]
    # A part that tracing did not find looks the same as one that is not there.
    is_full = not drawing.is_traced or is_single or len(bars.parts) == len(slots) * len(colours)
    is_full &= not lacks_a_series(legend.values(), drawing, free)
    is_whole = is_full and not (lost or _skips_a_category(bars, labels, free))
    chart = tabulated(bars.rect, points, used, title.text if title else "", is_whole=is_whole)
    return chart if chart.rows or bars.are_several else None


def _starts_on(bars: Bars, axis: Axis) -> bool:
    """Bars start at zero, or at the foot of an axis that leaves zero out."""
    at_base = axis.value_at(bars.base)
    is_at_foot = bars.base > axis.rect.bottom - 1.2 * axis.size and at_base > 0
    return abs(at_base) < axis.slope * axis.size or is_at_foot


def _value_at_base(bars: Bars, axis: Axis) -> float:
    """Exact, where the base is at a tick."""
    value = axis.value_at(bars.base)
    tick = round(value / axis.step) * axis.step
    return tick if abs(tick - value) < 0.4 * axis.slope * axis.size else value


def _marks(
    bars: Bars, free: Sequence[Label], slack: float, *, has_axis: bool
) -> Iterator[tuple[Mark, tuple[int, _Series]]]:
    shades = unified(part.colour for part in bars.parts)
    around = bars.plot
    near = (label for label in free if around.grown(6 * label.size).touches(bars.turn(label.rect)))
    numbers = [(each, bars.turn(each.rect)) for label in near for each in printed_in(label)]
    for n, stack in enumerate(bars.stacks):
        whole = extent(stack)
        room = 0.6 * whole.width
        own = [each for each in numbers if abs(middle_x(each[1]) - middle_x(whole)) < room]
        for up in (1, -1):
            parts = [
                p for p in stack[::-up] if (middle_y(p.rect) <= bars.base + slack / 2) == (up > 0)
            ]
            end, start = whole.top if up > 0 else whole.bottom, bars.base
            past = [
                printed
                for printed, rect in sorted(own, key=lambda each: abs(middle_y(each[1]) - end))
                if (end - middle_y(rect)) * up > 0
                and -overlap_y(rect, whole) < _LABEL_REACH * printed.label.size
            ]
            # OCR may lose a minus sign, so there only a bar with two sides may do without one.
            is_sure = len(parts) < len(stack) or all(p.label.confidence > 99 for p, _ in own)
            drops_sign = up < 0 and is_sure and not has_axis
            parts.sort(key=lambda part: -part.rect.top if up > 0 else part.rect.bottom)
            for part in parts:
                foot, tip = (part.rect.bottom, part.rect.top)[::up]
                is_stacked = abs(foot - bars.base) > 2.5 * slack
                inside = [
                    p for p, rect in own if part.rect.top <= middle_y(rect) <= part.rect.bottom
                ]
                over = [p for p, rect in own if 0 < (tip - middle_y(rect)) * up < p.label.size]
                mark = Mark(
                    rect=part.shape.rect,
                    height=(start if is_stacked else bars.base) - tip,
                    is_stacked=is_stacked,
                    near=inside + (past[:1] if part is parts[-1] else over),
                    drops_sign=drops_sign,
                )
                yield mark, (n, shades[part.colour])
                start = tip
            if len(parts) > 1 and up > 0:
                rect = bounds([part.shape.rect for part in parts])
                yield Mark(rect=rect, height=bars.base - end, near=past[:1], is_sum=True), (n, None)


def _slots(bars: Bars, free: Sequence[Label]) -> tuple[list[range], list[list[Label]]]:
    """The stacks of each category, and its label. They are grouped unless more have one alone."""
    stacks = bars.stacks
    reach = 0 if bars.turn is as_it_is else 8 * bars.plot.height  # Panels may share their labels.
    options = []
    for slots in (_groups(stacks), [range(n, n + 1) for n in range(len(stacks))]):
        rects = [bounds([extent(stacks[n]) for n in slot]) for slot in slots]
        labels = categories_of(rects, [f for f in free if _is_name(f, bars)], bars.turn, reach)
        options.append((sum(map(bool, labels)) / len(slots), slots, labels))
    return max(options, key=lambda option: option[0])[1:]


def _is_name(label: Label, bars: Bars) -> bool:
    """Far from level bars, a number is another panel's value."""
    is_far = -overlap_y(bars.turn(label.rect), bars.plot) > 3 * label.size
    return not (is_far and is_amount(label))


def _groups(stacks: Sequence[Stack]) -> list[range]:
    """A group ends where a colour comes again, or at a wider gap."""
    shades = unified(stack[-1].colour for stack in stacks)
    gaps = [b[0].rect.left - a[0].rect.right for a, b in pairwise(stacks)]
    widest = min(gaps) + 0.25 * stacks[0][0].rect.width
    cuts = [0]
    for n, gap in enumerate(gaps, 1):
        seen = {shades[stack[-1].colour] for stack in stacks[cuts[-1] : n]}
        if gap > widest or shades[stacks[n][-1].colour] in seen:
            cuts.append(n)
    cuts = cuts if len(cuts) > 1 else list(range(len(stacks)))
    return [range(start, end) for start, end in pairwise([*cuts, len(stacks)])]


def _names(
    marks: _Marks, matched: Mapping[Mark, Printed], legend: Mapping[Colour, list[Label]]
) -> dict[_Series, str]:
    """With no legend, a series's first label may say what it is, as in "61% voted"."""
    names: dict[_Series, str] = {None: _SUM}
    for series in {series for _, series in marks.values()}:
        words = [p.words for mark, p in matched.items() if marks[mark][1] == series]
        if series and series in legend:
            names[series] = text_of(legend[series])
        elif len(said := list(filter(None, words))) == 1 < len(words):
            names[series] = said[0]
    return names


def _skips_a_category(bars: Bars, labels: Sequence[list[Label]], free: Sequence[Label]) -> bool:
    """Whether a label stands in the next place of their row, with no bar found for it."""
    rects = [bounds([bars.turn(label.rect) for label in own]) for own in labels if own]
    pitch = min((middle_x(b) - middle_x(a) for a, b in pairwise(rects)), default=0)
    named = {label for own in labels for label in own}
    return any(
        abs(abs(middle_x(spare) - middle_x(rect)) - pitch) < 0.05 * pitch
        and abs(spare.top - rect.top) < 0.3 * label.size
        for label in free
        if label not in named and (spare := bars.turn(label.rect))
        for rect in rects
    )
