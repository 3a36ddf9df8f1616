"""Word documents, as they stand with every tracked change accepted."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from stackroom.core.elements import Part
from stackroom.documents.blocks import (
    MAX_SPAN,
    Block,
    FilledCell,
    Paragraph,
    placed,
    raised,
    table_blocks,
)
from stackroom.documents.failures import damaged
from stackroom.documents.flow import Flow
from stackroom.documents.markup import (
    Node,
    attribute,
    find,
    find_all,
    name_of,
    setting,
    whole_number,
)
from stackroom.documents.office.drawing import describe, embedded_file, graphic_blocks
from stackroom.documents.office.word_styles import Numbering, Styles
from stackroom.documents.package import Package, open_package
from stackroom.documents.source import ReadOptions

_KIND = "a Word document"
# A Fallback repeats its Choice for older programs; rt is the reading printed over a character.
_UNREAD = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTES = ("footnote", "endnote", "comment")
# What an equation's layout says, in line: the sign that goes before each of these parts.
_EQUATION_SIGNS = {"den": "/", "sup": "^", "sub": "_"}


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    with open_package(path, _KIND) as package:
        main = package.main_part()
        body = find(package.xml(main), "body")
        if body is None:
            raise damaged(_KIND, "it has no body")
        yield describe(package)
        document, flow = _Document(package, main), Flow(options)
        yield from flow.parts(document.blocks(body, main))
        flow.leave_sections()
        yield from flow.parts(document.margins())


class _Document:
    def __init__(self, package: Package, main: str) -> None:
        self._package = package
        self._main = main
        self._styles = Styles(package.linked_xml(main, "styles"))
        self._numbering = Numbering(package.linked_xml(main, "numbering"))
        self._notes_read: Counter[str] = Counter()
        self._notes = {
            (kind, attribute(note, "id")): (note, part)
            for kind in _NOTES
            for part in package.linked(main, f"{kind}s")
            for note in package.xml(part)
        }

    def blocks(self, container: Node, part: str) -> Iterator[Block]:
        for node in _within(container, "p", "tbl", "altChunk"):
            if name_of(node) == "p":
                yield from self._paragraph(node, part)
            elif name_of(node) == "tbl":
                yield from table_blocks(self._rows(node, part))
            else:
                target = self._package.target(part, attribute(node, "id"))
                yield embedded_file(self._package, target)

    def margins(self) -> Iterator[Block]:
        for place in ("header", "footer"):
            for part in self._package.linked(self._main, place):
                yield from placed(self.blocks(self._package.xml(part), part), place)

    def _paragraph(self, node: Node, part: str) -> Iterator[Block]:
        asides: list[Block] = []
        text = self._text(node, part, asides)
        list_id = self._styles.setting(node, "numPr/numId")
        if list_id and find(node, "pPr/rPr/del") is None:
            depth = whole_number(self._styles.setting(node, "numPr/ilvl"), 0)
            label = self._numbering.next_label(list_id, depth)
            text = text and f"{label} {text}"
        is_caption = self._styles.name(node) == "caption"
        yield Paragraph(text, self._styles.heading_level(node), is_caption)
        yield from asides

    def _text(self, node: Node, part: str, asides: list[Block]) -> str:
        """The running text. What hangs from it, such as notes and drawings, goes to `asides`."""
        text = ""
        for child in node:
            name = name_of(child)
            if name == "t":
                text += child.text or ""
            elif name in _CHARACTERS:
                text += _CHARACTERS[name]
            elif name in ("drawing", "pict", "object"):
                asides += self._drawing(child, part)
            elif name.removesuffix("Reference") in _NOTES:
                asides += self._note(name.removesuffix("Reference"), attribute(child, "id"))
            elif name not in _UNREAD and (inner := self._text(child, part, asides)):
                is_raised = name == "r" and setting(child, "rPr/vertAlign") == "superscript"
                text += raised(inner) if is_raised else _EQUATION_SIGNS.get(name, "") + inner
        return text

    def _drawing(self, node: Node, part: str) -> Iterator[Block]:
        boxes = list(_within(node, "txbxContent"))
        inside = [block for box in boxes for block in self.blocks(box, part)]
        for box in boxes:
            box.clear()  # Its pictures have been read, and must not be found again below.
        yield from graphic_blocks(self._package, part, node)
        yield from inside
        yield from (Paragraph(attribute(art, "string")) for art in find_all(node, ".//textpath"))

    def _note(self, kind: str, note_id: str) -> Iterator[Block]:
        if found := self._notes.pop((kind, note_id), None):
            self._notes_read[kind] += 1
            yield from placed(self.blocks(*found), f"{kind} {self._notes_read[kind]}")

    def _rows(self, table: Node, part: str) -> list[list[FilledCell]]:
        rows: list[list[FilledCell]] = []
        merge_tops: dict[int, int] = {}
        for row in _within(table, "tr"):
            if find(row, "trPr/del") is not None:
                continue
            is_header = find(row, "trPr/tblHeader") is not None
            is_header &= setting(row, "trPr/tblHeader") not in ("0", "false")
            cells = [FilledCell()] * min(whole_number(setting(row, "trPr/gridBefore"), 0), MAX_SPAN)
            for cell in _within(row, "tc"):
                column = len(cells)
                across = min(whole_number(setting(cell, "tcPr/gridSpan"), 1), MAX_SPAN)
                merge = find(cell, "tcPr/vMerge")
                if merge is None or attribute(merge, "val") == "restart":
                    merge_tops[column] = len(rows)
                elif column in merge_tops:
                    top = rows[merge_tops[column]]
                    top[column] = replace(top[column], down=top[column].down + 1)
                cells.append(FilledCell(list(self.blocks(cell, part)), across, header=is_header))
                cells += [FilledCell()] * (across - 1)
            rows.append(cells)
        return rows


def _within(node: Node, *names: str) -> Iterator[Node]:
    """The outermost elements of these names, through wrappers such as content controls."""
    for child in node:
        if name_of(child) in names:
            yield child
        elif name_of(child) not in _UNREAD:
            yield from _within(child, *names)
