"""Word documents, as they are shown with every tracked change accepted."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from stackroom.core.elements import Part
from stackroom.documents.blocks import (
    MAX_SPAN,
    Block,
    FilledCell,
    Paragraph,
    placed,
    table_blocks,
)
from stackroom.documents.equations import office_equation
from stackroom.documents.failures import damaged
from stackroom.documents.flow import Flow
from stackroom.documents.inline import PLAIN, Style, StyledText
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
from stackroom.documents.office.fields import form_field, is_on, symbol_field
from stackroom.documents.office.word_numbering import Numbering
from stackroom.documents.office.word_styles import Styles, page_colour
from stackroom.documents.package import Package, open_package
from stackroom.documents.source import ReadOptions
from stackroom.documents.symbols import tick_box

_KIND = "a Word document"
# A Fallback repeats its Choice for older programs; rt is the reading printed over a character.
_UNREAD = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTES = ("footnote", "endnote", "comment")


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    with open_package(path, _KIND) as package:
        main = package.main_part()
        body = find(package.xml(main), "body")
        if body is None:
            raise damaged(_KIND, "it has no body")
        yield describe(package)
        document, flow = _Document(package, main, body), Flow(options)
        margins = list(document.margins())
        flow.note_scale(margins)
        yield from flow.parts(document.blocks(body, main))
        flow.leave_sections()
        yield from flow.parts(margins)


@dataclass(slots=True)
class _Draft:
    """A paragraph being read."""

    part: str
    style_id: str
    ground: str
    text: StyledText = field(default_factory=StyledText)
    asides: list[Block] = field(default_factory=list)  # Its notes and drawings.
    instruction: str = ""  # Of the latest field.


class _Document:
    def __init__(self, package: Package, main: str, body: Node) -> None:
        margins = map(package.xml, package.linked(main, "header", "footer"))
        self._page_colour = page_colour(body.getroottree().getroot(), margins)
        self._package = package
        self._main = main
        self._styles = Styles(package.linked_xml(main, "styles"))
        self._numbering = Numbering(package.linked_xml(main, "numbering"), self._styles)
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
        draft = _Draft(
            part, setting(node, "pPr/pStyle"), self._styles.ground(node, self._page_colour)
        )
        self._gather(node, draft, PLAIN)
        text = draft.text.text
        mark = self._styles.of_run(find(node, "pPr"), draft.style_id)
        if find(node, "pPr/rPr/del") is None and (text or not mark.hidden):
            label = self._numbering.next_label(node)
            text = f"{label} {text}" if label and text.strip() else text
        is_caption = self._styles.name(node) == "caption"
        yield Paragraph(text, self._styles.heading_level(node), is_caption, bold=draft.text.bold)
        yield from draft.asides

    def _gather(self, node: Node, draft: _Draft, style: Style) -> None:
        for child in node:
            name = name_of(child)
            if name == "r":
                self._gather(child, draft, self._styles.of_run(child, draft.style_id, draft.ground))
            elif name == "commentReference":  # Older versions of Word format its mark as hidden.
                draft.asides += self._note("comment", attribute(child, "id"))
            elif name in _UNREAD or not style.is_read:
                continue
            elif name in ("drawing", "pict", "object"):
                draft.asides += self._drawing(child, draft.part)
            elif name in ("footnoteReference", "endnoteReference"):
                draft.asides += self._note(name.removesuffix("Reference"), attribute(child, "id"))
            elif name == "t":
                draft.text.add(child.text or "", style)
            elif name == "sym":
                sign = chr(int(attribute(child, "char") or "20", 16))
                draft.text.add(sign, replace(style, font=attribute(child, "font")))
            elif name == "instrText":
                draft.instruction += child.text or ""
            elif name == "fldChar":
                shown = "".join(map(form_field, find_all(child, "ffData")))
                if attribute(child, "fldCharType") == "end":
                    shown = symbol_field(draft.instruction)
                draft.text.add(shown, replace(style, font=""))
                draft.instruction = ""
            elif shown := _shown(child):
                draft.text.add(shown, replace(style, font=""))
            else:
                self._gather(child, draft, style)

    def _drawing(self, node: Node, part: str) -> Iterator[Block]:
        if attribute(find(node, "*/docPr"), "hidden") in ("1", "true"):
            return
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
            if find(row, "trPr/del") is not None or is_on(find(row, "trPr/hidden")):
                continue
            is_header = is_on(find(row, "trPr/tblHeader"))
            cells = [FilledCell()] * min(whole_number(setting(row, "trPr/gridBefore"), 0), MAX_SPAN)
            merge_left = 0
            for cell in _within(row, "tc"):
                column = len(cells)
                across = min(whole_number(setting(cell, "tcPr/gridSpan"), 1), MAX_SPAN)
                if not _continues(cell, "hMerge"):
                    merge_left = column
                elif cells:
                    left = cells[merge_left]
                    cells[merge_left] = replace(left, across=left.across + across)
                if not _continues(cell, "vMerge"):
                    merge_tops[column] = len(rows)
                elif column in merge_tops:
                    top = rows[merge_tops[column]]
                    top[column] = replace(top[column], down=top[column].down + 1)
                cells.append(FilledCell(list(self.blocks(cell, part)), across, header=is_header))
                cells += [FilledCell()] * (across - 1)
            rows.append(cells)
        return rows


def _shown(node: Node) -> str:
    """For what Word draws from its settings, and not from text inside it."""
    name = name_of(node)
    if name == "oMath":
        return office_equation(node)
    if name == "oMathPara":
        return "\n".join(map(office_equation, find_all(node, "oMath")))
    if name == "sdt" and (box := find(node, "sdtPr/checkbox")) is not None:
        return f" {tick_box(is_on(find(box, 'checked')))} "
    if name == "fldSimple" and not len(node):
        return symbol_field(attribute(node, "instr"))
    return _CHARACTERS.get(name, "")


def _continues(cell: Node, merge: str) -> bool:
    mark = find(cell, f"tcPr/{merge}")
    return mark is not None and attribute(mark, "val") != "restart"


def _within(node: Node, *names: str) -> Iterator[Node]:
    """The outermost elements of these names, through wrappers such as content controls."""
    for child in node:
        if name_of(child) in names:
            yield child
        elif name_of(child) not in _UNREAD:
            yield from _within(child, *names)
