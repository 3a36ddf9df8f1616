"""Pages and parts of pages as images."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image

from stackroom.core.errors import UnreadableError
from stackroom.documents.layout.shapes import Rect
from stackroom.documents.ocr.picture_file import open_picture, picture_page
from stackroom.documents.pdf.pdf_file import load_page, open_pdf

WHOLE_PAGE = Rect(0, 0, 1, 1)
PICTURE_PIXELS = 768  # The long side of a figure's stored crop.


def page_images(
    path: Path, format: str, pages: Iterable[int], pixels: int
) -> Iterator[Image.Image]:
    """Pages of a PDF or a picture file, as a viewer shows them, at most `pixels` on a side."""
    if format == "pdf":
        with open_pdf(path, ()) as document:
            for number in pages:
                try:
                    page = load_page(document, number)
                    yield render_part(page, WHOLE_PAGE, pixels / max(page.get_size()))
                except pdfium.PdfiumError as error:
                    raise UnreadableError("The page is corrupt.") from error
        return
    with open_picture(path) as file:
        for number in pages:
            image = picture_page(file, number)
            image.thumbnail((pixels, pixels))
            yield image


def render_part(page: pdfium.PdfPage, place: Rect, scale: float) -> Image.Image:
    """The part of a page between those fractions of it."""
    width, height = page.get_size()
    margins = (
        place.left * width,
        (1 - place.bottom) * height,
        (1 - place.right) * width,
        place.top * height,
    )
    bitmap = page.render(scale=scale, crop=margins)
    try:
        image: Image.Image = bitmap.to_pil().convert("RGB")
    finally:
        bitmap.close()
    return image


def as_picture(image: Image.Image) -> bytes:
    """An image as a figure stores it."""
    shrink = min(1, PICTURE_PIXELS / max(image.size))
    size = (max(1, round(image.width * shrink)), max(1, round(image.height * shrink)))
    stored = io.BytesIO()
    image.resize(size, reducing_gap=2).convert("RGB").save(stored, "JPEG", quality=85)
    return stored.getvalue()
