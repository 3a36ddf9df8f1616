"""OpenDocument text."""

from collections.abc import Iterator
from pathlib import Path

from stackroom.core.elements import Part
from stackroom.documents.blocks import placed
from stackroom.documents.flow import Flow
from stackroom.documents.markup import attribute, find, find_all, name_of
from stackroom.documents.office.opendocument import Content, describe
from stackroom.documents.office.opendocument_lists import Numbering
from stackroom.documents.package import open_package
from stackroom.documents.source import ReadOptions


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    with open_package(path, "an OpenDocument text") as package:
        yield describe(package)
        root = package.xml("content.xml")
        styles = package.xml("styles.xml") if "styles.xml" in package else None
        own_styles = find(root, "automatic-styles")
        labels = dict(Numbering([find(styles, "styles"), own_styles]).labels(root))
        content, flow = Content(package, own_styles, labels), Flow(options)
        yield from flow.parts(content.blocks(root))
        flow.leave_sections()
        for place in ("header", "footer"):
            for margin in find_all(styles, "master-styles/master-page/*"):
                # Left-hand pages and the first page may have their own.
                if name_of(margin).startswith(place) and attribute(margin, "display") != "false":
                    yield from flow.parts(placed(content.blocks(margin), place))
