"""How a workbook and a CSV file both show a grid's rows and cells."""

from collections import Counter
from decimal import Decimal

from stackroom.grid.values import Grid, GridCell
from stackroom.text.units import SCALES

_NOT_NAMED = "(not named)"


def row_names(grid: Grid) -> list[str]:
    """With the root only where two roots have a document of the same name."""
    uses = Counter(row.doc for row in grid.rows)
    names = (row.doc if uses[row.doc] == 1 else f"{row.root}/{row.doc}" for row in grid.rows)
    return [name if row.doc else _NOT_NAMED for name, row in zip(names, grid.rows, strict=True)]


def in_full(cell: GridCell) -> Decimal | None:
    """A number with its scale applied, so that rows in thousands and in millions sort together."""
    if isinstance(cell.value, bool) or not isinstance(cell.value, int | float):
        return None
    return (Decimal(str(cell.value)) * SCALES.get(cell.scale or "", 1)).normalize()


def status_in_words(cell: GridCell) -> str:
    return cell.review or cell.status.replace("_", " ")
