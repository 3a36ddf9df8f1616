"""A chart as read: its cells, and the table that they make."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from stackroom.core.elements import Element
from stackroom.documents.charts.axes import Axis
from stackroom.documents.charts.drawing import Label, distance
from stackroom.documents.charts.labels import Printed, affixes, text_of
from stackroom.documents.charts.values import Mark, Scale, unexplained
from stackroom.documents.layout.shapes import Rect, bounds
from stackroom.text.numbers import ABOUT

UNNAMED = "Value"
_BESIDE = 40  # Points. Categories further off are shared with another panel.


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    rect: Rect  # Of its label, or of the mark that was measured.
    confidence: int = 100

    @classmethod
    def of(cls, labels: Sequence[Label], text: str = "") -> "Cell":
        rect = bounds([label.rect for label in labels])
        return cls(text or text_of(labels), rect, min(label.confidence for label in labels))


@dataclass(frozen=True, slots=True, kw_only=True)
class Chart:
    """One with no rows could not be read."""

    rect: Rect
    series: Sequence[str] = ()
    rows: Sequence[tuple[Cell, Sequence[Cell | None]]] = ()  # A category, and each series's value.
    measure: str = ""  # The title of its value axis.
    used: frozenset[Label] = field(default_factory=frozenset)
    ticks: Sequence[Rect] = ()  # Of its value axes.
    is_whole: bool = False

    @property
    def numbers(self) -> list[Rect]:
        """Where its ticks, and the values that are in its rows, are printed."""
        cells = {cell.rect for _, values in self.rows for cell in values if cell}
        return [*self.ticks, *(label.rect for label in self.used if label.rect in cells)]


@dataclass(frozen=True, slots=True)
class ChartRows:
    """What a figure's charts gave."""

    rows: Sequence[Element] = ()
    titles: Sequence[Label] = ()
    numbers: Sequence[Rect] = ()  # As in Chart, in fractions of the page.
    is_whole: bool = True


Point = tuple[Cell | None, str | None, Cell]  # Category, series and value. None is not known.


def tabulated(
    plot: Rect, points: Sequence[Point], used: Iterable[Label], measure: str, *, is_whole: bool
) -> Chart:
    """A value is left out unless its category and series are known, and pick it alone."""
    named = [(c, series, value) for c, series, value in points if c and series]
    counts = Counter((category.text, series) for category, series, _ in named)
    kept = [point for point in named if counts[point[0].text, point[1]] == 1]
    series = list(dict.fromkeys(name for _, name, _ in kept))
    rows: dict[Cell, dict[str, Cell]] = {}
    for category, name, value in kept:
        rows.setdefault(category, {})[name] = value
    if len(kept) < 2:
        return Chart(rect=plot)
    cells = [cell for category, _, value in kept for cell in (category, value)]
    return Chart(
        rect=bounds([plot, *(cell.rect for cell in cells if distance(cell.rect, plot) < _BESIDE)]),
        series=[measure or UNNAMED] if series == [UNNAMED] else series,
        rows=[(category, [row.get(name) for name in series]) for category, row in rows.items()],
        measure="" if series == [UNNAMED] else measure,
        used=frozenset(used),
        is_whole=is_whole and len(kept) == len(points),
    )


def value_cells(
    marks: Sequence[Mark], matched: dict[Mark, Printed], axis: Axis | None, scale: Scale | None
) -> dict[Mark, Cell]:
    """As printed, or else as measured. A typed label that its mark belies leaves it with none."""
    cells = printed_cells(matched, axis)
    belied = {mark for mark, label in unexplained(marks, matched).items() if label.confidence > 99}
    for mark in marks:
        if axis and scale and not (mark in cells or mark in belied or mark.is_sum):
            cells[mark] = Cell(f"{ABOUT}{axis.spelt(scale.value(mark))}", mark.rect)
    return cells


def printed_cells(matched: Mapping[Mark, Printed], axis: Axis | None = None) -> dict[Mark, Cell]:
    """A chart often prints its unit on the first label alone, or on the axis."""
    models = [each for each in matched.values() if each.number.unit]
    models += [tick for tick in (axis.ticks if axis else ()) if tick.number.unit == "%"]
    units = {affixes(each.text) for each in models}
    is_plain = len(units) == 1 and not any(each.number.scale for each in models)
    before, after = units.pop() if is_plain else ("", "")
    words = {each.words for each in matched.values()}

    has_decimals = 2 * sum(map(_has_decimals, matched.values())) > len(matched)

    def spelt(printed: Printed) -> str:
        if len(words) == 1 and printed.words:  # As in "12 kg".
            return printed.label.text
        is_bare = affixes(printed.text) == ("", "")
        text = f"{before}{printed.text}{after}" if is_bare else printed.text
        # Among decimals, a whole number may be one whose end OCR lost.
        may_be_cut = printed.label.confidence < 100 and has_decimals and not _has_decimals(printed)
        return ABOUT * may_be_cut + text

    return {mark: Cell.of([printed.label], spelt(printed)) for mark, printed in matched.items()}


def _has_decimals(printed: Printed) -> bool:
    return int(printed.number.figure.as_tuple().exponent) < 0
