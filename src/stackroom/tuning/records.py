"""What tuning keeps: a file an excerpt, whose name says which document's words it holds."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from stackroom.core.errors import LibraryError
from stackroom.core.files import replacing

# An excerpt gave pairs, gave none, or is of a document that is kept aside.
Use = Literal["learned", "tied", "aside"]
USES: tuple[Use, ...] = get_args(Use)
CHECKPOINT = "checkpoint.pt"


@dataclass(frozen=True, slots=True)
class Record:
    path: Path

    @property
    def number(self) -> int:
        return int(self.path.stem.split("-")[0])

    @property
    def sha256(self) -> str:
        return self.path.stem.split("-")[1]

    @property
    def edit(self) -> int:
        """The number of the user's last edit of the document's title or date, or 0."""
        return int(self.path.stem.split("-")[2])

    def read(self) -> Any:
        return read_value(self.path)


def read_value(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise LibraryError(
            f"Cannot read {path}: {error}. `stackroom tune --forget` starts afresh."
        ) from error


def write_value(path: Path, value: object) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(value), encoding="ascii")


def records(folder: Path, use: Use) -> list[Record]:
    """In the order in which they were made."""
    paths = (folder / use).glob("[0-9]*-*-[0-9]*.json")
    return sorted(map(Record, paths), key=lambda record: record.number)


def add_record(folder: Path, use: Use, sha256: str, edit: int, value: object) -> None:
    number = max((record.number for record in records(folder, use)), default=0) + 1
    write_value(folder / use / f"{number:05}-{sha256}-{edit}.json", value)


def stored_pairs(folder: Path) -> list[dict[str, Any]]:
    """New ones only ever join at the end, so a count says which have been trained on."""
    return [pair for record in records(folder, "learned") for pair in record.read()["pairs"]]
