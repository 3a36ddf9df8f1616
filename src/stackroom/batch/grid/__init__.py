"""The question grid: each question, asked of each document alone."""

from stackroom.batch.grid.run import run_grid
from stackroom.batch.grid.values import Grid, GridCell, GridQuestion, GridRow

__all__ = ["Grid", "GridCell", "GridQuestion", "GridRow", "run_grid"]
