"""Pictures inside other documents, which may be screenshots or pasted scans."""

import re
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from stackroom.core.elements import Element, Gap
from stackroom.core.errors import UnreadableError
from stackroom.core.geometry import WordBoxes
from stackroom.documents.source import ReadOptions

_ICON_PIXELS = 48  # Bullets, rules and icons are thinner than this.
_LEGIBLE_PIXELS = 400  # A smaller picture is not worth the seconds that OCR takes.
_VECTOR = re.compile(rb".{40} EMF|\xd7\xcd\xc6\x9a|\x01\0\t\0|VCLMTF|\s*<", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Seen:
    picture: bytes | None = None
    words: str = ""
    problem: str = ""
    caption: str = ""  # As a figure has it.
    rows: tuple[Element, ...] = ()  # Of the charts in it.


def look_at(data: bytes, options: ReadOptions) -> Seen:
    if _VECTOR.match(data):
        return Seen(problem="It is a vector drawing (EMF, WMF or SVG).")
    with tempfile.TemporaryDirectory(dir=options.scratch) as folder:
        path = Path(folder, "picture")
        path.write_bytes(data)
        try:
            return _look_at_file(path, options)
        except UnreadableError as error:
            return Seen(problem=str(error))


def _look_at_file(path: Path, options: ReadOptions) -> Seen:
    from stackroom.documents.ocr.picture_file import open_picture, picture_page
    from stackroom.documents.pdf.render import as_picture

    with open_picture(path) as file:
        if min(file.size) < _ICON_PIXELS:
            return Seen()
        stored = as_picture(picture_page(file, 1))
        if max(file.size) < _LEGIBLE_PIXELS:
            return Seen(stored)

    from stackroom.documents.readers import picture

    parts = list(picture.read(path, options))
    elements = [part for part in parts if isinstance(part, Element)]
    # The picture as a whole is its last figure, and only its charts' rows follow that.
    end = max((n for n, each in enumerate(elements, 1) if each.kind == "figure"), default=0)
    texts = (element.text for element in elements[: end or None] if element.text)
    problems = (part.reason for part in parts if isinstance(part, Gap))
    seen = Seen(stored, "\n".join(dict.fromkeys(texts)), next(problems, ""))
    if not end:
        return seen
    rows = (replace(row, page=None, words=WordBoxes()) for row in elements[end:])
    return replace(seen, caption=elements[end - 1].caption, rows=tuple(rows))
