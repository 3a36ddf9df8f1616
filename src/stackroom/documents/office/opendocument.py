"""OpenDocument's text, tables and frames, which its documents and spreadsheets share."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Mapping

from stackroom.core.elements import Description, Gap
from stackroom.core.errors import UnreadableError
from stackroom.documents.blocks import (
    MAX_SPAN,
    Block,
    FilledCell,
    Paragraph,
    Picture,
    placed,
    raised,
    table_blocks,
)
from stackroom.documents.markup import (
    Node,
    all_text,
    attribute,
    find,
    find_all,
    name_of,
    whole_number,
)
from stackroom.documents.package import Package, resolve

_MANIFEST = "META-INF/manifest.xml"
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}
# Deleted text is kept under tracked-changes; the others hold settings and alternatives.
_UNREAD = {
    "tracked-changes",
    "note-citation",
    "ruby-text",
    "creator",
    "date",
    "page-number",
    "number",
}
_CELLS = ("table-cell", "covered-table-cell")


def describe(package: Package) -> Description:
    if _MANIFEST in package and b"encryption-data" in package.read(_MANIFEST):
        raise UnreadableError(
            "A password is needed, and --passwords cannot open OpenDocument files. "
            "Save a copy without the password."
        )
    meta = package.xml("meta.xml") if "meta.xml" in package else None
    return Description(title=all_text(find(meta, "meta/title")).strip())


def count(node: Node, name: str) -> int:
    """How far a cell or row reaches, or how often it is repeated."""
    return whole_number(attribute(node, f"number-{name}"), 1)


def cells_of(row: Node) -> list[Node]:
    return [cell for cell in row if name_of(cell) in _CELLS]


class Content:
    def __init__(
        self, package: Package, styles: Node | None = None, labels: Mapping[Node, str] | None = None
    ) -> None:
        """`labels` are the numbers of its numbered paragraphs."""
        self._package = package
        self._labels = labels or {}
        self._styles = {attribute(style, "name"): style for style in find_all(styles, "style")}
        self._notes_read: Counter[str] = Counter()

    def blocks(self, container: Node) -> Iterator[Block]:
        for node in container:
            yield from self.block(node)

    def block(self, node: Node) -> Iterator[Block]:
        name = name_of(node)
        if name in ("p", "h"):
            yield from self._paragraph(node)
        elif name == "table":
            yield from table_blocks(list(self._rows(node)))
        elif name == "frame":
            yield from self._frame(node)
        elif name in ("note", "annotation"):
            kind = attribute(node, "note-class") or "comment"
            self._notes_read[kind] += 1
            yield from placed(self.blocks(node), f"{kind} {self._notes_read[kind]}")
        elif name not in _UNREAD:
            yield from self.blocks(node)

    def _paragraph(self, node: Node) -> Iterator[Block]:
        asides: list[Block] = []
        text = self._text(node, asides)
        if text and (label := self._labels.get(node)):
            text = f"{label} {text}"
        style = attribute(node, "style-name")
        style = attribute(self._styles.get(style), "parent-style-name") or style
        level = 0 if style == "Title" else None
        if name_of(node) == "h":
            level = whole_number(attribute(node, "outline-level"), 1)
        paragraph = Paragraph(text, level, is_caption=style in ("Caption", "Figure", "Table"))
        # A captioned picture is anchored inside its own caption.
        yield from [*asides, paragraph] if paragraph.is_caption else [paragraph, *asides]

    def _text(self, node: Node, asides: list[Block]) -> str:
        text = node.text or ""
        for child in node:
            name = name_of(child)
            if name in _CHARACTERS:
                text += _CHARACTERS[name]
            elif name in ("note", "annotation") or ":drawing:" in str(child.tag):
                asides += self.block(child)
            elif name and (name == "date" or name not in _UNREAD):
                inner = self._text(child, asides)
                text += raised(inner) if self._is_raised(child) else inner
            text += (child.tail or "").replace("\n", " ")
        return text

    def _is_raised(self, span: Node) -> bool:
        style = find(self._styles.get(attribute(span, "style-name")), "text-properties")
        return attribute(style, "text-position").startswith(("super", *"123456789"))

    def _frame(self, frame: Node) -> Iterator[Block]:
        """A frame lists alternatives, such as an object and then a picture of it."""
        alt_text = all_text(find(frame, "desc")) or all_text(find(frame, "title"))
        if (embedded := find(frame, "object")) is not None:
            yield from self._object(resolve("", attribute(embedded, "href")))
        elif find(frame, "object-ole") is not None or find(frame, "plugin") is not None:
            yield Gap(reason="An embedded object or recording was not read.")
        elif images := find_all(frame, "image"):
            part = resolve("", attribute(images[-1], "href"))
            yield Picture(self._package.read(part) if part in self._package else None, alt_text)
        else:
            yield from self.blocks(frame)

    def _object(self, folder: str) -> Iterator[Block]:
        """A chart holds its titles as paragraphs and its values as a table."""
        part = posixpath.join(folder, "content.xml")
        root = self._package.xml(part) if part in self._package else None
        if root is None:
            yield Gap(reason="An object that is linked to another file was not read.")
        elif name_of(root) == "math":
            yield Paragraph(all_text(find(root, ".//annotation")) or all_text(root))
        else:
            for frame in find_all(root, ".//object"):
                frame.clear()  # An object may name itself.
            yield from self.blocks(root)

    def _rows(self, table: Node) -> Iterator[list[FilledCell]]:
        for node in table:
            if name_of(node) != "table-row":
                yield from self._rows(node)
                continue
            row = []
            for cell in cells_of(node):
                filled = FilledCell(
                    list(self.blocks(cell)),
                    across=min(count(cell, "columns-spanned"), MAX_SPAN),
                    down=count(cell, "rows-spanned"),
                    header=name_of(table) == "table-header-rows",
                )
                row += [filled] * min(count(cell, "columns-repeated"), MAX_SPAN)
            yield row
