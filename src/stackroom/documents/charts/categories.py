"""The labels that say what each bar, or each place along a line, stands for."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from statistics import median

from stackroom.documents.charts.axes import Turn, as_it_is
from stackroom.documents.charts.drawing import Label, middle_x
from stackroom.documents.charts.labels import block_of, in_order
from stackroom.documents.layout.shapes import Rect, bounds, overlap_y

Anchor = Callable[[Rect], float]

_OFF_CENTRE = 0.3  # Of the room that a category has.
_WRAP_GAP = 0.2  # Ems. An axis's title stands further off.


def anchors_for(labels: Sequence[Label]) -> list[Anchor]:
    """A slanting label may point at its place with either end."""
    ends: list[Anchor] = [
        lambda rect: rect.right - min(rect.width / 2, 0.4 * labels[0].size),
        lambda rect: rect.left + min(rect.width / 2, 0.4 * labels[0].size),
    ]
    return [middle_x, *ends] if any(label.is_turned for label in labels) else [middle_x]


def categories_of(
    slots: Sequence[Rect], free: Sequence[Label], turn: Turn, reach: float
) -> list[list[Label]]:
    """For each slot, the label below it; or above, if more have one there. It may be none."""
    pitch = min((middle_x(b) - middle_x(a) for a, b in pairwise(slots)), default=slots[0].width)
    plot = bounds(slots)
    options = []
    for side in (1, -1):

        def depth(label: Label, side: int = side) -> float:
            rect = turn(label.rect)
            return rect.top - plot.bottom if side > 0 else plot.top - rect.bottom

        beyond = [
            label
            for label in free
            if -0.4 * label.size < depth(label) < reach + 3 * label.size
            and plot.left - pitch < middle_x(turn(label.rect)) < plot.right + pitch
        ]
        beyond.sort(key=depth)
        for anchor in anchors_for(beyond):
            found = [_label_of(slot, pitch, beyond, turn, anchor) for slot in slots]
            options.append(_in_one_row(found, turn))
    best = max(options, key=lambda found: sum(map(bool, found)))
    return with_wrapped_lines(best, free) if turn is as_it_is else best


def with_wrapped_lines(found: Sequence[list[Label]], free: Sequence[Label]) -> list[list[Label]]:
    """Adds the lines that upright categories go on to."""
    firsts = {label for labels in found for label in labels}
    rest = [label for label in free if label not in firsts]
    blocks = [block_of(labels[0], rest) if len(labels) == 1 else labels for labels in found]
    # A line under just one of them may be the axis's title.
    is_usual = sum(len(block) > len(own) for own, block in zip(found, blocks, strict=True)) > 1
    return [
        own
        if len(own) < len(block)
        and (
            (overlap_y(block[0].rect, block[1].rect) < -_WRAP_GAP * own[0].size and not is_usual)
            or abs(middle_x(block[0].rect) - middle_x(block[1].rect)) > 0.5 * own[0].size
            or sum(block[1] in other for other in blocks) > 1
        )
        else block
        for own, block in zip(found, blocks, strict=True)
    ]


def rows_below(rect: Rect, free: Sequence[Label]) -> Iterator[list[Label]]:
    """Level rows of labels under a rectangle and about as wide as it, the nearest first."""
    below = [
        label
        for label in free
        if label.rect.top > rect.bottom - 0.3 * label.size
        and label.rect.right > rect.left - label.size
        and label.rect.left < rect.right + label.size
    ]
    below.sort(key=lambda label: label.rect.top)
    while below:
        first = below[0]
        leeway = (0.8 if first.is_turned else 0.3) * first.size
        row = [label for label in below if label.rect.top - first.rect.top < leeway]
        below = below[len(row) :]
        if len(row) > 1 and bounds([label.rect for label in row]).width > 0.6 * rect.width:
            yield sorted(row, key=lambda label: label.rect.right)


def _label_of(
    slot: Rect, pitch: float, beyond: Sequence[Label], turn: Turn, anchor: Anchor
) -> list[Label]:
    own = [each for each in beyond if abs(anchor(turn(each.rect)) - middle_x(slot)) < 0.45 * pitch]
    for first in own:
        nearest = turn(first.rect)
        level = [each for each in own if overlap_y(turn(each.rect), nearest) > 0.5 * each.size]
        for labels in ([first],) if first.is_turned else (level or [first], [first]):
            whole = bounds([turn(label.rect) for label in labels])
            if abs(anchor(whole) - middle_x(slot)) < _OFF_CENTRE * min(pitch, 2 * slot.width):
                return in_order(labels)
    return []


def _in_one_row(found: list[list[Label]], turn: Turn) -> list[list[Label]]:
    """Where a slot has no label, what lies further on is not one."""
    rects = {n: bounds([turn(each.rect) for each in own]) for n, own in enumerate(found) if own}
    if not rects:
        return found
    top, bottom = median(r.top for r in rects.values()), median(r.bottom for r in rects.values())
    row = Rect(0, top, 0, bottom)
    return [own if own and overlap_y(rects[n], row) > 0 else [] for n, own in enumerate(found)]
