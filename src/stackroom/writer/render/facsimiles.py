"""Images of the cited pages, taken from the originals as long as those are unchanged."""

import io
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

from stackroom.core.errors import StackroomError
from stackroom.core.results import Source
from stackroom.documents.originals import find_original
from stackroom.documents.source import ReadOptions

_PIXELS = 1500  # The long side: sharp in the panel, on a dense screen too.
_FEWER_PIXELS = 1100  # Still legible, at about half the bytes.
_MANY_PAGES = 40
_QUALITY = 50
_GONE = "The page is not shown: the document could not be opened when this was saved."
_CHANGED = "The page is not shown: the document has changed since it was read."
_LOCKED = "The page is not shown: the document needs a password, or could not be drawn."


@dataclass(frozen=True, slots=True, kw_only=True)
class Facsimile:
    page: int
    width: int
    height: int
    webp: bytes = field(repr=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Facsimiles:
    """A document's cited pages, or why there are none."""

    pages: tuple[Facsimile, ...] = ()
    excuse: str = ""


def facsimiles(sources: Sequence[Source]) -> dict[str, Facsimiles]:
    """By the hash of each document that is cited with boxes."""
    documents = {source.sha256: source for source in sources if source.boxes}
    pages: dict[str, set[int]] = defaultdict(set)
    for source in sources:
        pages[source.sha256].update(box.page for box in source.boxes)
    pixels = _FEWER_PIXELS if sum(map(len, pages.values())) > _MANY_PAGES else _PIXELS
    return {key: _drawn(source, sorted(pages[key]), pixels) for key, source in documents.items()}


def _drawn(source: Source, pages: Sequence[int], pixels: int) -> Facsimiles:
    from stackroom.documents.pages.render import page_images  # pdfium is slow to import.

    path = Path(source.path)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            options = ReadOptions(scratch=Path(scratch))
            original = find_original(path, source.doc, source.sha256, options)
        except StackroomError:
            return Facsimiles(excuse=_GONE)
        if original.sha256 != source.sha256:
            return Facsimiles(excuse=_CHANGED)
        try:
            images = page_images(original.path, original.format, pages, pixels)
            return Facsimiles(pages=tuple(map(_packed, pages, images)))
        except StackroomError:
            return Facsimiles(excuse=_LOCKED)


def _packed(page: int, image: Image.Image) -> Facsimile:
    data = io.BytesIO()
    image.save(data, "WEBP", quality=_QUALITY, method=2)
    return Facsimile(page=page, width=image.width, height=image.height, webp=data.getvalue())
