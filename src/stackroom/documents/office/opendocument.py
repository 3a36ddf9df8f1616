"""OpenDocument's text, tables and frames, which its documents and spreadsheets share."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from stackroom.core.elements import Description, Gap
from stackroom.core.errors import UnreadableError
from stackroom.documents.blocks import (
    MAX_SPAN,
    Block,
    FilledCell,
    Paragraph,
    Picture,
    placed,
    table_blocks,
)
from stackroom.documents.equations import mathml_equation
from stackroom.documents.inline import PLAIN, Style, StyledText
from stackroom.documents.markup import (
    Node,
    all_text,
    attribute,
    find,
    find_all,
    name_of,
    whole_number,
)
from stackroom.documents.office.opendocument_forms import control_texts, fieldmark_text
from stackroom.documents.office.opendocument_styles import Styles
from stackroom.documents.package import Package, resolve
from stackroom.text.dates import find_date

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
    "page-count",
    "sheet-name",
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
    created = find_date(all_text(find(meta, "meta/creation-date")))
    return Description(title=all_text(find(meta, "meta/title")).strip(), file_date=created)


def count(node: Node, name: str) -> int:
    """How far a cell or row reaches, or how often it is repeated."""
    return whole_number(attribute(node, f"number-{name}"), 1)


def cells_of(row: Node) -> list[Node]:
    return [cell for cell in row if name_of(cell) in _CELLS]


def is_drawing(node: Node) -> bool:
    return ":drawing:" in str(node.tag)


def shared_styles(package: Package) -> Node | None:
    return package.xml("styles.xml") if "styles.xml" in package else None


def styles_of(root: Node | None) -> list[Node | None]:
    return [find(root, "font-face-decls"), find(root, "styles")]


def margin_blocks(package: Package, shared: Node | None, page: Node) -> Iterator[Block]:
    """A master page's headers and footers. Left-hand pages and the first may have their own."""
    content = Content(package, Styles([*styles_of(shared), find(shared, "automatic-styles")]))
    for margin in page:
        place = name_of(margin).partition("-")[0]
        if place in ("header", "footer") and attribute(margin, "display") != "false":
            yield from placed(content.blocks(margin), place)


def _is_hidden(node: Node) -> bool:
    """A section or a field that hides text."""
    return attribute(node, "display") == "none" or attribute(node, "is-hidden") == "true"


