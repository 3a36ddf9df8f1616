"""The records of an XLS sheet that xlrd passes over ([MS-XLS] 2.4)."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from xlrd.biffh import unpack_string, unpack_unicode

from stackroom.documents.spreadsheets.xls_rules import RULE_RECORDS

_FORMULA, _END, _OBJECT, _FILTER_MODE, _BACKGROUND = 0x06, 0x0A, 0x5D, 0x9B, 0xE9
_STARTS = (0x0009, 0x0209, 0x0409, 0x0809)
_MARGINS = {0x14: "header", 0x15: "footer"}
_CONTROLS = (0x0B, 0x0C, 0x12)  # A tick box, a radio button and a list.
_TEXT_SHAPES = (0x02, 0x03, 0x06, 0x1E)  # A rectangle, an oval, a text box and any other shape.
_EMPTY_RESULT = b"\x03\0\0\0\0\0\xff\xff"
_BIFF8 = 80


@dataclass(slots=True)
class SheetRecords:
    margins: dict[str, str] = field(default_factory=dict)
    uncalculated: list[tuple[int, int]] = field(default_factory=list)
    rules: list[tuple[int, bytes]] = field(default_factory=list)
    is_filtered: bool = False
    has_background: bool = False
    has_text_boxes: bool = False
    has_controls: bool = False


def sheet_records(book: Any) -> list[SheetRecords]:
    sheets, has_results = [], False
    for start in book._sh_abs_posn:
        sheet = SheetRecords()
        sheets.append(sheet)
        for kind, data in _records(book.mem, start):
            if kind in _MARGINS and data:
                sheet.margins[_MARGINS[kind]] = (
                    unpack_unicode(data, 0)
                    if book.biff_version >= _BIFF8
                    else unpack_string(data, 0, book.encoding)
                )
            elif kind == _FORMULA and data[6:14] == _EMPTY_RESULT:
                sheet.uncalculated.append(struct.unpack_from("<HH", data))
            elif kind == _FORMULA:
                has_results = True
            elif kind in RULE_RECORDS:
                sheet.rules.append((kind, data))
            elif kind == _OBJECT:
                shape = int.from_bytes(data[4:6], "little")
                sheet.has_controls |= shape in _CONTROLS
                sheet.has_text_boxes |= shape in _TEXT_SHAPES
            sheet.is_filtered |= kind == _FILTER_MODE
            sheet.has_background |= kind == _BACKGROUND
    # A writer that cannot calculate stores empty text for every result.
    for sheet in sheets if has_results else ():
        sheet.uncalculated.clear()
    return sheets


def _records(stream: bytes, position: int) -> Iterator[tuple[int, bytes]]:
    """A sheet's own, without those of the charts inside it."""
    depth = 0
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, position)
        depth += (kind in _STARTS) - (kind == _END)
        if depth == 0:
            return
        if depth == 1:
            yield kind, stream[position + 4 : position + 4 + size]
        position += 4 + size
