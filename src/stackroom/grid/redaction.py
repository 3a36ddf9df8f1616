"""A grid as other people may see it."""

from dataclasses import replace

from stackroom.export.redaction import redacted_values, redacted_warnings, without_workings
from stackroom.export.references import without_folders
from stackroom.grid.values import Grid, GridCell, GridRow


def redacted(grid: Grid, *, chosen: bool) -> Grid:
    """A document that answers nothing is counted but not named, unless it was `chosen`."""
    named = [_named(row) for row in grid.rows if chosen or not is_blank(row)]
    unnamed = [_unnamed(row) for row in grid.rows if not chosen and is_blank(row)]
    return replace(
        grid,
        rows=(*named, *unnamed),
        models=redacted_values(grid.models),
        warnings=redacted_warnings(grid.warnings),
    )


def is_blank(row: GridRow) -> bool:
    return not any(cell.citations or cell.review or cell.status == "answered" for cell in row.cells)


def _named(row: GridRow) -> GridRow:
    cells = (
        replace(without_workings(cell), reason=cell.reason and without_folders(cell.reason))
        for cell in row.cells
    )
    unread = row.unread and without_folders(row.unread)
    return replace(row, path=row.file, unread=unread, cells=tuple(cells))


def _unnamed(row: GridRow) -> GridRow:
    cells = tuple(GridCell(question=cell.question, status=cell.status) for cell in row.cells)
    unread = row.unread and "The reason is left out, as the name is."
    return GridRow(doc="", root="", path="", unread=unread, cells=cells)