class Content:
    def __init__(
        self, package: Package, styles: Styles, labels: Mapping[Node, str] | None = None
    ) -> None:
        """`labels` are the numbers of its numbered paragraphs."""
        self._package = package
        self._labels = labels or {}
        self._styles = styles
        self._controls: dict[str, str] = {}
        self._notes_read: Counter[str] = Counter()

    def blocks(self, container: Node, style: Style = PLAIN) -> Iterator[Block]:
        for node in container:
            yield from self.block(node, style)

    def block(self, node: Node, style: Style = PLAIN) -> Iterator[Block]:
        name = name_of(node)
        if is_drawing(node) and name != "text-box":  # Its anchor's colours are not its own.
            style = Style(ground=self._shaded(PLAIN, "graphic", node).ground)
        if name in ("p", "h"):
            yield from self._paragraph(node, style)
        elif name == "table":
            yield from table_blocks(list(self._rows(node, self._shaded(style, "table", node))))
        elif name == "frame":
            yield from self._frame(node, style)
        elif name == "forms":
            self._controls |= control_texts(node)
        elif name == "control":
            yield Paragraph(self._controls.get(attribute(node, "control"), ""))
        elif name in ("note", "annotation"):
            kind = attribute(node, "note-class") or "comment"
            self._notes_read[kind] += 1
            yield from placed(self.blocks(node), f"{kind} {self._notes_read[kind]}")
        elif name not in _UNREAD and not _is_hidden(node):
            yield from self.blocks(node, style)

    def _paragraph(self, node: Node, inherited: Style) -> Iterator[Block]:
        if any(map(_is_hidden, node.iter("{*}hidden-paragraph"))):
            return
        asides: list[Block] = []
        gathered, name = StyledText(), attribute(node, "style-name")
        self._gather(node, self._styles.applied(inherited, "paragraph", name), gathered, asides)
        text = gathered.text
        if text.strip() and (label := self._labels.get(node)):
            text = f"{label} {text}"
        names = {name, self._styles.parent_name("paragraph", name)}
        level = 0 if "Title" in names else None
        if name_of(node) == "h":
            level = whole_number(attribute(node, "outline-level"), 1)
        is_caption = bool(names & {"Caption", "Figure", "Table"})
        paragraph = Paragraph(text, level, is_caption, bold=gathered.bold)
        # A captioned picture is anchored inside its own caption.
        yield from [*asides, paragraph] if is_caption else [paragraph, *asides]

    def _gather(self, node: Node, style: Style, text: StyledText, asides: list[Block]) -> None:
        text.add(node.text or "", style)
        for child in node:
            name = name_of(child)
            if shown := self._shown(child):
                text.add(shown, replace(style, font=""))
            elif name in ("note", "annotation") or is_drawing(child):
                asides += self.block(child) if style.is_read else ()
            elif name and (name == "date" or name not in _UNREAD) and not _is_hidden(child):
                own = self._styles.applied(style, "text", attribute(child, "style-name"))
                self._gather(child, own, text, asides)
            text.add((child.tail or "").replace("\n", " "), style)

    def _shown(self, node: Node) -> str:
        """For what stands in the line, but has no text inside it."""
        name = name_of(node)
        if name == "control":
            return f" {self._controls.get(attribute(node, 'control'), '')} "
        if name == "fieldmark":
            return fieldmark_text(node)
        if name == "frame" and (embedded := find(node, "object")) is not None:
            root = self._object(embedded)
            return mathml_equation(root) if root is not None and name_of(root) == "math" else ""
        return _CHARACTERS.get(name, "")

    def _frame(self, frame: Node, style: Style) -> Iterator[Block]:
        """A frame lists alternatives, such as an object and then a picture of it."""
        alt_text = all_text(find(frame, "desc")) or all_text(find(frame, "title"))
        if (embedded := find(frame, "object")) is not None:
            yield from self._object_blocks(self._object(embedded))
        elif find(frame, "object-ole") is not None or find(frame, "plugin") is not None:
            yield Gap(reason="An embedded object or recording was not read.")
        elif images := find_all(frame, "image"):
            part = resolve("", attribute(images[-1], "href"))
            yield Picture(self._package.read(part) if part in self._package else None, alt_text)
        else:
            yield from self.blocks(frame, style)

    def _object(self, embedded: Node) -> Node | None:
        if not (address := attribute(embedded, "href")):
            return find(embedded, "*")
        part = posixpath.join(resolve("", address), "content.xml")
        return self._package.xml(part) if part in self._package else None

    def _object_blocks(self, root: Node | None) -> Iterator[Block]:
        """A chart holds its titles as paragraphs and its values as a table."""
        if root is None:
            yield Gap(reason="An object that is linked to another file was not read.")
        elif name_of(root) == "math":
            yield Paragraph(mathml_equation(root))
        else:
            for frame in find_all(root, ".//object"):
                frame.clear()  # An object may name itself.
            yield from self.blocks(root)

    def _shaded(self, style: Style, family: str, node: Node) -> Style:
        return self._styles.applied(style, family, attribute(node, "style-name"))

    def _rows(self, table: Node, style: Style) -> Iterator[list[FilledCell]]:
        for node in table:
            if name_of(node) != "table-row":
                yield from self._rows(node, style)
                continue
            row, behind = [], self._shaded(style, "table-row", node)
            for cell in cells_of(node):
                filled = FilledCell(
                    list(self.blocks(cell, self._shaded(behind, "table-cell", cell))),
                    across=min(count(cell, "columns-spanned"), MAX_SPAN),
                    down=count(cell, "rows-spanned"),
                    header=name_of(table) == "table-header-rows",
                )
                row += [filled] * min(count(cell, "columns-repeated"), MAX_SPAN)
            yield row
