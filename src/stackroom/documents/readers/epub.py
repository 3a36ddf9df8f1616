"""EPUB books: their chapters in reading order."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from stackroom.core.elements import Description, Gap, Part
from stackroom.core.errors import UnreadableError
from stackroom.documents.blocks import Block
from stackroom.documents.flow import Flow
from stackroom.documents.markup import all_text, attribute, find, find_all
from stackroom.documents.package import Package, open_package, resolve
from stackroom.documents.readers.html import decode_page, html_blocks
from stackroom.documents.source import ReadOptions
from stackroom.text.dates import find_date

_ENCRYPTION = "META-INF/encryption.xml"


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    with open_package(path, "an EPUB book") as package:
        main = attribute(find(package.xml("META-INF/container.xml"), ".//rootfile"), "full-path")
        book = package.xml(main)
        files = {
            attribute(item, "id"): resolve(main, attribute(item, "href"))
            for item in find_all(book, "manifest/item")
        }
        order = (attribute(entry, "idref") for entry in find_all(book, "spine/itemref"))
        chapters = [files.get(item, item) for item in order]
        if _encrypted(package).intersection(chapters):
            raise UnreadableError("The book is locked with DRM.")
        yield Description(
            title=all_text(find(book, ".//title")).strip(),
            file_date=find_date(all_text(find(book, ".//date"))),
        )
        yield from Flow(options).parts(
            block for part in chapters for block in _chapter(package, part)
        )


def _encrypted(package: Package) -> set[str]:
    listing = package.xml(_ENCRYPTION) if _ENCRYPTION in package else None
    return {resolve("", attribute(node, "URI")) for node in find_all(listing, ".//CipherReference")}


def _chapter(package: Package, part: str) -> Iterator[Block]:
    try:
        page = decode_page(package.read(part))
    except UnreadableError as error:
        yield Gap(reason=f"The chapter {part} was not read: {error}")
        return
    blocks = html_blocks(page, partial(_linked_file, package, part))
    yield from (block for block in blocks if not isinstance(block, Description))


def _linked_file(package: Package, chapter: str, source: str) -> bytes | None:
    part = resolve(chapter, source)
    return package.read(part) if part in package else None
