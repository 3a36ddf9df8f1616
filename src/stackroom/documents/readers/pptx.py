"""PowerPoint decks. A slide is a page, with no boxes: only PowerPoint knows where words fall."""

from collections.abc import Callable, Iterator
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
    Backdrop,
    describe,
    graphic_blocks,
    paragraphs,
    styled_paragraphs,
)
from stackroom.documents.office.slide import TITLES, Slide, role_of, shapes_in
from stackroom.documents.office.theme import CLEAR, fill_colour, fill_of
from stackroom.documents.package import Package, open_package
from stackroom.documents.source import ReadOptions

_KIND = "a PowerPoint deck"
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
    theme = None
    try:
        with parsing(_KIND):
            for layout in package.linked(slide, "slideLayout"):
                masters = package.linked(layout, "slideMaster")
                templates = {part: xml(part) for part in (layout, *masters)}
                theme = next((xml(t) for m in masters for t in package.linked(m, "theme")), None)
    except UnreadableError as error:
        yield Gap(reason=f"A slide's layout or master was not read: {error}")
    try:
        with parsing(_KIND):
            size = find(xml(package.main_part()), "sldSz")
            yield from list(_slide_blocks(package, slide, templates, theme, size))
    except UnreadableError as error:
        yield Gap(reason=f"A slide was not read: {error}")


def _slide_blocks(
    package: Package, part: str, templates: dict[str, Node], theme: Node | None, size: Node | None
) -> Iterator[Block]:
    """`templates` are its layout and then its master, by part."""
    root = package.xml(part)
    if root.get("show") in ("0", "false"):
        yield Gap(
            reason="Hidden slides were left out. Unhide them to have them read.", is_hidden=True
        )
        return
    slide = Slide(root, [*templates.values()], theme, size)
    for shape in sorted(_content(root), key=lambda shape: role_of(shape) not in TITLES):
        if not slide.is_beside_it(shape):
            yield from _shape_blocks(package, part, shape, slide)
        elif name_of(shape) != "sp" or "".join(paragraphs(shape)).strip():
            yield Gap(
                reason="What lies beside a slide was left out. Move it on to have it read.",
                is_hidden=True,
            )
    for number, shape in slide.standing_shapes():  # They are on every slide, and so are read once.
        if not slide.is_beside_it(shape):
            texts = paragraphs(shape, (), slide.backdrop(shape))
            yield from (Paragraph(text, place="footer") for text in texts)
            yield from graphic_blocks(package, [*templates][number], shape)
    if (background := find(root, "cSld/bg")) is not None:
        yield from graphic_blocks(package, part, background)
    notes = _content(package.linked_xml(part, "notesSlide"))
    yield from _aside("Notes", [text for shape in notes for text in paragraphs(shape)])
    comments = package.linked_xml(part, "comments")
    remarks = [*map(all_text, find_all(comments, "cm/text")), *paragraphs(comments)]
    yield from _aside("Comments", remarks)


def _aside(heading: str, texts: list[str]) -> Iterator[Block]:
    if "".join(texts).strip():
        yield Paragraph(heading, level=2)
        yield from map(Paragraph, texts)


def _content(owner: Node | None) -> list[Node]:
    return [shape for shape in shapes_in(owner) if role_of(shape) not in _FURNITURE]


def _shape_blocks(package: Package, part: str, shape: Node, slide: Slide) -> Iterator[Block]:
    backdrop = slide.backdrop(shape)
    if (table := find(shape, ".//tbl")) is not None:
        if find(table, "tblPr/*") is not None:  # Its style may colour any cell.
            backdrop = replace(backdrop, ground=str)
        rows = (find_all(row, "tc") for row in find_all(table, "tr"))
        yield from table_blocks([[_cell(cell, backdrop) for cell in row] for row in rows])
    elif role_of(shape) in TITLES:
        yield Paragraph(" ".join(paragraphs(shape, (), backdrop)), level=1)
    else:
        place = "footer" if role_of(shape) == "ftr" else ""
        texts = paragraphs(shape, slide.list_styles(shape), backdrop)
        yield from (Paragraph(text, place=place) for text in texts)
    yield from graphic_blocks(package, part, shape)


def _cell(cell: Node, backdrop: Backdrop) -> FilledCell:
    if (own := fill_colour(fill_of(find(cell, "tcPr")), backdrop.colours)) != CLEAR:
        backdrop = replace(backdrop, ground=lambda: own)
    return FilledCell(
        list(styled_paragraphs(cell, (), backdrop)),
        across=min(whole_number(attribute(cell, "gridSpan"), 1), MAX_SPAN),
        down=whole_number(attribute(cell, "rowSpan"), 1),
    )
