"""What Word and PowerPoint files share: their properties and their ZIP container."""

from datetime import date, datetime, time
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from docx.document import Document
from pptx.presentation import Presentation

from ..model import FICTION_NOTICE


def noon(day: date) -> datetime:
    return datetime.combine(day, time(12))


def save(document: Document | Presentation, title: str, author: str, dated: date) -> bytes:
    properties = document.core_properties
    properties.title = title
    properties.author = properties.last_modified_by = author
    properties.created = properties.modified = noon(dated)
    properties.comments = FICTION_NOTICE
    saved = BytesIO()
    document.save(saved)
    return _without_timestamps(saved)


def _without_timestamps(archive: BytesIO) -> bytes:
    output = BytesIO()
    with ZipFile(archive) as source, ZipFile(output, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return output.getvalue()
