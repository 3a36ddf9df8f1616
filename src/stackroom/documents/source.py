"""What a reader is given."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from stackroom.core.elements import Part


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    scratch: Path  # A private folder for temporary files, which the caller clears.
    passwords: tuple[str, ...] = ()
    ocr_language: str = "eng"  # Tesseract's codes, joined by "+".


# The path's name says nothing: an attachment arrives under a temporary one.
DocumentReader = Callable[[Path, ReadOptions], Iterator[Part]]
