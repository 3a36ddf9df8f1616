"""The cells of a table, whatever its format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from stackroom.core.geometry import WordBoxes
from stackroom.text.dates import RECENT_YEAR

_NUMBER = re.compile(
    r"(?:[A-Z]{3} )?[-−–+(\s$€£¥]*\.?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?[%)\s$€£¥]*"
    r"(?:\^\S+)?"  # A footnote's mark.
)
_PERIOD = re.compile(RECENT_YEAR + r"(?: ?\(\d\))?|\d{1,4}([-/.])\d\d?\1\d{2,4}(?:[ T][\d:]+)?")


@dataclass(frozen=True, slots=True)
class Cell:
    """One place in a grid. A merged cell is at its top left; the places it covers are empty."""

    text: str = ""
    across: int = 1
    down: int = 1
    header: bool = False  # The file itself marks it as a header.
    anchor: str = ""
    words: WordBoxes = field(default_factory=WordBoxes)  # Offsets count within `text`.
    bold: bool = False
    lines: int = 1  # As typed, before they were joined.


Row = dict[int, Cell]  # The cells that hold something, by column, from left to right.


def filled_cells(cells: Sequence[Cell]) -> Row:
    return {column: cell for column, cell in enumerate(cells) if cell.text.strip()}


def is_amount(cell: Cell) -> bool:
    """A number that could not head a column, as a year or a date could."""
    text = cell.text.strip()
    return bool(_NUMBER.fullmatch(text)) and not _PERIOD.fullmatch(text)


def is_period(cell: Cell) -> bool:
    return bool(_PERIOD.fullmatch(cell.text.strip()))
