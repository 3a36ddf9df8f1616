"""Excel workbooks since 2007, a row at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from stackroom.core.elements import Element, Gap, Part, Tick
from stackroom.documents.blocks import Block, Paragraph, raised
from stackroom.documents.failures import damaged
from stackroom.documents.flow import Flow
from stackroom.documents.grid import Cell
from stackroom.documents.markup import (
    Node,
    all_text,
    attribute,
    find,
    find_all,
    name_of,
    setting,
    stream_xml,
    whole_number,
)
from stackroom.documents.office.drawing import describe, embedded_file, graphic_blocks, paragraphs
from stackroom.documents.office.numbers import BUILT_IN_FORMATS, show_number
from stackroom.documents.package import Package
from stackroom.documents.sheets import cell_comment, cell_name, sheet_elements
from stackroom.documents.source import ReadOptions

_REFERENCE = re.compile(r"([A-Z]{1,3})(\d+)")
_MERGE = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3}\d+):([A-Z]{1,3}\d+)["']""")
_ESCAPE = re.compile(r"_x([0-9A-F]{4})_")
_CHUNK_BYTES = 2**22


@dataclass(frozen=True, slots=True)
class _Workbook:
    package: Package
    strings: list[str]
    formats: list[str]  # By style number.
    from_1904: bool


def read_xlsx(package: Package, options: ReadOptions) -> Iterator[Part]:
    main = package.main_part()
    root = package.xml(main)
    if name_of(root) != "workbook":
        raise damaged("a workbook", "it has no list of sheets")
    yield describe(package)
    strings = []
    for part in package.linked(main, "sharedStrings"):
        for number, item in enumerate(stream_xml(package.open(part), "si"), 1):
            strings.append(_string(item))
            if number % 100_000 == 0:
                yield Tick()
    from_1904 = attribute(find(root, "workbookPr"), "date1904") in ("1", "true")
    book = _Workbook(package, strings, _formats(package.linked_xml(main, "styles")), from_1904)
    flow = Flow(options)
    for sheet in find_all(root, "sheets/sheet"):
        name, part = attribute(sheet, "name"), package.target(main, attribute(sheet, "id"))
        if part not in package:
            yield Gap(reason=f"The sheet {name} is missing from the file.")
            continue
        uncalculated: list[str] = []
        yield from sheet_elements(_rows(book, part, name, uncalculated), name)
        if uncalculated:
            yield Gap(
                reason=f"Formulas have no stored result ({len(uncalculated):,}, from "
                f"{uncalculated[0]}). Open the workbook in a spreadsheet program and save it."
            )
        yield from flow.parts_under(name, _extras(package, part))
        yield from _comments(package, part, name)


def _string(item: Node | None) -> str:
    text = all_text(find(item, "t"))
    for run in find_all(item, "r"):
        piece = all_text(find(run, "t"))
        text += raised(piece) if setting(run, "rPr/vertAlign") == "superscript" else piece
    return " ".join(_ESCAPE.sub(lambda code: chr(int(code[1], 16)), text).split())


def _formats(styles: Node | None) -> list[str]:
    codes = BUILT_IN_FORMATS | {
        whole_number(attribute(custom, "numFmtId"), 0): attribute(custom, "formatCode")
        for custom in find_all(styles, "numFmts/numFmt")
    }
    ids = (attribute(style, "numFmtId") for style in find_all(styles, "cellXfs/xf"))
    return [codes.get(whole_number(format_id, 0), "") for format_id in ids]


def _position(reference: str) -> tuple[int, int]:
    """Row and column, from 0."""
    match = _REFERENCE.fullmatch(reference)
    if not match:
        raise damaged("a workbook", f"{reference!r} is not a cell")
    column = 0
    for letter in match[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(match[2]) - 1, column - 1


def _merges(package: Package, part: str) -> dict[tuple[int, int], Cell]:
    """They are listed after the cells; a search finds them without parsing the sheet twice."""
    merges = {}
    window = b""
    with package.open(part) as file:
        while chunk := file.read(_CHUNK_BYTES):
            window = window[-64:] + chunk
            for corners in _MERGE.findall(window):
                (top, left), (bottom, right) = (_position(corner.decode()) for corner in corners)
                merges[top, left] = Cell(across=right - left + 1, down=bottom - top + 1)
    return merges


def _rows(book: _Workbook, part: str, sheet: str, uncalculated: list[str]) -> Iterator[list[Cell]]:
    merges = _merges(book.package, part)
    row = -1
    for node in stream_xml(book.package.open(part), "row"):
        previous, row = row, whole_number(node.get("r"), row + 2) - 1
        yield from [[]] * min(row - previous - 1, 100)
        cells: list[Cell] = []
        column = -1
        for cell in node:
            column = _position(reference)[1] if (reference := cell.get("r")) else column + 1
            text = _shown(book, cell)
            if text is None:
                uncalculated.append(cell_name(sheet, row, column))
            elif text:
                cells += [Cell()] * (column - len(cells))
                cells.append(Cell(text, anchor=cell_name(sheet, row, column)))
                if merge := merges.get((row, column)):
                    cells[-1] = replace(cells[-1], across=merge.across, down=merge.down)
        yield cells


def _shown(book: _Workbook, cell: Node) -> str | None:
    """None for a formula that was saved without its result."""
    kind, value = cell.get("t", "n"), cell.findtext("{*}v")
    if kind == "inlineStr":
        return _string(find(cell, "is"))
    if not value:
        return None if kind != "str" and cell.find("{*}f") is not None else ""
    if kind == "s":
        return book.strings[int(value)]
    if kind == "b":
        return "TRUE" if value == "1" else "FALSE"
    if kind != "n":
        return value.removesuffix("T00:00:00")
    style = whole_number(cell.get("s"), 0)
    code = book.formats[style] if style < len(book.formats) else ""
    return show_number(value, code, from_1904=book.from_1904)


def _extras(package: Package, sheet: str) -> Iterator[Block]:
    for part in package.linked(sheet, "drawing"):
        for drawing in package.xml(part):
            yield from map(Paragraph, dict.fromkeys(paragraphs(drawing)))
            yield from graphic_blocks(package, part, drawing)
    for part in package.linked(sheet, "oleObject", "package"):
        yield embedded_file(package, part)


def _comments(package: Package, part: str, sheet: str) -> Iterator[Element]:
    for comment in find_all(package.linked_xml(part, "comments"), "commentList/comment"):
        yield cell_comment(
            sheet, *_position(attribute(comment, "ref")), _string(find(comment, "text"))
        )
