"""The number format and type of an Excel cell, from its style and the sheet's conditional rules."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from stackroom.documents.inline import LOWERED, PLAIN, RAISED, WHITE, Style
from stackroom.documents.markup import Node, attribute, find, find_all, setting, whole_number
from stackroom.documents.office.fields import is_on
from stackroom.documents.office.numbers import BUILT_IN_FORMATS
from stackroom.documents.office.xlsx_sheet import Position, corners

_SHIFTS = {"superscript": RAISED, "subscript": LOWERED}
_CONSTANT = re.compile(r'-?\d+(?:\.\d+)?|"[^"]*"')
_TESTS: dict[str, Callable[..., bool]] = {
    "equal": operator.eq,
    "notEqual": operator.ne,
    "lessThan": operator.lt,
    "lessThanOrEqual": operator.le,
    "greaterThan": operator.gt,
    "greaterThanOrEqual": operator.ge,
    "between": lambda value, *ends: min(ends) <= value <= max(ends),
    "notBetween": lambda value, *ends: not min(ends) <= value <= max(ends),
}


@dataclass(frozen=True, slots=True)
class CellFormat:
    code: str = ""
    style: Style = PLAIN


def font_style(font: Node | None) -> Style:
    return Style(
        struck=is_on(find(font, "strike")),
        shift=_SHIFTS.get(setting(font, "vertAlign"), 0),
        bold=is_on(find(font, "b")),
        font=setting(font, "rFont") or setting(font, "name"),
        colour=_colour(find(font, "color")),
    )


def _colour(node: Node | None) -> str:
    if attribute(node, "tint"):
        return ""
    return WHITE if attribute(node, "theme") == "0" else attribute(node, "rgb")[-6:].upper()


def _ground(fill: Node) -> str:
    pattern = find(fill, "patternFill")
    kind = "gradient" if pattern is None else pattern.get("patternType", "none")
    return {"none": WHITE, "solid": _colour(find(pattern, "fgColor"))}.get(kind, "")


def cell_formats(styles: Node | None) -> dict[str, CellFormat]:
    """By style number."""
    codes = {str(number): code for number, code in BUILT_IN_FORMATS.items()} | {
        attribute(custom, "numFmtId"): attribute(custom, "formatCode")
        for custom in find_all(styles, "numFmts/numFmt")
    }
    fonts = {str(n): font_style(font) for n, font in enumerate(find_all(styles, "fonts/font"))}
    grounds = {str(n): _ground(fill) for n, fill in enumerate(find_all(styles, "fills/fill"))}
    return {
        str(number): CellFormat(
            codes.get(attribute(own, "numFmtId"), ""),
            replace(
                fonts.get(attribute(own, "fontId"), PLAIN),
                ground=grounds.get(attribute(own, "fillId"), ""),
            ),
        )
        for number, own in enumerate(find_all(styles, "cellXfs/xf"))
    }


@dataclass(frozen=True, slots=True)
class _Rule:
    areas: list[tuple[Position, Position]]
    test: Callable[..., bool]
    constants: list[tuple[bool, float | str]]
    code: str
    strikes: bool


class ConditionalFormats:
    """The rules that change what a cell says: those that strike it or give it a number format."""

    def __init__(self, sheet: Node, styles: Node | None) -> None:
        self._rules: list[_Rule] = []
        self.unapplied: list[str] = []  # The ranges of those that need a formula calculated.
        # A table's style, a rule or a background picture may colour what the cell leaves white.
        painters = ("conditionalFormatting", "tableParts", "picture")
        self._may_colour = any(find(sheet, name) is not None for name in painters)
        changes = {str(n): change for n, change in enumerate(find_all(styles, "dxfs/dxf"))}
        rules = find_all(sheet, "conditionalFormatting/cfRule")
        for rule in sorted(rules, key=lambda rule: -whole_number(rule.get("priority"), 0)):
            change = changes.get(attribute(rule, "dxfId"))
            code = attribute(find(change, "numFmt"), "formatCode")
            strikes = is_on(find(change, "font/strike"))
            cells = attribute(rule.getparent(), "sqref")
            test = _TESTS.get(attribute(rule, "operator")) if rule.get("type") == "cellIs" else None
            formulas = [formula.text or "" for formula in find_all(rule, "formula")]
            if not (code or strikes):
                continue
            if test and formulas and all(map(_CONSTANT.fullmatch, formulas)):
                constants = [_ordered(f.strip('"'), is_text=f[0] == '"') for f in formulas]
                areas = list(map(corners, cells.split()))
                self._rules.append(_Rule(areas, test, constants, code, strikes))
            else:
                self.unapplied.append(cells)

    def applied(self, own: CellFormat, place: Position, value: str, *, is_text: bool) -> CellFormat:
        row, column = place
        if self._may_colour and own.style.colour:
            own = CellFormat(own.code, replace(own.style, colour=""))
        for rule in self._rules:
            covers = any(a[0] <= row <= b[0] and a[1] <= column <= b[1] for a, b in rule.areas)
            if covers and rule.test(_ordered(value, is_text=is_text), *rule.constants):
                style = replace(own.style, struck=own.style.struck or rule.strikes)
                own = CellFormat(rule.code or own.code, style)
        return own


def _ordered(value: str, *, is_text: bool) -> tuple[bool, float | str]:
    """As Excel compares: text in any case, and after all numbers."""
    return is_text, value.casefold() if is_text else float(value)
