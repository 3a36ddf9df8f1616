"""The conditional rules of an OpenDocument cell style, each of which applies another style."""

import re

from stackroom.documents.inline import Style
from stackroom.documents.office.opendocument_styles import Styles
from stackroom.documents.spreadsheets.conditional_formats import Rule, Test, comparison

_SIGNS = {
    "=": "equal",
    "!=": "notEqual",
    "<>": "notEqual",
    "<": "lessThan",
    "<=": "lessThanOrEqual",
    ">": "greaterThan",
    ">=": "greaterThanOrEqual",
}
_COMPARISON = re.compile(r"cell-content\(\)\s*([<>=!]+)\s*(.+)")
_BETWEEN = re.compile(r"cell-content-is-(not-)?between\(([^,]+),\s*([^,]+)\)")
_KEPT = "kept"


def style_rules(styles: Styles, name: str) -> list[Rule]:
    return [
        rule_applying(styles, applied, _test(condition))
        for condition, applied in styles.conditions("table-cell", name)
    ]


def rule_applying(styles: Styles, name: str, test: Test | None) -> Rule:
    """The code of its number format is only that format's name."""
    style = styles.applied(Style(colour=_KEPT, ground=_KEPT), "table-cell", name)
    return Rule(
        test=test,
        is_last=True,
        code=styles.properties("table-cell", name).get("data-style-name"),
        struck=style.struck or None,
        colour=None if style.colour.lower() == _KEPT else style.colour,
        ground=None if style.ground == _KEPT else style.ground,
    )


def _test(condition: str) -> Test | None:
    condition = condition.removeprefix("of:")
    if found := _COMPARISON.fullmatch(condition):
        return comparison(_SIGNS.get(found[1], ""), [found[2]])
    if found := _BETWEEN.fullmatch(condition):
        return comparison("notBetween" if found[1] else "between", [found[2], found[3]])
    return None
