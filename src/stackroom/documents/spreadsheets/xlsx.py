"""Excel workbooks since 2007, a row at a time."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from stackroom.core.elements import Element, Gap, Part, Tick
from stackroom.documents.blocks import Block, Paragraph
from stackroom.documents.failures import damaged
from stackroom.documents.flow import Flow
from stackroom.documents.inline import WHITE, Style, StyledText
from stackroom.documents.markup import (
    Node,
    all_text,
    attribute,
    find,
    find_all,
    name_of,
    stream_xml,
    whole_number,
)
from stackroom.documents.office.drawing import (
    Backdrop,
    describe,
    embedded_file,
    graphic_blocks,
    is_hidden,
    paragraphs,
)
from stackroom.documents.office.theme import fill_colour, fill_of
from stackroom.documents.package import Package
from stackroom.documents.source import ReadOptions
from stackroom.documents.spreadsheets.conditional_formats import CellFormat, formatted
from stackroom.documents.spreadsheets.number_formats import show_number, show_text
from stackroom.documents.spreadsheets.xlsx_sheet import Position, SheetSettings, corners, position
from stackroom.documents.spreadsheets.xlsx_styles import Styles
from stackroom.documents.symbols import as_drawn
from stackroom.documents.tables.cells import Cell
from stackroom.documents.tables.sheets import Sheet, cell_name

_ESCAPE = re.compile(r"_x([0-9A-F]{4})_")
_UNSTYLED = CellFormat()
# Plain text, or its runs. A run with no style of its own has its cell's.
_Text = str | tuple[tuple[str, Style | None], ...]


@dataclass(frozen=True, slots=True)
class _Workbook:
    package: Package
    parts: dict[str, str]  # By the sheet's name.
    strings: list[_Text]
    styles: Styles
    from_1904: bool
    recalculates: bool  # On opening. Its writer could not calculate, and stored 0 for each result.


def read_xlsx(package: Package, options: ReadOptions) -> Iterator[Part]:
    main = package.main_part()
    root = package.xml(main)
    if name_of(root) != "workbook":
        raise damaged("a workbook", "it has no list of sheets")
    yield describe(package)
    styles = Styles(package.linked_xml(main, "styles"), package.linked_xml(main, "theme"))
    strings = []
    for part in package.linked(main, "sharedStrings"):
        for number, item in enumerate(stream_xml(package.open(part), "si"), 1):
            strings.append(_stored_text(item, styles))
            if number % 100_000 == 0:
                yield Tick()
    entries = find_all(root, "sheets/sheet")
    book = _Workbook(
        package,
        {attribute(e, "name"): package.target(main, attribute(e, "id")) for e in entries},
        strings,
        styles,
        from_1904=attribute(find(root, "workbookPr"), "date1904") in ("1", "true"),
        recalculates=attribute(find(root, "calcPr"), "fullCalcOnLoad") in ("1", "true"),
    )
    flow = Flow(options)
    for entry in entries:
        sheet = Sheet(attribute(entry, "name"), hidden=entry.get("state", "visible") != "visible")
        if book.parts[sheet.name] in package:
            yield from _SheetReader(book, sheet).parts(flow)
        else:
            yield Gap(reason=f"The sheet {sheet.name} is missing from the file.")


class _SheetReader:
    def __init__(self, book: _Workbook, sheet: Sheet) -> None:
        self._book = book
        self._sheet = sheet
        self._part = book.parts[sheet.name]
        self._settings = SheetSettings(book.package, self._part)
        self._rules = list(book.styles.rules(self._settings.root))
        self._hidden_rows: set[int] = set()

    def parts(self, flow: Flow) -> Iterator[Part]:
        self._sheet.margins += self._settings.margins()
        return self._sheet.parts(self._rows(), flow, self._extras(), self._comments())

    def _rows(self) -> Iterator[list[Cell]]:
        controls: dict[int, dict[int, str]] = defaultdict(dict)
        for (row, column), text in (*self._settings.tick_boxes(), *self._choices()):
            controls[row][column] = f"{controls[row].get(column, '')} {text}".strip()
        previous = -1
        for row, node in self._numbered_rows():
            for bare in sorted(number for number in controls if number < row):
                yield self._row(bare, {}, controls.pop(bare))
            yield from [[]] * min(row - previous - 1, 100)
            cells = dict(self._cells(row, node))
            if is_hidden := self._settings.hides(node, row):
                self._hidden_rows.add(row)
            for column in [c for c in cells if is_hidden or c in self._settings.hidden_columns]:
                self._sheet.report(row, column, "hidden")
                del cells[column]
            over = controls.pop(row, {})
            yield self._row(row, cells, {} if is_hidden else over)
            previous = row
        yield from (self._row(row, {}, controls[row]) for row in sorted(controls))

    def _numbered_rows(self) -> Iterator[tuple[int, Node]]:
        row = -1
        for node in stream_xml(self._book.package.open(self._part), "row"):
            row = whole_number(node.get("r"), row + 2) - 1
            yield row, node

    def _row(self, row: int, cells: dict[int, Cell], controls: dict[int, str]) -> list[Cell]:
        for column, text in controls.items():
            under = cells.get(column, Cell(anchor=cell_name(self._sheet.name, row, column)))
            cells[column] = replace(under, text=f"{text} {under.text}".strip())
        blank = Cell()
        return [cells.get(column, blank) for column in range(max(cells, default=-1) + 1)]

    def _cells(self, row: int, node: Node) -> Iterator[tuple[int, Cell]]:
        column = -1
        for cell in node:
            column = position(reference)[1] if (reference := cell.get("r")) else column + 1
            own = self._book.styles.formats.get(cell.get("s", "0"), _UNSTYLED)
            if text := self._shown(cell, own, (row, column)):
                anchor = cell_name(self._sheet.name, row, column)
                shown = Cell(text, anchor=anchor, bold=own.style.bold)
                if merge := self._settings.merges.get((row, column)):
                    shown = replace(shown, across=merge.across, down=merge.down)
                yield column, shown

    def _shown(self, cell: Node, own: CellFormat, place: Position) -> str:
        kind, value = cell.get("t", "n"), cell.findtext("{*}v") or ""
        is_stand_in = value in ("0", "") if self._book.recalculates else not value and kind != "str"
        if is_stand_in and kind in ("n", "str", "b") and cell.find("{*}f") is not None:
            self._sheet.report(*place, "uncalculated")
            return ""
        stored: _Text = value.removesuffix("T00:00:00")
        if kind == "inlineStr":
            stored = _stored_text(find(cell, "is"), self._book.styles)
        elif not value:
            return ""
        elif kind == "s":
            stored = self._book.strings[int(value)]
        elif kind == "b":
            stored = "TRUE" if value == "1" else "FALSE"
        plain = stored if isinstance(stored, str) else "".join(text for text, _ in stored)
        if own.style.ground == WHITE and self._settings.may_colour(*place):
            own = CellFormat(own.code, replace(own.style, ground=""))
        own, is_in_doubt = formatted(own, self._rules, place, plain, is_text=kind != "n")
        if is_in_doubt:
            self._sheet.report(*place, "rule")
        if kind != "n":
            return show_text(_spelled(stored, own.style), own.code)
        shown = show_number(value, own.code, from_1904=self._book.from_1904)
        return _spelled(shown, own.style)

    def _choices(self) -> Iterator[tuple[Position, str]]:
        """A drop-down's entries are cells, perhaps of another sheet."""
        for place, source, index in self._settings.drop_downs():
            name, _, cells = source.rpartition("!")
            name = name.strip("'").replace("''", "'") or self._sheet.name
            if name not in self._book.parts or not re.fullmatch(r"[$A-Z]+\d+:[$A-Z]+\d+", cells):
                self._sheet.report(*place, "choice")
                continue
            (top, left), _ = corners(cells)
            other = _SheetReader(self._book, Sheet(name))
            for row, node in other._numbered_rows():
                if row == top + index:
                    yield place, dict(other._cells(row, node)).get(left, Cell()).text
                    break

    def _extras(self) -> Iterator[Block]:
        package = self._book.package
        for part in package.linked(self._part, "drawing"):
            for drawing in package.xml(part):
                if not is_hidden(drawing):
                    texts = (text for box in drawing.iter("{*}sp") for text in self._words(box))
                    yield from map(Paragraph, dict.fromkeys(texts))
                    yield from graphic_blocks(package, part, drawing)
        for part in package.linked(self._part, "oleObject", "package"):
            yield embedded_file(package, part)

    def _words(self, shape: Node) -> list[str]:
        colours = self._book.styles.colours
        ground = fill_colour(fill_of(find(shape, "spPr")), colours)
        return paragraphs(shape, (), Backdrop(colours, lambda: ground))

    def _comments(self) -> Iterator[Element]:
        comments = self._book.package.linked_xml(self._part, "comments")
        for comment in find_all(comments, "commentList/comment"):
            row, column = position(attribute(comment, "ref"))
            if row not in self._hidden_rows and column not in self._settings.hidden_columns:
                stored = _stored_text(find(comment, "text"), self._book.styles)
                yield self._sheet.comment(row, column, _spelled(stored, _UNSTYLED.style))


def _stored_text(item: Node | None, styles: Styles) -> _Text:
    text = all_text(find(item, "t"))
    runs = [
        (
            all_text(find(run, "t")),
            None if (font := find(run, "rPr")) is None else styles.font(font),
        )
        for run in find_all(item, "r")
    ]
    return ((text, None), *runs) if runs else text


def _spelled(stored: _Text, style: Style) -> str:
    if isinstance(stored, str) and "_x" not in stored:  # Most cells, so it is worth a short cut.
        return " ".join(as_drawn(stored, style.font).split()) if style.is_read else ""
    text = StyledText()
    for words, own in [(stored, None)] if isinstance(stored, str) else stored:
        shown = replace(own, ground=style.ground) if own else style
        text.add(_ESCAPE.sub(lambda code: chr(int(code[1], 16)), words), shown)
    return " ".join(text.text.split())
