"""OpenDocument spreadsheets, a row at a time. They store each cell as it is shown."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from stackroom.core.elements import Element, Gap, Part
from stackroom.documents.blocks import Block, Paragraph
from stackroom.documents.flow import Flow
from stackroom.documents.grid import Cell
from stackroom.documents.markup import Node, attribute, name_of, stream_xml
from stackroom.documents.office.opendocument import Content, cells_of, count, describe
from stackroom.documents.package import Package
from stackroom.documents.sheets import cell_comment, cell_name, sheet_elements
from stackroom.documents.source import ReadOptions

_MAX_COLUMNS = 16_384
_MAX_REPEATED_CELLS = 1_000_000  # A few bytes can ask for a row to be repeated without end.


def read_ods(package: Package, options: ReadOptions) -> Iterator[Part]:
    yield describe(package)
    flow = Flow(options)
    nodes = stream_xml(package.open("content.xml"), "table-row", "shapes")
    for name, sheet_nodes in groupby(nodes, key=_sheet_name):
        sheet = _Sheet(name, Content(package))
        yield from sheet_elements(sheet.rows(sheet_nodes), name)
        yield from flow.parts_under(name, sheet.extras)
        yield from sheet.comments


def _sheet_name(node: Node) -> str:
    return attribute(next(node.iterancestors("{*}table"), None), "name")


class _Sheet:
    def __init__(self, name: str, content: Content) -> None:
        self._name = name
        self._content = content
        self.extras: list[Block] = []
        self.comments: list[Element] = []

    def rows(self, nodes: Iterator[Node]) -> Iterator[list[Cell]]:
        row = 0
        for node in nodes:
            if name_of(node) == "shapes":
                self.extras += self._content.blocks(node)
                continue
            cells, repeats = dict(self._cells(node, row)), count(node, "rows-repeated")
            shown = min(repeats, _MAX_REPEATED_CELLS // (max(cells) + 1) if cells else 100)
            for number in range(row, row + shown):
                yield [
                    replace(cells.get(column, Cell()), anchor=cell_name(self._name, number, column))
                    for column in range(max(cells, default=-1) + 1)
                ]
            if cells and shown < repeats:
                place = cell_name(self._name, row + shown, 0)
                self.extras.append(
                    Gap(reason=f"Further copies of a row, from {place}, were not read.")
                )
            row += repeats

    def _cells(self, node: Node, row: int) -> Iterator[tuple[int, Cell]]:
        column = 0
        for cell in cells_of(node):
            end = min(column + count(cell, "columns-repeated"), _MAX_COLUMNS)
            if text := self._shown(cell, row, column):
                across = min(count(cell, "columns-spanned"), _MAX_COLUMNS)
                filled = Cell(text, across, count(cell, "rows-spanned"))
                yield from ((place, filled) for place in range(column, end))
            column = end

    def _shown(self, cell: Node, row: int, column: int) -> str:
        words = []
        for block in self._content.blocks(cell):
            if not isinstance(block, Paragraph):
                self.extras.append(block)
            elif block.place:
                self.comments.append(cell_comment(self._name, row, column, block.text))
            else:
                words += block.text.split()
        text = " ".join(words)
        date = attribute(cell, "date-value").removesuffix("T00:00:00").replace("T", " ")
        # As for Excel, a date in figures becomes an ISO date.
        if date and not re.search(r"[^\W\d]{3}", text):
            return date
        return text or attribute(cell, "value")
