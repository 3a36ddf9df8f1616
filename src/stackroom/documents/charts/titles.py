"""The title and notes that stand over a chart."""

import math
from collections import Counter
from collections.abc import Sequence

from stackroom.documents.charts.chart import Chart
from stackroom.documents.charts.drawing import Label
from stackroom.documents.charts.labels import in_order, number_of, text_of
from stackroom.documents.layout.shapes import overlap_x, overlap_y

_FIRST_GAP, _GAP = 5.0, 2.2  # Ems.
_MOST_LINES = 7
_LINE_OF_PROSE = 8  # Words.


def titles_of(charts: Sequence[Chart], labels: Sequence[Label]) -> list[list[Label]]:
    """A panel also has the title that stands over the first of its row."""
    free = [label for label in labels if not any(label in chart.used for chart in charts)]
    own = [_title_over(chart, free) for chart in charts]
    found = []
    for chart, title in zip(charts, own, strict=True):
        row = [
            n for n, c in enumerate(charts) if overlap_y(c.rect, chart.rect) > chart.rect.height / 2
        ]
        first = own[min(row, key=lambda n: charts[n].rect.left)] if row else []
        top = min((label.rect.top for label in title if label not in first), default=-math.inf)
        over = [each for each in first if each.bold and each.rect.bottom < top - each.size / 2]
        found.append(in_order(list(dict.fromkeys([*over, *title]))))
    return found


def _title_over(chart: Chart, free: Sequence[Label]) -> list[Label]:
    """Upwards, past its ticks and legend, as far as the end of a heading or the page's prose."""
    rect = chart.rect
    long = Counter(round(each.size) for each in free if len(each.text.split()) >= _LINE_OF_PROSE)
    body = next((size for size, lines in long.most_common(1) if lines > 2), None)
    above = [
        label
        for label in free
        if label.rect.top < rect.top
        and overlap_x(label.rect, rect) > 0.3 * min(label.rect.width, rect.width)
        and not (label.is_turned or number_of(label))
    ]
    lines: list[Label] = []
    top, ends_heading = rect.top, False
    for label in sorted([*above, *chart.used], key=lambda label: (-label.rect.bottom, label.rect)):
        gap = (top - label.rect.bottom) / label.size
        is_prose = round(label.size) == body and not label.bold and _is_wrapped(label, above)
        if label not in chart.used:
            is_past = ends_heading and (gap > 1 or not label.bold)
            if is_prose or is_past or gap > (_GAP if lines else _FIRST_GAP):
                break
            lines.append(label)
        top, ends_heading = min(top, label.rect.top), label.bold and label not in chart.used
    return in_order(lines[:_MOST_LINES])


def caption_of(title: Sequence[Label], *notes: str) -> str:
    parts = dict.fromkeys(filter(None, (text_of(title), *notes)))
    return "; ".join(part for part in parts if not any(part in p and part != p for p in parts))


def _is_wrapped(label: Label, others: Sequence[Label]) -> bool:
    """Whether a line in the same type comes just before it."""
    return any(
        abs(label.rect.top - other.rect.bottom) < 0.8 * label.size
        and other.rect.top < label.rect.top
        and (round(other.size), other.bold) == (round(label.size), label.bold)
        for other in others
    )
