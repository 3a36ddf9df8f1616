"""A grid as a file: a workbook, CSV or JSON."""

import csv
import datetime
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from stackroom.core.errors import InputError
from stackroom.core.files import replacing, sole_writer
from stackroom.core.serial import to_json
from stackroom.grid.display import in_full, row_names, status_in_words
from stackroom.grid.questions import Questions
from stackroom.grid.values import Grid, GridCell

_SUFFIXES = (".xlsx", ".csv", ".json")
_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def check_outputs(paths: Sequence[Path], questions: Questions) -> None:
    """Before the work, which may take hours."""
    source = Path(questions).expanduser() if isinstance(questions, str | os.PathLike) else None
    for path in paths:
        if path.suffix.lower() not in _SUFFIXES:
            raise InputError(f"Cannot write {path}: a grid's name ends in {', '.join(_SUFFIXES)}.")
        if path.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder.")
        if source and path.exists() and path.samefile(source):
            raise InputError(f"{path} holds the questions. Name another file for the grid.")


@contextmanager
def claimed(paths: Sequence[Path]) -> Iterator[None]:
    """Outputs that differ only in their suffix share a checkpoint, and so a lock."""
    locks = {path.parent.resolve() / f".{path.stem.casefold()}.lock": path for path in paths}
    with ExitStack() as stack:
        for lock, path in locks.items():
            stack.enter_context(sole_writer(lock, path))
        yield


def write_grid(grid: Grid, path: Path, *, full_pages: bool = False) -> None:
    with replacing(path) as draft:
        match path.suffix.lower():
            case ".json":
                draft.write_text(to_json(grid) + "\n", encoding="utf-8")
            case ".csv":
                _write_csv(grid, draft)
            case _:
                from stackroom.grid.workbook import write_workbook

                write_workbook(grid, draft, full_pages=full_pages)


def _write_csv(grid: Grid, path: Path) -> None:
    """What a workbook keeps in formats and comments follows the answers, in further columns."""
    names = [question.name for question in grid.questions]
    numbers = [
        n
        for n, question in enumerate(grid.questions)
        if question.type == "number" or any(row.cells[n].unit for row in grid.rows)
    ]
    # Excel takes a file without a byte-order mark to be in the local code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        out = csv.writer(file)
        out.writerow(
            map(_as_text, ["doc", *names, *(f"{names[n]} (unit)" for n in numbers), "notes"])
        )
        for doc, row in zip(row_names(grid), grid.rows, strict=True):
            remarks = (
                f"{name}: {status_in_words(cell)}"
                for name, cell in zip(names, row.cells, strict=True)
                if cell.review or cell.status != "answered"
            )
            notes = "; ".join(filter(None, [*remarks, row.unread]))
            rest = [*(row.cells[n].unit or "" for n in numbers), notes]
            out.writerow([_as_text(doc), *map(_field, row.cells), *map(_as_text, rest)])


def _field(cell: GridCell) -> str:
    if (number := in_full(cell)) is not None:
        return f"{number:f}"
    is_date = isinstance(cell.value, datetime.date)
    return str(cell.value) if is_date else _as_text(cell.answer or "")


def _as_text(text: str) -> str:
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA) else text
