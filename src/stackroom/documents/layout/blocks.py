"""What layout finds on a page."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from stackroom.documents.charts.chart import Chart, ChartRows
from stackroom.documents.charts.drawing import Label
from stackroom.documents.layout.lines import Run
from stackroom.documents.layout.shapes import Rect

Cell = Sequence[Run]  # Its printed lines.
Row = Sequence[Cell]


@dataclass(frozen=True, slots=True, kw_only=True)
class Paragraph:
    lines: Sequence[Run]
    rect: Rect
    fills_last_line: bool = False  # So it may go on in the next column.

    @property
    def text(self) -> str:
        """Good enough to judge it by; `spell` gives the real text."""
        return " ".join([line.text for line in self.lines])

    @property
    def size(self) -> float:
        return max(self.lines, key=lambda line: line.width).size

    @property
    def bold(self) -> bool:
        return all(line.bold for line in self.lines)


@dataclass(frozen=True, slots=True, kw_only=True)
class Table:
    rect: Rect
    columns: Sequence[Rect]  # Only their left and right edges matter.
    header_rows: Sequence[Row]
    headers: tuple[str, ...]  # One a column, or none.
    rows: Sequence[Row]
    notes: Sequence[str] = ()  # A title or scale note set among the headers.
    sure_of_header: bool = True  # Otherwise it is only the first of several like rows.


@dataclass(frozen=True, slots=True, kw_only=True)
class Figure:
    rect: Rect
    caption: Sequence[Run] = ()
    labels: Sequence[Run] = ()  # The words inside it.
    raster: bool = False
    charts: Sequence[tuple[Chart, Sequence[Label]]] = ()  # That the page draws, with their titles.
    found: ChartRows = field(default_factory=ChartRows)


Block = Paragraph | Table | Figure
