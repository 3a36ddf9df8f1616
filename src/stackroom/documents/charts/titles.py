"""The title and notes that stand over a chart."""

from collections import Counter
from collections.abc import Sequence

from stackroom.documents.charts.drawing import Label
from stackroom.documents.charts.labels import in_order, number_of, text_of
from stackroom.documents.layout.shapes import Rect, overlap_x

_FIRST_GAP, _GAP = 5.0, 2.2  # Ems.
_MOST_LINES = 7
_LINE_OF_PROSE = 8  # Words.


def title_over(rect: Rect, free: Sequence[Label]) -> list[Label]:
    """From the chart upwards, as far as the end of a heading or the page's own prose."""
    long = Counter(round(each.size) for each in free if len(each.text.split()) >= _LINE_OF_PROSE)
    body = next((size for size, lines in long.most_common(1) if lines > 2), None)
    above = [
        label
        for label in free
        if label.rect.top < rect.top + 0.1 * rect.height
        and overlap_x(label.rect, rect) > 0.3 * min(label.rect.width, rect.width)
        and not (label.is_turned or number_of(label))
    ]
    lines: list[Label] = []
    for label in sorted(above, key=lambda label: -label.rect.bottom)[:_MOST_LINES]:
        gap = (lines[-1].rect.top if lines else rect.top) - label.rect.bottom
        is_prose = round(label.size) == body and not label.bold and not _is_alone(label, above)
        is_past_heading = bool(lines) and lines[-1].bold and (gap > label.size or not label.bold)
        if gap > (_GAP if lines else _FIRST_GAP) * label.size or is_prose or is_past_heading:
            break
        lines.append(label)
    return in_order(lines)


def caption_of(title: Sequence[Label], *notes: str) -> str:
    parts = dict.fromkeys(filter(None, (text_of(title), *notes)))
    return "; ".join(part for part in parts if not any(part in p and part != p for p in parts))


def _is_alone(label: Label, others: Sequence[Label]) -> bool:
    """Whether no line of its size comes just before it."""
    return not any(
        abs(label.rect.top - other.rect.bottom) < 0.8 * label.size
        and other.rect.top < label.rect.top
        and abs(other.size - label.size) < 0.5
        for other in others
    )
