"""OpenDocument spreadsheets, a row at a time. They store each cell as it is shown."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import groupby, takewhile

from stackroom.core.elements import Element, Gap, Part
from stackroom.documents.blocks import Block, Paragraph
from stackroom.documents.cells import Cell
from stackroom.documents.flow import Flow
from stackroom.documents.inline import PLAIN
from stackroom.documents.markup import Node, attribute, find, find_all, name_of, stream_xml
from stackroom.documents.office.opendocument import (
    Content,
    cells_of,
    count,
    describe,
    margin_blocks,
    shared_styles,
    styles_of,
)
from stackroom.documents.office.opendocument_styles import Styles
from stackroom.documents.package import Package
from stackroom.documents.sheets import Sheet, cell_name
from stackroom.documents.source import ReadOptions

_MAX_COLUMNS = 16_384
_MAX_REPEATED_CELLS = 1_000_000  # A few bytes can ask for a row to be repeated without end.
_STYLES = ("font-face-decls", "automatic-styles")


def read_ods(package: Package, options: ReadOptions) -> Iterator[Part]:
    yield describe(package)
    flow, shared = Flow(options), shared_styles(package)
    head = stream_xml(package.open("content.xml"), *_STYLES, "table-row")
    own = map(deepcopy, takewhile(lambda node: name_of(node) in _STYLES, head))
    styles = Styles([*styles_of(shared), *own])
    nodes = stream_xml(package.open("content.xml"), "table-row", "table-column", "shapes", "forms")
    for (name, style), sheet_nodes in groupby(nodes, key=_sheet_of):
        settings = styles.properties("table", style)
        sheet = Sheet(name, hidden=settings.get("display") == "false")
        for page in find_all(shared, "master-styles/master-page"):
            if attribute(page, "name") == settings.get("master-page-name", "Default"):
                sheet.margins += margin_blocks(package, shared, page)
        reader = _SheetReader(sheet, Content(package, styles), styles)
        yield from sheet.parts(reader.rows(sheet_nodes), flow, reader.extras)
        yield from reader.comments


def _sheet_of(node: Node) -> tuple[str, str]:
    table = next(node.iterancestors("{*}table"), None)
    return attribute(table, "name"), attribute(table, "style-name")


def _is_hidden(line: Node) -> bool:
    """A row or column that a filter leaves out, or a collapsed group holds, is only out of view."""
    is_grouped = any(name_of(above).endswith("-group") for above in line.iterancestors())
    return attribute(line, "visibility") == "collapse" and not is_grouped


class _SheetReader:
    def __init__(self, sheet: Sheet, content: Content, styles: Styles) -> None:
        self._sheet = sheet
        self._content = content
        self._styles = styles
        self._column_styles: list[str] = []
        self._hidden_columns: set[int] = set()
        self.extras: list[Block] = []
        self.comments: list[Element] = []

    def rows(self, nodes: Iterator[Node]) -> Iterator[list[Cell]]:
        row, name = 0, self._sheet.name
        for node in nodes:
            if name_of(node) == "table-column":
                self._add_columns(node)
            if name_of(node) in ("shapes", "forms"):
                self.extras += self._content.block(node)
            if name_of(node) != "table-row":
                continue
            cells, repeats = dict(self._cells(node, row)), count(node, "rows-repeated")
            shown = min(repeats, _MAX_REPEATED_CELLS // (max(cells) + 1) if cells else 100)
            for number in range(row, row + shown):
                yield [
                    replace(cells.get(column, Cell()), anchor=cell_name(name, number, column))
                    for column in range(max(cells, default=-1) + 1)
                ]
            if cells and shown < repeats:
                place = cell_name(name, row + shown, 0)
                self.extras.append(
                    Gap(reason=f"Further copies of a row, from {place}, were not read.")
                )
            row += repeats

    def _add_columns(self, node: Node) -> None:
        start = len(self._column_styles)
        added = range(start, min(start + count(node, "columns-repeated"), _MAX_COLUMNS))
        self._column_styles += [attribute(node, "default-cell-style-name")] * len(added)
        self._hidden_columns.update(added if _is_hidden(node) else ())

    def _cells(self, node: Node, row: int) -> Iterator[tuple[int, Cell]]:
        column, is_hidden = 0, _is_hidden(node)
        for cell in cells_of(node):
            end = min(column + count(cell, "columns-repeated"), _MAX_COLUMNS)
            shown = self._shown(cell, row, column)
            for place in range(column, end) if shown.text else ():
                if is_hidden or place in self._hidden_columns:
                    self._sheet.leave_out(row, place, "hidden")
                else:
                    yield place, shown
            column = end

    def _shown(self, cell: Node, row: int, column: int) -> Cell:
        if name_of(cell) == "covered-table-cell":  # What it held before the merge.
            return Cell()
        name = attribute(cell, "style-name") or "".join(self._column_styles[column : column + 1])
        style = self._styles.applied(PLAIN, "table-cell", name)
        words = []
        for block in self._content.blocks(cell, style):
            if not isinstance(block, Paragraph):
                self.extras.append(block)
            elif block.place:
                self.comments.append(self._sheet.comment(row, column, block.text))
            else:
                words += block.text.split()
        text = " ".join(words)
        is_bare = find(cell, "p") is None and style.is_read  # Its writer stored only the value.
        date = attribute(cell, "date-value").removesuffix("T00:00:00").replace("T", " ")
        # As for Excel, a date in figures becomes an ISO date.
        if date and (text or is_bare) and not re.search(r"[^\W\d]{3}", text):
            text = date
        elif is_bare and not text:
            text = attribute(cell, "value") or attribute(cell, "string-value")
            if attribute(cell, "formula") and text in ("", "0"):
                self._sheet.leave_out(row, column, "uncalculated")
                text = ""
        across = min(count(cell, "columns-spanned"), _MAX_COLUMNS)
        return Cell(text, across, count(cell, "rows-spanned"), bold=style.bold)
