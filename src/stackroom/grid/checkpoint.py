"""Finished cells, one a line, in a file beside the output."""

import datetime
import json
import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import Any

from stackroom.core.errors import InputError
from stackroom.core.files import replacing
from stackroom.grid.values import GridCell
from stackroom.grid.work import CellResult, QuoteSpan


class Checkpoint:
    def __init__(self, path: Path | None, documents: Collection[str]) -> None:
        """Cells of any but these documents (by hash) are erased. With no path, none is kept."""
        self.cells: dict[str, CellResult] = {}
        self._path = path
        if self._path is None:
            return
        with replacing(self._path) as draft, open(draft, "wb", opener=_private) as kept:
            for line in self._path.read_bytes().splitlines() if self._path.exists() else ():
                # A line that a kill cut short is a cell to work out again.
                with suppress(ValueError, KeyError, TypeError):
                    record = json.loads(line)
                    if record["sha256"] in documents:
                        self.cells[record["key"]] = _worked(record)
                        kept.write(line + b"\n")

    def add(self, key: str, sha256: str, worked: CellResult) -> None:
        self.cells[key] = worked
        if self._path is None:
            return
        record = {
            "key": key,
            "sha256": sha256,
            "cell": asdict(worked.cell),
            "is_date": isinstance(worked.cell.value, datetime.date),
            "places": [astuple(place) for place in worked.places],
            "type": worked.type,
            "seconds": worked.seconds,
        }
        try:
            with open(self._path, "a", encoding="ascii", opener=_private) as file:
                file.write(json.dumps(record, default=str) + "\n")
        except OSError as error:
            raise InputError(f"Cannot write {self._path}: {error.strerror}.") from error


def _private(path: str, flags: int) -> int:
    """Answers are the documents' words."""
    return os.open(path, flags, 0o600)


def _worked(record: dict[str, Any]) -> CellResult:
    cell = replace(GridCell(**record["cell"]), citations=())
    if record["is_date"]:
        cell = replace(cell, value=datetime.date.fromisoformat(str(cell.value)))
    if isinstance(items := record["cell"]["value"], list):
        cell = replace(cell, value=tuple(items))
    places = tuple(QuoteSpan(*place) for place in record["places"])
    return CellResult(
        cell=cell,
        places=places,
        type=record["type"],
        seconds=float(record["seconds"]),
    )
