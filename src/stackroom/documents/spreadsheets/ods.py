"""OpenDocument spreadsheets, a row at a time. They store each cell as it is shown."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from functools import cache, partial
from itertools import groupby, takewhile

from stackroom.core.elements import Element, Gap, Part
from stackroom.documents.blocks import Block, Paragraph
from stackroom.documents.flow import Flow
from stackroom.documents.inline import WHITE, Style
from stackroom.documents.markup import (
    Node,
    all_text,
    attribute,
    find,
    find_all,
    name_of,
    stream_xml,
)
from stackroom.documents.office.opendocument import (
    Content,
    cells_of,
    count,
    describe,
    is_drawing,
    margin_blocks,
    shared_styles,
    styles_of,
)
from stackroom.documents.office.opendocument_styles import Styles
from stackroom.documents.package import Package
from stackroom.documents.source import ReadOptions
from stackroom.documents.spreadsheets.conditional_formats import CellFormat, formatted
from stackroom.documents.spreadsheets.ods_rules import rule_applying, style_rules
from stackroom.documents.tables.cells import Cell
from stackroom.documents.tables.sheets import Sheet, cell_name

_MAX_COLUMNS = 16_384
_MAX_REPEATED_CELLS = 1_000_000  # A few bytes can ask for a row to be repeated without end.
_STYLES = ("font-face-decls", "automatic-styles")
_CONTENTS = ("date-value", "formula")
_IN_STYLES = re.compile(r"[<>=!]|(?:not-)?between|formula-is")
_PARTS = ("table-row", "table-column", "shapes", "forms", "conditional-format")


def read_ods(package: Package, options: ReadOptions) -> Iterator[Part]:
    yield describe(package)
    flow, shared = Flow(options), shared_styles(package)
    head = stream_xml(package.open("content.xml"), *_STYLES, "table-row")
    own = map(deepcopy, takewhile(lambda node: name_of(node) in _STYLES, head))
    styles = Styles([*styles_of(shared), *own])
    nodes = stream_xml(package.open("content.xml"), *_PARTS)
    for (name, style), sheet_nodes in groupby(nodes, key=_sheet_of):
        settings = styles.properties("table", style)
        sheet = Sheet(name, hidden=settings.get("display") == "false")
        for page in find_all(shared, "master-styles/master-page"):
            if attribute(page, "name") == settings.get("master-page-name", "Default"):
                sheet.margins += margin_blocks(package, shared, page)
        reader = _SheetReader(sheet, Content(package, styles), styles)
        yield from sheet.parts(reader.rows(sheet_nodes), flow, reader.extras, reader.comments)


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
        self._rules = cache(partial(style_rules, styles))
        self._formats: dict[str, CellFormat] = {}  # Of the filled cells, by their style's name.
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
            if name_of(node) == "conditional-format":
                self.extras += self._untried(node)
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

    def _untried(self, node: Node) -> Iterator[Gap]:
        """LibreOffice has kinds of rule that a style cannot hold, and lists them after the rows."""
        others = (each for each in node if not _IN_STYLES.match(attribute(each, "value")))
        labels = (
            attribute(each, "apply-style-name") or attribute(each, "style") for each in others
        )
        rules = [rule_applying(self._styles, self._styles.named(x), None) for x in labels if x]
        if any(
            formatted(own, rules, (0, 0), "", is_text=True)[1] for own in self._formats.values()
        ):
            yield Gap(
                reason="A conditional format may strike or hide cells "
                f"({attribute(node, 'target-range-address')}). They were read without it."
            )

    def _add_columns(self, node: Node) -> None:
        start = len(self._column_styles)
        added = range(start, min(start + count(node, "columns-repeated"), _MAX_COLUMNS))
        self._column_styles += [attribute(node, "default-cell-style-name")] * len(added)
        self._hidden_columns.update(added if _is_hidden(node) else ())

    def _cells(self, node: Node, row: int) -> Iterator[tuple[int, Cell]]:
        column, is_hidden = 0, _is_hidden(node)
        for cell in cells_of(node):
            end = min(column + count(cell, "columns-repeated"), _MAX_COLUMNS)
            is_seen = not is_hidden and column not in self._hidden_columns
            shown = self._shown(cell, row, column, with_comments=is_seen)
            for place in range(column, end) if shown.text else ():
                if is_hidden or place in self._hidden_columns:
                    self._sheet.report(row, place, "hidden")
                else:
                    yield place, shown
            column = end

    def _shown(self, cell: Node, row: int, column: int, *, with_comments: bool) -> Cell:
        if name_of(cell) == "covered-table-cell":  # What it held before the merge.
            return Cell()
        if not (len(cell) or _stored(cell) or any(attribute(cell, key) for key in _CONTENTS)):
            return Cell()
        style = self._style(cell, row, column)
        words = []
        blocks = ((node, block) for node in cell for block in self._content.block(node, style))
        for node, block in blocks:
            if is_drawing(node) or not isinstance(block, Paragraph):
                self.extras.append(block)
            elif not block.place:
                words += block.text.split()
            elif with_comments:
                self.comments.append(self._sheet.comment(row, column, block.text))
        text = " ".join(words)
        is_bare = find(cell, "p") is None and style.is_read  # Its writer stored only the value.
        date = attribute(cell, "date-value").removesuffix("T00:00:00").replace("T", " ")
        # As for Excel, a date in figures becomes an ISO date.
        if date and (text or is_bare) and not re.search(r"[^\W\d]{3}", text):
            text = date
        elif is_bare and not text:
            text = _stored(cell)
            if attribute(cell, "formula") and text in ("", "0"):
                self._sheet.report(row, column, "uncalculated")
                text = ""
        across = min(count(cell, "columns-spanned"), _MAX_COLUMNS)
        return Cell(text, across, count(cell, "rows-spanned"), bold=style.bold)

    def _style(self, cell: Node, row: int, column: int) -> Style:
        name = (
            attribute(cell, "style-name")
            or attribute(cell.getparent(), "default-cell-style-name")
            or "".join(self._column_styles[column : column + 1])
            or "Default"
        )
        if name not in self._formats:
            style = self._styles.applied(Style(ground=WHITE), "table-cell", name)
            code = self._styles.properties("table-cell", name).get("data-style-name", "")
            if self._styles.has_own_colour(code):
                style = replace(style, colour="")
            self._formats[name] = CellFormat(code, style)
        if not (rules := self._rules(name)):
            return self._formats[name].style
        stored = _stored(cell) or "\n".join(map(all_text, find_all(cell, "p")))
        is_text = not attribute(cell, "value")
        own, is_in_doubt = formatted(
            self._formats[name], rules, (row, column), stored, is_text=is_text
        )
        # A number is stored as its own format shows it, and not as a rule's does.
        if is_in_doubt or (not is_text and own.code != self._formats[name].code):
            self._sheet.report(row, column, "rule")
        return own.style


def _stored(cell: Node) -> str:
    return attribute(cell, "value") or attribute(cell, "string-value")
