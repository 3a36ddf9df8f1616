"""The question grid: each question, asked of each document alone."""

from stackroom.grid.run import run_grid
from stackroom.grid.values import Grid, GridCell, GridQuestion, GridRow

__all__ = ["Grid", "GridCell", "GridQuestion", "GridRow", "run_grid"]
