"""Reading order: cuts a page at the gutters between columns of text."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from stackroom.documents.layout.blocks import Figure, Table
from stackroom.documents.layout.lines import Run, continues_sentence, find_lines
from stackroom.documents.layout.scripts import reads_right_to_left
from stackroom.documents.layout.shapes import Placed, Rect, bounds, overlap_x
from stackroom.documents.tables.cell_kinds import is_value

Item = Run | Table | Figure
_NARROWEST_COLUMN = 6  # Ems.
_DEEPEST_ROW = 250  # Points.
_MOST_GUTTERS_TRIED = 12


@dataclass(frozen=True, slots=True)
class _Gutter:
    x: float
    top: float
    bottom: float


def extent(item: Item) -> Placed:
    return item if isinstance(item, Run) else item.rect


def split_columns(items: Sequence[Item], rules: Sequence[Rect]) -> Iterator[Sequence[Item]]:
    """Groups of items in reading order, each a single column."""
    gutters = [gutter for x in _candidates(items) for gutter in _gutters_at(x, items, rules)]
    if not gutters:
        yield items
        return
    gutter = max(gutters, key=lambda gutter: gutter.bottom - gutter.top)
    above, left, right, below = parts = tuple[list[Item], ...](([], [], [], []))
    for item in items:
        rect = extent(item)
        middle = (rect.top + rect.bottom) / 2
        beside = left if rect.left < gutter.x else right
        (above if middle < gutter.top else below if middle > gutter.bottom else beside).append(item)
    if reads_right_to_left("".join(item.text for item in left + right if isinstance(item, Run))):
        parts = (above, right, left, below)
    for part in filter(None, parts):
        yield from split_columns(part, rules)


def _candidates(items: Sequence[Item]) -> list[float]:
    """Just outside each edge at which several lines of words start or stop."""
    runs = [item for item in items if isinstance(item, Run) and len(item.text) > 11]
    if len(runs) < 2:
        return []
    whole = bounds([extent(item) for item in items])
    margin = _NARROWEST_COLUMN * median(run.size for run in runs)
    votes = Counter(2 * (run.left // 2) - 2 for run in runs)
    votes.update(2 * (run.right // 2) + 4 for run in runs if run.is_long)
    inner = [
        x
        for x, n in votes.most_common()
        if n > 1 and whole.left + margin < x < whole.right - margin
    ]
    return inner[:_MOST_GUTTERS_TRIED]


def _gutters_at(x: float, items: Sequence[Item], rules: Sequence[Rect]) -> Iterator[_Gutter]:
    """The stretches of the line at `x` that nothing crosses and that have a column either side."""
    crossing = [rule for rule in rules if rule.left < x - 10 and rule.right > x + 10]
    stretch: list[Item] = []
    for band in [*_bands(items, crossing, x), []]:
        if band and not _is_tabular(*_sides(band, x)):
            stretch += band
            continue
        if stretch and _are_columns(stretch, x):
            rect = bounds([extent(item) for item in stretch])
            if not _is_ruled_row(rect, crossing):
                yield _Gutter(x, rect.top, rect.bottom)
        stretch = []


def _bands(items: Sequence[Item], rules: Sequence[Rect], x: float) -> Iterator[list[Item]]:
    """Items between blank strips across the page, and an empty band where anything crosses `x`."""
    rects = [*map(extent, items), *rules]
    barriers = sorted((r.top, r.bottom) for r in rects if r.left < x < r.right)[::-1]
    band: list[Item] = []
    reach = barred = 0.0
    for item in sorted(items, key=lambda item: extent(item).top + extent(item).bottom):
        rect = extent(item)
        middle = (rect.top + rect.bottom) / 2
        is_barred = bool(barriers) and barriers[-1][0] <= middle
        if band and (is_barred or rect.top > reach):
            yield band
            band = []
        if is_barred:
            yield []
        while barriers and barriers[-1][0] <= middle:
            barred = max(barred, barriers.pop()[1])
        if middle > barred:
            band.append(item)
            reach = max(reach, rect.bottom + (item.size if isinstance(item, Run) else 0))
    if band:
        yield band


def _sides(items: Sequence[Item], x: float) -> tuple[list[Run], list[Run]]:
    runs = [item for item in items if isinstance(item, Run)]
    return [run for run in runs if run.left < x], [run for run in runs if run.left >= x]


def _is_tabular(left: list[Run], right: list[Run]) -> bool:
    """Whether the two sides are the same rows of one table."""
    if len(left) < 2 or len(right) < 2 or _wraps(right) >= 2:
        return False
    figures = sum(is_value(run.text) for run in right)
    return figures > 0.3 * len(right) and _share_level(right, left) > 0.8 and not _is_prose(left)


def _is_ruled_row(rect: Rect, rules: Sequence[Rect]) -> bool:
    """Whether a shallow stretch lies between two of a series of rules, as a table's row does."""
    wide = [rule for rule in rules if overlap_x(rule, rect) > 0.9 * rect.width]
    is_between = all(any(abs(r.top - y) < 25 for r in wide) for y in (rect.top, rect.bottom))
    return len(wide) > 2 and is_between and rect.height < _DEEPEST_ROW


