"""PowerPoint decks. A slide is a page, with no boxes: only PowerPoint knows where words fall."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from stackroom.core import limits
from stackroom.core.elements import Element, Gap, Part, Tick
from stackroom.core.errors import UnreadableError
from stackroom.documents.blocks import MAX_SPAN, Block, FilledCell, Paragraph, table_blocks
from stackroom.documents.failures import damaged, parsing
from stackroom.documents.flow import Flow
from stackroom.documents.markup import (
    Node,
    all_text,
    attribute,
    find,
    find_all,
    name_of,
    whole_number,
)
from stackroom.documents.office.drawing import (
    describe,
    graphic_blocks,
    is_hidden,
    paragraphs,
    styled_paragraphs,
)
from stackroom.documents.package import Package, open_package
from stackroom.documents.source import ReadOptions

_KIND = "a PowerPoint deck"
_TITLES = ("title", "ctrTitle")
_FURNITURE = ("sldNum", "hdr", "dt", "sldImg")


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    with open_package(path, _KIND) as package:
        slides = _slide_parts(package)
        yield describe(package, pages=len(slides))
        flow, xml = Flow(options), cache(package.xml)
        for page, slide in enumerate(slides, 1):
            flow.leave_sections()
            blocks = _salvaged_blocks(package, slide, xml)
            yield from (_on_page(part, page) for part in flow.parts(blocks))
            yield Tick()


def _slide_parts(package: Package) -> list[str]:
    main = package.main_part()
    deck = package.xml(main)
    if name_of(deck) != "presentation":
        raise damaged(_KIND, "it has no list of slides")
    entries = find_all(deck, "sldIdLst/sldId")
    if len(entries) > limits.MAX_PAGES:
        raise UnreadableError(f"It has more than the limit of {limits.MAX_PAGES:,} slides.")
    # An entry has two ids; the one in a namespace is the link.
    link_ids = (value for entry in entries for key, value in entry.items() if "}" in str(key))
    return [package.target(main, str(link_id)) for link_id in link_ids]


def _on_page(part: Part, page: int) -> Part:
    if isinstance(part, Element):
        return replace(part, page=page, anchors=())
    return replace(part, pages=(page,)) if isinstance(part, Gap) else part


def _salvaged_blocks(package: Package, slide: str, xml: Callable[[str], Node]) -> Iterator[Block]:
    """`xml` reads the parts that slides share. A damaged one does not cost a slide its own text."""
    templates: dict[str, Node] = {}
    try:
        with parsing(_KIND):
            for layout in package.linked(slide, "slideLayout"):
                templates = {
                    part: xml(part) for part in (layout, *package.linked(layout, "slideMaster"))
                }
    except UnreadableError as error:
        yield Gap(reason=f"A slide's layout or master was not read: {error}")
    try:
        with parsing(_KIND):
            yield from list(_slide_blocks(package, slide, templates))
    except UnreadableError as error:
        yield Gap(reason=f"A slide was not read: {error}")


def _slide_blocks(package: Package, slide: str, templates: dict[str, Node]) -> Iterator[Block]:
    """`templates` are its layout and then its master, by part."""
    root = package.xml(slide)
    if root.get("show") in ("0", "false"):
        yield Paragraph("Hidden slide", level=0)
    shapes = _shapes(find(root, "cSld/spTree"))
    for shape in sorted(shapes, key=lambda shape: _role(shape) not in _TITLES):
        yield from _shape_blocks(package, slide, shape, _list_styles(shape, [*templates.values()]))
    yield from _standing_blocks(package, root, templates)
    if (background := find(root, "cSld/bg")) is not None:
        yield from graphic_blocks(package, slide, background)
    notes = _shapes(find(package.linked_xml(slide, "notesSlide"), "cSld/spTree"))
    yield from _aside("Notes", [text for shape in notes for text in paragraphs(shape)])
    comments = package.linked_xml(slide, "comments")
    remarks = [*map(all_text, find_all(comments, "cm/text")), *paragraphs(comments)]
    yield from _aside("Comments", remarks)


def _standing_blocks(package: Package, slide: Node, templates: dict[str, Node]) -> Iterator[Block]:
    """What shows on every slide, and so is read once. A placeholder's text is only a prompt."""
    above = slide
    for part, template in templates.items():
        if attribute(above, "showMasterSp") in ("0", "false"):
            return
        for shape in _shapes(find(template, "cSld/spTree")):
            if _placeholder(shape) is None:
                yield from (Paragraph(text, place="footer") for text in paragraphs(shape))
                yield from graphic_blocks(package, part, shape)
        above = template


def _list_styles(shape: Node, templates: Sequence[Node]) -> list[Node]:
    """Those that a placeholder takes from its twin in the layout, and then from the master."""
    index = attribute(_placeholder(shape), "idx")
    if not index or _role(shape) not in ("", "body", "obj", "subTitle"):
        return []
    styles = []
    for depth, template in enumerate(templates):
        for twin in _shapes(find(template, "cSld/spTree")):
            if _role(twin) == "body" if depth else attribute(_placeholder(twin), "idx") == index:
                styles += find_all(twin, "txBody/lstStyle")
        styles += find_all(template, "txStyles/bodyStyle")
    return styles


def _aside(heading: str, texts: list[str]) -> Iterator[Block]:
    if "".join(texts).strip():
        yield Paragraph(heading, level=2)
        yield from map(Paragraph, texts)


def _shapes(group: Node | None) -> Iterator[Node]:
    for shape in find_all(group, "*"):
        if is_hidden(shape):
            continue
        if name_of(shape) in ("grpSp", "AlternateContent", "Choice"):
            yield from _shapes(shape)
        elif name_of(shape) in ("sp", "pic", "graphicFrame") and _role(shape) not in _FURNITURE:
            yield shape


def _placeholder(shape: Node) -> Node | None:
    return find(shape, "*/nvPr/ph")


def _role(shape: Node) -> str:
    return attribute(_placeholder(shape), "type")


def _shape_blocks(
    package: Package, slide: str, shape: Node, list_styles: Sequence[Node]
) -> Iterator[Block]:
    if (table := find(shape, ".//tbl")) is not None:
        rows = [list(map(_cell, find_all(row, "tc"))) for row in find_all(table, "tr")]
        yield from table_blocks(rows)
    elif _role(shape) in _TITLES:
        yield Paragraph(" ".join(paragraphs(shape)), level=1)
    else:
        place = "footer" if _role(shape) == "ftr" else ""
        yield from (Paragraph(text, place=place) for text in paragraphs(shape, list_styles))
    yield from graphic_blocks(package, slide, shape)


def _cell(cell: Node) -> FilledCell:
    return FilledCell(
        list(styled_paragraphs(cell)),
        across=min(whole_number(attribute(cell, "gridSpan"), 1), MAX_SPAN),
        down=whole_number(attribute(cell, "rowSpan"), 1),
    )
