"""DOCX, PPTX and XLSX with a password, which all look alike until they are opened."""

from collections.abc import Iterator
from pathlib import Path

from stackroom.core.elements import Part
from stackroom.documents.detection import detect_format
from stackroom.documents.failures import damaged, parsing
from stackroom.documents.office.locks import unlocked
from stackroom.documents.readers import docx, pptx, spreadsheet
from stackroom.documents.source import ReadOptions

_KIND = "an Office document"
_READERS = {"docx": docx.read, "pptx": pptx.read, "spreadsheet": spreadsheet.read}


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    with parsing(_KIND):
        opened = unlocked(path, options)
    reader = _READERS.get(detect_format(opened, ""))
    if reader is None:
        raise damaged(_KIND, "what the password protects is not one")
    yield from reader(opened, options)
