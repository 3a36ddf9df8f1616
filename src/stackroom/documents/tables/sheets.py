"""A sheet of cells, which may hold several tables one under another."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, islice, pairwise
from typing import Literal

from stackroom.core.elements import Element, Gap, Part
from stackroom.documents.blocks import Block, Paragraph
from stackroom.documents.flow import Flow
from stackroom.documents.numerals import letters
from stackroom.documents.tables.cells import Cell, Row, filled_cells, is_amount
from stackroom.documents.tables.elements import scale_note, table_elements
from stackroom.documents.tables.first_rows import count_header_rows, count_title_rows

_PEEK_ROWS = 12
_SAMPLE_ROWS = 200
_Cause = Literal["uncalculated", "hidden", "choice", "rule"]
_REASONS: dict[_Cause, str] = {
    "uncalculated": "Formulas have no stored result ({}). "
    "Open the workbook in a spreadsheet program and save it.",
    "hidden": "Cells in hidden rows or columns were left out ({}). Unhide them to have them read.",
    "choice": "The entries chosen in drop-down controls were not read ({}).",
    "rule": "A conditional format may strike or hide cells, or change how their numbers are shown "
    "({}). They were read without it.",
}


@dataclass(slots=True)
class Sheet:
    """One sheet of a workbook being read, whatever its format."""

    name: str
    hidden: bool = False
    margins: list[Block] = field(default_factory=list)  # The header and footer of its pages.
    _gaps: dict[_Cause, tuple[int, str]] = field(default_factory=dict)  # Count, and the first.

    def report(self, row: int, column: int, cause: _Cause) -> None:
        count, first = self._gaps.get(cause, (0, cell_name(self.name, row, column)))
        self._gaps[cause] = count + 1, first

    def comment(self, row: int, column: int, text: str) -> Element:
        anchors = ((0, f"{cell_name(self.name, row, column)} > comment"),)
        text = " ".join(text.split())
        return Element(kind="text", text=text, section=(self.name,), anchors=anchors)

    def parts(
        self,
        rows: Iterable[Sequence[Cell]],
        flow: Flow,
        extras: Iterable[Block],
        comments: Iterable[Element],
    ) -> Iterator[Part]:
        """`extras`, such as text boxes and charts, and `comments` are taken after the rows."""
        if self.hidden:
            if any(map(filled_cells, rows)) or self._gaps:
                reason = f"The hidden sheet {self.name} was left out. Unhide it to have it read."
                yield Gap(reason=reason, is_hidden=True)
            return
        scale = scale_note(block.text for block in self.margins if isinstance(block, Paragraph))
        yield from sheet_elements(rows, self.name, scale)
        yield from flow.parts_under(self.name, chain(extras, self.margins))
        yield from comments
        for cause, (count, first) in self._gaps.items():
            reason = _REASONS[cause].format(f"{count:,}, from {first}")
            yield Gap(reason=reason, is_hidden=cause == "hidden")


@dataclass(frozen=True, slots=True)
class _Line:
    cells: Sequence[Cell]
    filled: Row
    after_gap: bool


def cell_name(sheet: str, row: int, column: int) -> str:
    """Both count from 0: the fourth row's second cell is "Costs!B4"."""
    return f"{sheet}!{letters(column + 1)}{row + 1}"


def sheet_elements(
    rows: Iterable[Sequence[Cell]], heading: str = "", scale: str = ""
) -> Iterator[Element]:
    section = (heading,) if heading else ()
    for _, table in groupby(_numbered_by_table(rows), key=lambda numbered: numbered[0]):
        for own in _side_by_side(row for _, row in table):
            yield from table_elements(own, section=section, scale=scale)


def _side_by_side(rows: Iterator[Sequence[Cell]]) -> Iterator[Iterable[Sequence[Cell]]]:
    """An empty column alone parts nothing, unless a table of its own stands on either side."""
    sample = list(islice(rows, _SAMPLE_ROWS))
    filled = list(map(filled_cells, sample))
    used = sorted({c + n for row in filled for c, cell in row.items() for n in range(cell.across)})
    cuts = [0]
    for column in (right for left, right in pairwise(used) if right > left + 1):
        left, right = (
            [{c: cell for c, cell in row.items() if start <= c < end} for row in filled]
            for start, end in ((cuts[-1], column), (column, used[-1] + 1))
        )
        if _are_apart(left, right):
            cuts.append(column)
    if len(cuts) == 1:
        yield chain(sample, rows)
        return
    whole = [*sample, *rows]
    for start, end in pairwise([*cuts, None]):
        yield [row[start:end] for row in whole]


def _are_apart(left: list[Row], right: list[Row]) -> bool:
    """Both have row labels and figures, and they have titles, uneven rows or a header in common."""
    corners = []
    for side in (left, right):
        wide = [row for row in side if len(row) > 1]
        first = min(map(min, wide), default=0)
        figures = [row for row in wide if any(map(is_amount, row.values()))]
        if not figures or any(first not in row or is_amount(row[first]) for row in figures):
            return False
        corners.append(_texts(wide[0]))
    # A record may lack its last fields, so uneven rows are a sign only at the top or on the left.
    starts = [next(n for n, row in enumerate(side) if len(row) > 1) for side in (left, right)]
    has_titles = all(any(side[:start]) for side, start in zip((left, right), starts, strict=True))
    is_uneven = starts[0] != starts[1] or any(b and not a for a, b in zip(left, right, strict=True))
    return has_titles or is_uneven or not set(corners[0]).isdisjoint(corners[1])


def _numbered_by_table(rows: Iterable[Sequence[Cell]]) -> Iterator[tuple[int, Sequence[Cell]]]:
    """Empty rows alone part nothing, but a new header after them starts a new table."""
    table = 0
    head: list[Row] = []  # The current table's first rows.
    has_figures = False
    lines = _filled_lines(rows)
    ahead = deque(islice(lines, _PEEK_ROWS))
    while ahead:
        line = ahead[0]
        is_figures = any(map(is_amount, line.filled.values()))
        may_start = has_figures and line.after_gap and not is_figures
        if may_start and _starts_table([other.filled for other in ahead], head):
            table, head, has_figures = table + 1, [], False
        if len(head) < _PEEK_ROWS:
            head.append(line.filled)
        has_figures |= is_figures
        yield table, ahead.popleft().cells
        ahead.extend(islice(lines, 1))


def _filled_lines(rows: Iterable[Sequence[Cell]]) -> Iterator[_Line]:
    after_gap = False
    for cells in rows:
        if filled := filled_cells(cells):
            yield _Line(cells, filled, after_gap)
        after_gap = not filled


def _starts_table(rows: list[Row], previous_head: list[Row]) -> bool:
    titles = count_title_rows(rows)
    body = titles + count_header_rows(rows[titles:])
    if body == titles or any(is_amount(cell) for row in rows[:body] for cell in row.values()):
        return False
    header = rows[body - 1]
    if not titles and _texts(header) in map(_texts, previous_head):  # Repeated for printing.
        return False
    labels = [
        cell.text
        for column, cell in header.items()
        if any(column in row and is_amount(row[column]) for row in rows[body : body + 2])
    ]
    # A row of "n/a" or dashes is not a header, and nor is one odd word in a column of figures.
    is_reshaped = len(header) != max(map(len, previous_head))
    return len(set(labels)) == len(labels) >= (1 if titles or is_reshaped else 2)


def _texts(row: Row) -> list[str]:
    return [cell.text for cell in row.values()]
