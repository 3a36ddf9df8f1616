"""PNG, JPEG and TIFF."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image

from stackroom.core.elements import Description, Part
from stackroom.documents.layout.document import read_pages
from stackroom.documents.layout.lines import Run
from stackroom.documents.layout.page_content import PageContent
from stackroom.documents.layout.shapes import Frame, Rect
from stackroom.documents.ocr.engines import read_scan
from stackroom.documents.ocr.picture_file import (
    count_pages,
    date_taken,
    open_picture,
    picture_page,
)
from stackroom.documents.source import ReadOptions

_LONG_SIDE = 792  # Layout thinks in points, and a picture's stated resolution means little.


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    with open_picture(path) as file:
        pages = _PicturePages(file, count_pages(file), options.ocr_language)
        yield from read_pages(pages, Description(file_date=date_taken(file), pages=len(pages)))


@dataclass(frozen=True, slots=True)
class _PicturePages:
    file: Image.Image
    count: int
    language: str

    def __len__(self) -> int:
        return self.count

    def content(self, number: int) -> PageContent:
        image = picture_page(self.file, number)
        scale = _LONG_SIDE / max(image.size)
        frame = Frame.displayed(image.width * scale, image.height * scale)
        content = read_scan(image, frame, number, self.language)
        return replace(content, is_picture=True)

    def drawing(self, content: PageContent) -> None:
        return None

    def crop(self, number: int, place: Rect, pixels: int = 0) -> Image.Image:
        """With all the pixels that it has."""
        image = picture_page(self.file, number)
        width, height = image.size
        return image.crop(
            (place.left * width, place.top * height, place.right * width, place.bottom * height)
        )

    def recognise(self, content: PageContent, place: Rect) -> Sequence[Run]:
        return ()  # The whole page has been through OCR.
