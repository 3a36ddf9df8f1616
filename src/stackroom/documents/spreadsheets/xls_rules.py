"""The conditional rules of an XLS sheet ([MS-XLS] 2.4.42, 2.4.43, 2.4.56, 2.5.95)."""

import struct
from collections.abc import Callable, Iterable, Iterator

from xlrd.biffh import unpack_unicode

from stackroom.documents.spreadsheets.conditional_formats import COMPARISONS, Area, Rule, comparison

_RANGES, _RULE, _NEWER_RANGES, _NEWER_RULE = 0x1B0, 0x1B1, 0x879, 0x87A
RULE_RECORDS = (_RANGES, _RULE, _NEWER_RANGES, _NEWER_RULE)

_NEWER_HEADER = 12  # Bytes that the records of Excel 2007 start with.
_COMPARES, _COLOUR_SCALE, _DATA_BAR = 1, 3, 4
_NUMBER, _FONT, _ALIGNMENT, _BORDER, _PATTERN = (1 << bit for bit in range(25, 30))
_KEEPS_GROUND = 1 << 18
_STRIKE = 0x80
_KEEPS_COLOUR = 0xFFFFFFFF


def xls_rules(
    records: Iterable[tuple[int, bytes]], colour: Callable[[int], str], code: Callable[[int], str]
) -> Iterator[Rule]:
    """`colour` and `code` give a colour and a number format by their numbers."""
    areas: list[Area] = []
    for kind, whole in records:
        data = whole[_NEWER_HEADER:] if kind in (_NEWER_RANGES, _NEWER_RULE) else whole
        if kind in (_RANGES, _NEWER_RANGES):
            ranges = struct.iter_unpack("<4H", data[14 : 14 + 8 * _short(data, 12)])
            areas = [((top, left), (bottom, right)) for top, bottom, left, right in ranges]
        elif data[0] in (_COLOUR_SCALE, _DATA_BAR):
            yield Rule(areas=areas, test=lambda value: not value[0], ground="")
        elif kind == _RULE or any(data[6:10]):  # A newer one gives its format's size, perhaps 0.
            yield _rule(data, 6 if kind == _RULE else 10, areas, colour, code)


def _rule(
    data: bytes,
    at: int,
    areas: list[Area],
    colour: Callable[[int], str],
    code: Callable[[int], str],
) -> Rule:
    """Its format starts at `at`, and has a block for each thing that it changes."""
    kind, operator, *sizes = struct.unpack_from("<BBHH", data)
    is_newer = at != 6
    flags, more = struct.unpack_from("<IH", data, at)
    at += 6
    number_format = struck = ink = ground = None
    if flags & _NUMBER:
        number_format = unpack_unicode(data, at + 2) if more & 1 else code(data[at + 1])
        at += _short(data, at) if more & 1 else 2
    if flags & _FONT:
        style, index, kept = struct.unpack_from("<I8xI4xI", data, at + 68)
        struck = None if kept & _STRIKE else bool(style & _STRIKE)
        ink = None if index == _KEEPS_COLOUR else colour(index)
        at += 118
    at += 8 * bool(flags & _ALIGNMENT) + 8 * bool(flags & _BORDER)
    if flags & _PATTERN and not flags & _KEEPS_GROUND:
        ground = colour(_short(data, at + 2) >> 7 & 0x7F)
    start = len(data) - sum(sizes)
    formulas = filter(None, (data[start : start + sizes[0]], data[start + sizes[0] :]))
    name = dict(enumerate(COMPARISONS, 1)).get(operator, "")
    compares = kind == _COMPARES and not is_newer
    return Rule(
        areas=areas,
        test=comparison(name, list(map(_constant, formulas))) if compares else None,
        is_last=True,
        code=number_format,
        struck=struck,
        colour=ink,
        ground=ground,
    )


def _constant(formula: bytes) -> str:
    """As it would be typed, or "" for a formula that is more than a constant."""
    match formula[0], len(formula):
        case 0x1E, 3:
            return str(_short(formula, 1))
        case 0x1F, 9:
            return str(struct.unpack_from("<d", formula, 1)[0])
        case 0x17, size if size == 3 + formula[1] * (1 + formula[2] % 2):
            return f'"{unpack_unicode(formula, 1, lenlen=1)}"'
    return ""


def _short(data: bytes, at: int) -> int:
    return int.from_bytes(data[at : at + 2], "little")
