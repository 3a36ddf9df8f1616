"""PNG, JPEG and TIFF."""

from collections.abc import Iterator
from pathlib import Path

from stackroom.core.elements import Description, Element, Part
from stackroom.core.geometry import Box
from stackroom.documents.pages.picture_file import count_pages, open_picture, picture_page
from stackroom.documents.pages.render import as_picture
from stackroom.documents.source import ReadOptions


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    with open_picture(path) as file:
        count = count_pages(file)
        yield Description(pages=count)
        for number in range(1, count + 1):
            picture = as_picture(picture_page(file, number))
            region = Box(page=number, left=0, top=0, right=1, bottom=1)
            yield Element(kind="figure", text="", page=number, picture=picture, region=region)
