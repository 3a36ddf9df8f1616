"""Checksums of a file, and of Stackroom's own source."""

import hashlib
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def code_version(package: str = "") -> str:
    """Changes with the source and its prompts, but not with a system's line endings."""
    kinds = (".py", ".txt", ".json", ".toml")
    files = sorted((_PACKAGE / package).rglob("*"), key=Path.as_posix)
    texts = [file.read_text(encoding="utf-8") for file in files if file.suffix in kinds]
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()
