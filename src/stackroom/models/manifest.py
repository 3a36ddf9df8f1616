"""The record of what a model was made from and which files it consists of."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from stackroom.core.checksums import file_hash
from stackroom.core.files import replacing

MANIFEST = "stackroom-model.json"
FORMAT = 1  # Raise it when a converter's output changes, so that `models pull` converts again.


@dataclass(frozen=True, slots=True)
class FileRecord:
    name: str
    bytes: int
    sha256: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Manifest:
    format: int = FORMAT
    kind: str
    name: str
    version: str | None  # The hub revision, or the stamp of a local checkpoint.
    # Of the checkpoint, not of `files`: two machines convert it to equivalent but unequal bytes,
    # and a library must be able to move between them.
    sha256: str
    files: tuple[FileRecord, ...]

    @property
    def identity(self) -> str:
        return f"{self.name}@{self.sha256[:16]}"

    def text(self) -> str:
        return json.dumps(asdict(self), indent=2)

    def write(self, folder: Path) -> None:
        with replacing(folder / MANIFEST) as draft:
            draft.write_text(self.text(), encoding="utf-8")

    def find_damage(self, folder: Path, *, verify: bool) -> str | None:
        """Compare sizes, which is instant, and with `verify` checksums too."""
        for record in self.files:
            path = folder / record.name
            if not path.is_file():
                return f"{record.name} is missing"
            if path.stat().st_size != record.bytes:
                return f"{record.name} has {path.stat().st_size} bytes, not {record.bytes}"
            if verify and file_hash(path) != record.sha256:
                return f"{record.name} does not match its recorded checksum"
        return None


def read_manifest(folder: Path) -> Manifest:
    """Raises ValueError if it is absent or is not a manifest."""
    try:
        fields = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        return Manifest(**{**fields, "files": tuple(FileRecord(**f) for f in fields["files"])})
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{MANIFEST} cannot be read") from error


def record_files(folder: Path, names: Iterable[str]) -> tuple[FileRecord, ...]:
    return tuple(
        FileRecord(name, (folder / name).stat().st_size, file_hash(folder / name))
        for name in sorted(names)
    )


def combined_checksum(records: Sequence[FileRecord]) -> str:
    """For a single file, its own checksum."""
    if len(records) == 1:
        return records[0].sha256
    return hashlib.sha256("".join(record.sha256 for record in records).encode()).hexdigest()
