"""All that an Excel sheet says besides its cells: merges, hidden parts, margins and controls."""

import io
import re
from collections.abc import Iterator
from typing import IO

from stackroom.documents.blocks import Paragraph
from stackroom.documents.failures import damaged
from stackroom.documents.markup import (
    Node,
    all_text,
    attribute,
    find,
    find_all,
    name_of,
    parse_xml,
    whole_number,
)
from stackroom.documents.package import Package
from stackroom.documents.spreadsheets.page_margins import margin_paragraphs
from stackroom.documents.symbols import tick_box
from stackroom.documents.tables.cells import Cell

Position = tuple[int, int]  # Row and column, from 0.

_REFERENCE = re.compile(r"\$?([A-Z]{1,3})\$?(\d+)")
_CELLS_START = re.compile(rb"<(?:\w+:)?sheetData\s*>")
_CELLS_END = re.compile(rb"</(?:\w+:)?sheetData\s*>")
_CHUNK_BYTES = 2**22
_MAX_COLUMNS = 16_384


class SheetSettings:
    def __init__(self, package: Package, part: str) -> None:
        with package.open(part) as file:
            self.root = parse_xml(io.BytesIO(_without_cells(file)))
        self.merges: dict[Position, Cell] = {}
        for merge in find_all(self.root, "mergeCells/mergeCell"):
            (top, left), (bottom, right) = corners(attribute(merge, "ref"))
            self.merges[top, left] = Cell(across=right - left + 1, down=bottom - top + 1)
        self.hidden_columns = {
            column
            for node in find_all(self.root, "cols/col")
            if _is_hidden(node)
            for column in range(
                whole_number(node.get("min"), 1) - 1,
                min(whole_number(node.get("max"), 1), _MAX_COLUMNS),
            )
        }
        tables = list(map(package.xml, package.linked(part, "table")))
        self._tables = [corners(attribute(table, "ref")) for table in tables]
        self._has_picture = find(self.root, "picture") is not None
        owners = [self.root, *tables]
        filters = (node for owner in owners for node in find_all(owner, "autoFilter") if len(node))
        self._filtered = [corners(attribute(node, "ref")) for node in filters]
        self._controls = [
            shape
            for drawing in package.linked(part, "vmlDrawing")
            for shape in _legacy_drawing(package.read(drawing)).iter("{*}shape")
            if "visibility:hidden" not in shape.get("style", "").replace(" ", "")
        ]

    def hides(self, row: Node, number: int) -> bool:
        """A row that a filter leaves out is only out of view."""
        filtered = (top <= number <= bottom for (top, _), (bottom, _) in self._filtered)
        return _is_hidden(row) and not any(filtered)

    def may_colour(self, row: int, column: int) -> bool:
        """Whether a table's style or a background picture may lie behind a cell with no fill."""
        inside = (a[0] <= row <= b[0] and a[1] <= column <= b[1] for a, b in self._tables)
        return self._has_picture or any(inside)

    def margins(self) -> Iterator[Paragraph]:
        for node in find_all(self.root, "headerFooter/*"):
            place = "header" if name_of(node).endswith("Header") else "footer"
            yield from margin_paragraphs(node.text or "", place)

    def tick_boxes(self) -> Iterator[tuple[Position, str]]:
        """Each with its label, at the cell that it starts in."""
        for shape, data, place in self._controls_of("Checkbox", "Radio"):
            label = " ".join(all_text(find(shape, "textbox")).split())
            yield place, f"{tick_box(all_text(find(data, 'Checked')).strip() == '1')} {label}"

    def drop_downs(self) -> Iterator[tuple[Position, str, int]]:
        """Each with the range of cells that lists its entries, and the index of the chosen one."""
        for _, data, place in self._controls_of("Drop", "List"):
            if index := whole_number(all_text(find(data, "Sel")), 0):
                yield place, all_text(find(data, "FmlaRange")).strip(), index - 1

    def _controls_of(self, *kinds: str) -> Iterator[tuple[Node, Node, Position]]:
        for shape in self._controls:
            data = find(shape, "ClientData")
            if data is not None and data.get("ObjectType") in kinds:
                # A column and an offset into it, then a row and one; then so for the far corner.
                anchor = [int(n) for n in re.findall(r"\d+", all_text(find(data, "Anchor")))]
                left, _, top, _, _, _, bottom, _ = [*anchor, *[0] * 8][:8]
                yield shape, data, ((top + max(top, bottom)) // 2, left)


def position(reference: str) -> Position:
    match = _REFERENCE.fullmatch(reference)
    if not match:
        raise damaged("a workbook", f"{reference!r} is not a cell")
    column = 0
    for letter in match[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(match[2]) - 1, column - 1


def corners(cells: str) -> tuple[Position, Position]:
    """Of a range such as "B2:D9", "B:D" or "B2"."""
    first, _, last = cells.replace("$", "").partition(":")
    if first.isalpha():
        first, last = f"{first}1", f"{last}{2**20}"
    elif first.isdecimal():
        first, last = f"A{first}", f"XFD{last}"
    return position(first), position(last or first)


def _is_hidden(line: Node) -> bool:
    """A row or column of a collapsed group is only out of view."""
    is_flat = re.fullmatch(r"0\.?0*", line.get("ht") or line.get("width", ""))
    is_hidden = line.get("hidden") in ("1", "true") or bool(is_flat)
    return is_hidden and not whole_number(line.get("outlineLevel"), 0)


def _without_cells(file: IO[bytes]) -> bytes:
    """Most settings follow the cells. A search passes over those without parsing them twice."""
    window = b""
    while not (start := _CELLS_START.search(window)):
        if not (chunk := file.read(_CHUNK_BYTES)):
            return window
        window += chunk
    head = window[: start.end()]
    while not (end := _CELLS_END.search(window)):
        if not (chunk := file.read(_CHUNK_BYTES)):
            raise damaged("a workbook", "a sheet is cut short")
        window = window[-64:] + chunk
    return head + window[end.start() :] + file.read()


def _legacy_drawing(data: bytes) -> Node:
    """Excel leaves line breaks unclosed in it, as in HTML."""
    return parse_xml(io.BytesIO(data), recover=True)
