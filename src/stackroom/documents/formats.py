"""The formats that are read, and the way in to their readers."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from stackroom.core.elements import Part
from stackroom.core.errors import UnsupportedError
from stackroom.documents.detection import detect_format
from stackroom.documents.failures import with_lost_characters_reported
from stackroom.documents.prose import join_prose
from stackroom.documents.source import DocumentReader, ReadOptions

__all__ = ["FORMATS", "detect_format", "read_document"]

# Each is a module of `readers`, imported only when a file needs it.
FORMATS = frozenset(
    {
        "archive",
        "collection",
        "delimited",
        "docx",
        "epub",
        "html",
        "legacy_office",
        "locked_office",
        "mail",
        "markdown",
        "mbox",
        "odt",
        "outlook",
        "pdf",
        "picture",
        "pptx",
        "rtf",
        "spreadsheet",
        "text",
    }
)


def read_document(path: Path, format: str, options: ReadOptions) -> Iterator[Part]:
    """The parts of one file. A container's members are yielded, not opened."""
    if format not in FORMATS:
        raise UnsupportedError(f"There is no reader for the format {format!r}.")
    read: DocumentReader = import_module(f"stackroom.documents.readers.{format}").read
    return with_lost_characters_reported(join_prose(read(path, options)))
