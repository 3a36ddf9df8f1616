"""A chart's words: grouped into labels and blocks, and the numbers that they print."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from stackroom.documents.charts.drawing import SAME_COLOUR, Label, difference, middle_y
from stackroom.documents.layout.shapes import Rect, bounds, overlap_x, overlap_y
from stackroom.text.numbers import Number, parse_number

_LINE_GAP = 0.45  # Ems between the lines of one label.
_MOST_LINES = 6
_WIDEST_NUMBER = 24  # Characters.
_BRACKETS = "()[],;:"

_parsed = lru_cache(maxsize=2_000)(parse_number)  # Each reader asks again of every label.


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Printed:
    """A number in a label."""

    label: Label
    number: Number
    text: str  # With its unit.
    words: str  # The rest of the label.
    readings: tuple[tuple[float, float], ...]  # Each value it may mean, and its last digit's worth.

    @property
    def rect(self) -> Rect:
        """Of the number alone, roughly."""
        whole, text = self.label.rect, self.label.text
        start = 0 if text.startswith(self.text) else text.rfind(self.text)
        left, width = whole.left, whole.width / len(text)
        return whole._replace(
            left=left + start * width, right=left + (start + len(self.text)) * width
        )


def printed_in(label: Label) -> list[Printed]:
    """All of the label, or else its first or its last word."""
    if whole := _printed(label, label.text, ""):
        return [whole]
    first, _, rest = label.text.partition(" ")
    start, _, last = label.text.rpartition(" ")
    ends = (_printed(label, n.strip(_BRACKETS), w) for n, w in ((last, start), (first, rest)) if w)
    # Beside more digits alone, a recognised number is only part of one.
    is_sure = label.confidence == 100
    return [end for end in ends if end and (is_sure or any(map(str.isalpha, end.words)))]


def number_of(label: Label) -> Printed | None:
    return _printed(label, label.text, "")


def is_amount(label: Label) -> bool:
    """A number, or two that have run together. A year may be a name."""
    number = _parsed(label.text)
    return bool(number and not number.may_be_a_year)


def _printed(label: Label, text: str, words: str) -> Printed | None:
    if len(text) > _WIDEST_NUMBER or "^" in text or not (number := _parsed(text)):
        return None
    return Printed(
        label=label,
        number=number,
        text=text,
        words=words.strip(" ,;:-–"),
        readings=tuple(dict.fromkeys(_readings(number, text))),
    )


def _readings(number: Number, text: str) -> Iterator[tuple[float, float]]:
    """An axis may be in thousands or fractions where a label is not. The likeliest is first."""
    by_comma = _parsed(text, ",") or number
    for each in sorted((number, by_comma), key=lambda each: -abs(each.figure)):
        step = Decimal(1).scaleb(min(0, int(each.figure.as_tuple().exponent)))
        whole = each.other if each.measure and each.other else each.value
        for factor in (whole / each.figure if each.figure else 1, 1):
            yield float(each.figure * factor), float(step * factor)
        if each.unit == "%":
            yield float(each.figure / 100), float(step / 100)


def affixes(text: str) -> tuple[str, str]:
    """What stands before and after the digits, but for a sign."""
    before, *_, after = re.split(r"[-−–+(]?\d(?:.*\d)?\)?", text)
    return before.strip("-−–+("), after


def block_of(first: Label, free: Collection[Label]) -> list[Label]:
    """A label with the lines above and below it that it wraps on to, from the top."""
    lines = [first]
    for _ in range(_MOST_LINES):
        last = bounds([line.rect for line in lines])
        more = [
            label
            for label in free
            if label not in lines
            and not (label.is_turned or first.is_turned)
            and overlap_x(label.rect, last) > 0.5 * min(label.rect.width, last.width)
            and -_LINE_GAP * first.size < overlap_y(label.rect, last) < 0.5 * first.size
            and abs(label.size - first.size) < 0.2 * first.size
            and difference(label.colour, first.colour) <= 3 * SAME_COLOUR
        ]
        if not more:
            break
        lines += more
    return in_order(lines)


def in_order(labels: Sequence[Label]) -> list[Label]:
    lines: list[list[Label]] = []
    for label in sorted(labels, key=lambda label: middle_y(label.rect)):
        if not lines or middle_y(label.rect) > lines[-1][0].rect.bottom:
            lines.append([])
        lines[-1].append(label)
    return [label for line in lines for label in sorted(line, key=lambda label: label.rect.left)]


def text_of(labels: Sequence[Label]) -> str:
    return " ".join(label.text for label in labels)