def _are_columns(items: Sequence[Item], x: float) -> bool:
    left, right = _sides(items, x)
    if not (left and right):
        blocks = [item.rect.left < x for item in items if not isinstance(item, Run)]
        return (not left) in blocks and _is_prose(left or right)
    if any(bounds(side).width < _NARROWEST_COLUMN * side[0].size for side in (left, right)):
        return False
    if min(len(left), len(right)) < 2:
        return False
    # A form is often drawn first, and its values afterwards.
    if (
        2 * sum(run.text.endswith(":") for run in left) > len(left)
        and _share_level(right, left) > 0.8
    ):
        return False
    wordy = _is_wordy(left) and _is_wordy(right)
    if _drawn_apart(left, right):
        level = min(_share_level(left, right), _share_level(right, left))
        if wordy:
            return True
        if level < 0.75:  # So is a table's header, beside the note over its labels.
            return _wraps(left + right) > 1 or min(map(len, map(find_lines, (left, right)))) > 3
        return _is_single_list(left) and _is_single_list(right) and len(left) > 3
    if not wordy:
        return False
    narrow, wide = sorted((_measure(left), _measure(right)))
    flowing = _wraps(left) + _wraps(right) > 0 or _is_single_list(left) & _is_single_list(right)
    return narrow > 0.7 * wide and flowing and not _in_step(items, x)


def _drawn_apart(left: list[Run], right: list[Run]) -> bool:
    """Programs draw a table row by row, but finish one column of text before the next."""
    sided = [(run, side) for side, runs in enumerate((left, right)) for run in runs]

    def switches(key: Callable[[Run], float]) -> int:
        ordered = sorted(sided, key=lambda pair: key(pair[0]))
        return sum(one[1] != other[1] for one, other in pairwise(ordered))

    drawn = switches(lambda run: run.tokens[0].order)
    return 3 * drawn <= switches(lambda run: round(run.bottom / 3))


def _in_step(items: Sequence[Item], x: float) -> bool:
    """Whether the sides keep starting afresh together, as the rows of a table do."""
    bands = [_sides(band, x) for band in _bands(items, (), x) if band]
    level = [a and b and abs(a[0].top - b[0].top) < 2 and len(a) != len(b) for a, b in bands]
    return sum(map(bool, level)) >= max(2, len(bands) / 2)


def _share_level(runs: list[Run], others: list[Run]) -> float:
    """The share of `runs` that stand on a line with one of `others`."""
    levels = {round(run.bottom) + step for run in others for step in (-2, -1, 0, 1, 2)}
    return sum(round(run.bottom) in levels for run in runs) / len(runs)


def _is_wordy(runs: list[Run]) -> bool:
    return 2 * sum(run.width for run in runs if run.is_long) > sum(run.width for run in runs)


def _is_prose(runs: list[Run]) -> bool:
    return _wraps(runs) >= max(2, len(find_lines(runs)) / 3)


def _is_single_list(runs: list[Run]) -> bool:
    return len(find_lines(runs)) == len(runs) and median(len(run.tokens) for run in runs) >= 3


def _wraps(runs: list[Run]) -> int:
    return sum(run.is_long and continues_sentence(run) for run in runs)


def _measure(runs: list[Run]) -> float:
    return median(run.width for run in runs if run.is_long)
