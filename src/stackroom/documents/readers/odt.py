"""OpenDocument text."""

from collections.abc import Iterator
from pathlib import Path

from stackroom.core.elements import Part
from stackroom.documents.flow import Flow
from stackroom.documents.markup import find, find_all
from stackroom.documents.office.opendocument import (
    Content,
    describe,
    margin_blocks,
    shared_styles,
    styles_of,
)
from stackroom.documents.office.opendocument_lists import Numbering
from stackroom.documents.office.opendocument_styles import Styles
from stackroom.documents.package import open_package
from stackroom.documents.source import ReadOptions


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    with open_package(path, "an OpenDocument text") as package:
        yield describe(package)
        root, shared = package.xml("content.xml"), shared_styles(package)
        sheets = [*styles_of(shared), *styles_of(root), find(root, "automatic-styles")]
        content = Content(package, Styles(sheets), dict(Numbering(sheets).labels(root)))
        pages = find_all(shared, "master-styles/master-page")
        margins = [block for page in pages for block in margin_blocks(package, shared, page)]
        flow = Flow(options)
        flow.note_scale(margins)
        yield from flow.parts(content.blocks(root))
        flow.leave_sections()
        yield from flow.parts(margins)
