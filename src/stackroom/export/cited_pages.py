"""Images of the cited pages, taken from the originals as long as those are unchanged."""

import io
import math
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

from stackroom.core.errors import StackroomError
from stackroom.core.geometry import Box
from stackroom.core.results import Source
from stackroom.documents.originals import find_original
from stackroom.documents.source import ReadOptions
from stackroom.export.page_images import PDFIUM

_PIXELS = 1500  # The long side: sharp in the panel, on a dense screen too.
_FEWER_PIXELS = 1100  # Still legible, at about half the bytes.
_MANY_PAGES = 40
_QUALITY = 50
_CONTEXT_LINES = 3  # Above a quote, and below it.
_LEAST_CONTEXT, _MOST_CONTEXT = 0.04, 0.08  # Of the page's height.
_GONE = "The page is not shown: the document could not be opened when this was saved."
_CHANGED = "The page is not shown: the document has changed since it was read."
_LOCKED = "The page is not shown: the document needs a password, or could not be drawn."

_Strip = tuple[float, float]  # Top and bottom, as fractions of the page.


@dataclass(frozen=True, slots=True, kw_only=True)
class PageStrip:
    """A strip across a page, or all of it. Sizes are in pixels."""

    page: int
    page_height: int
    top: int
    width: int
    height: int
    webp: bytes = field(repr=False)

    def holding(self, boxes: Iterable[Box]) -> list[Box]:
        return [
            box
            for box in boxes
            if box.page == self.page
            and 0 <= (box.top + box.bottom) / 2 * self.page_height - self.top <= self.height
        ]


@dataclass(frozen=True, slots=True, kw_only=True)
class CitedPages:
    """The cited parts of a document's pages, or why there are none."""

    pages: tuple[PageStrip, ...] = ()
    reason: str = ""


def cited_pages(sources: Sequence[Source], *, full_pages: bool) -> dict[str, CitedPages]:
    """By the hash of each document that is cited with boxes."""
    documents = {source.sha256: source for source in sources if source.boxes}
    wanted: dict[str, dict[int, list[_Strip]]] = defaultdict(lambda: defaultdict(list))
    for source in sources:
        for box in source.boxes:
            wanted[source.sha256][box.page].append((0, 1) if full_pages else _around(box))
    pixels = _FEWER_PIXELS if sum(map(len, wanted.values())) > _MANY_PAGES else _PIXELS
    return {key: _drawn(source, wanted[key], pixels) for key, source in documents.items()}


def _around(box: Box) -> _Strip:
    """Across the whole page, since a figure in a table means little without its row's name."""
    context = min(max(_CONTEXT_LINES * (box.bottom - box.top), _LEAST_CONTEXT), _MOST_CONTEXT)
    return max(box.top - context, 0), min(box.bottom + context, 1)


def _drawn(source: Source, strips: Mapping[int, Sequence[_Strip]], pixels: int) -> CitedPages:
    from stackroom.documents.pdf.render import page_images  # pdfium is slow to import.

    path = Path(source.path)
    with PDFIUM, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            options = ReadOptions(scratch=Path(scratch))
            original = find_original(path, source.doc, source.sha256, options)
        except StackroomError:
            return CitedPages(reason=_GONE)
        if original.sha256 != source.sha256:
            return CitedPages(reason=_CHANGED)
        try:
            pages = sorted(strips)
            images = page_images(original.path, original.format, pages, pixels)
            return CitedPages(
                pages=tuple(
                    _cut_out(page, image, strip)
                    for page, image in zip(pages, images, strict=True)
                    for strip in _joined(strips[page])
                )
            )
        except StackroomError:
            return CitedPages(reason=_LOCKED)


def _joined(strips: Sequence[_Strip]) -> Iterator[_Strip]:
    (top, bottom), *rest = sorted(strips)
    for next_top, next_bottom in rest:
        if next_top > bottom:
            yield top, bottom
            top = next_top
        bottom = max(bottom, next_bottom)
    yield top, bottom


def _cut_out(page: int, image: Image.Image, strip: _Strip) -> PageStrip:
    """The rest of the page is not merely hidden: its pixels never reach the file."""
    top, bottom = math.floor(strip[0] * image.height), math.ceil(strip[1] * image.height)
    data = io.BytesIO()
    image.crop((0, top, image.width, bottom)).save(data, "WEBP", quality=_QUALITY, method=2)
    return PageStrip(
        page=page,
        page_height=image.height,
        top=top,
        width=image.width,
        height=bottom - top,
        webp=data.getvalue(),
    )
