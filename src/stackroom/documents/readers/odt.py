"""OpenDocument text."""

from collections.abc import Iterator
from pathlib import Path

from stackroom.core.elements import Part
from stackroom.documents.flow import Flow
from stackroom.documents.inline import WHITE, Style
from stackroom.documents.markup import Node, attribute, find, find_all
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
        styles = Styles(sheets)
        content = Content(package, styles, dict(Numbering(sheets).labels(root)))
        pages = find_all(shared, "master-styles/master-page")
        margins = [block for page in pages for block in margin_blocks(package, shared, page)]
        flow = Flow(options)
        flow.note_scale(margins)
        page = Style(ground=_page_colour(root, shared, styles))
        yield from flow.parts(content.blocks(root, page))
        flow.leave_sections()
        yield from flow.parts(margins)


def _page_colour(root: Node, shared: Node | None, styles: Styles) -> str:
    """Nothing if a shape, a picture or a section may put another behind the text."""
    for part in (root, *find_all(shared, "automatic-styles"), *find_all(shared, "master-styles")):
        for node in part.iter():
            floats = attribute(node, "anchor-type") not in ("", "as-char")
            if floats and part is root:  # One in a header lies behind the body in any case.
                own = styles.properties("graphic", attribute(node, "style-name"))
                floats = own.get("run-through", "background") == "background"
            is_area = str(node.tag).endswith(("page-layout-properties", "section-properties"))
            colour = attribute(node, "background-color") not in ("", "transparent", "#ffffff")
            if floats or (is_area and (colour or attribute(node, "fill") not in ("", "none"))):
                return ""
    return WHITE
