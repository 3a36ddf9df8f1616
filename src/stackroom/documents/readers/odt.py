"""OpenDocument text."""

from collections.abc import Iterator
from pathlib import Path

from stackroom.core.elements import Part
from stackroom.documents.blocks import placed
from stackroom.documents.flow import Flow
from stackroom.documents.markup import find, find_all
from stackroom.documents.office.opendocument import Content, describe
from stackroom.documents.package import open_package
from stackroom.documents.source import ReadOptions


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    with open_package(path, "an OpenDocument text") as package:
        yield describe(package)
        root = package.xml("content.xml")
        content, flow = Content(package, find(root, "automatic-styles")), Flow(options)
        yield from flow.parts(content.blocks(root))
        flow.leave_sections()
        styles = package.xml("styles.xml") if "styles.xml" in package else None
        for place in ("header", "footer"):
            for margin in find_all(styles, f"master-styles/master-page/{place}"):
                yield from flow.parts(placed(content.blocks(margin), place))
