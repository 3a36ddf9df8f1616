"""The question grid: each question, asked of each document alone."""

from stackroom.grid.corrections import correct_grid
from stackroom.grid.run import run_grid, save_grid
from stackroom.grid.values import Correction, Grid, GridCell, GridQuestion, GridRow

__all__ = [
    "Correction",
    "Grid",
    "GridCell",
    "GridQuestion",
    "GridRow",
    "correct_grid",
    "run_grid",
    "save_grid",
]
