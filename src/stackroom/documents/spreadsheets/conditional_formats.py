"""A sheet's conditional rules, as far as they change what a cell says or whether it shows."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from stackroom.documents.inline import PLAIN, Style
from stackroom.documents.spreadsheets.xlsx_sheet import Position

Area = tuple[Position, Position]
Value = tuple[bool, float | str]  # Whether it is text, which sorts after all numbers; and itself.
Test = Callable[[Value], bool]

# In the order in which XLS numbers them.
COMPARISONS: dict[str, Callable[..., bool]] = {
    "between": lambda value, *ends: min(ends) <= value <= max(ends),
    "notBetween": lambda value, *ends: not min(ends) <= value <= max(ends),
    "equal": operator.eq,
    "notEqual": operator.ne,
    "greaterThan": operator.gt,
    "lessThan": operator.lt,
    "greaterThanOrEqual": operator.ge,
    "lessThanOrEqual": operator.le,
}
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:[Ee][-+]?\d+)?")
_STRING = re.compile(r'"[^"]*"')
_OWN_COLOUR = re.compile(r"\[(?:black|blue|cyan|green|magenta|red|white|yellow|color)", re.I)


@dataclass(frozen=True, slots=True)
class CellFormat:
    code: str = ""
    style: Style = PLAIN


@dataclass(frozen=True, slots=True, kw_only=True)
class Rule:
    """What it leaves as it is, is None. A colour that is not known is ""."""

    areas: Sequence[Area] = ()  # Or none, where it belongs to a cell's style.
    test: Test | None  # None where a formula would have to be calculated.
    is_last: bool = False  # Where it holds, weaker rules are not tried.
    code: str | None = None
    struck: bool | None = None
    colour: str | None = None
    ground: str | None = None

    def covers(self, row: int, column: int) -> bool:
        inside = (a[0] <= row <= b[0] and a[1] <= column <= b[1] for a, b in self.areas)
        return not self.areas or any(inside)

    def applied(self, own: CellFormat) -> CellFormat:
        style = replace(
            own.style,
            struck=own.style.struck if self.struck is None else self.struck,
            colour=own.style.colour if self.colour is None else self.colour,
            ground=own.style.ground if self.ground is None else self.ground,
        )
        return CellFormat(self.code or own.code, style)


def comparison(name: str, formulas: Sequence[str]) -> Test | None:
    """None unless the cell is compared with constants."""
    wanted = 2 if name.lower().endswith("between") else 1
    constants = [each for each in formulas if _NUMBER.fullmatch(each) or _STRING.fullmatch(each)]
    if name not in COMPARISONS or not len(constants) == len(formulas) == wanted:
        return None
    ends = [comparable(each.strip('"'), is_text=each[0] == '"') for each in constants]
    return lambda value: COMPARISONS[name](value, *ends)


def comparable(stored: str, *, is_text: bool) -> Value:
    is_text = is_text or not _NUMBER.fullmatch(stored)
    return is_text, stored.casefold() if is_text else float(stored)


def formatted(
    own: CellFormat, rules: Sequence[Rule], place: Position, stored: str, *, is_text: bool
) -> tuple[CellFormat, bool]:
    """A cell's format, and whether a rule that could not be tried would change its reading.

    `rules` go from the strongest to the weakest.
    """
    holding, untried = [], []
    for rule in rules:
        if not rule.covers(*place):
            continue
        if rule.test is None:
            untried.append(rule)
        elif rule.test(comparable(stored, is_text=is_text)):
            holding.append(rule)
            if rule.is_last:
                break
    for rule in reversed(holding):
        own = rule.applied(own)
    if not (is_text or own.style.is_read) and _OWN_COLOUR.search(own.code):
        own = CellFormat(own.code, replace(own.style, colour=""))
    others = (rule.applied(own) for rule in untried)
    return own, any(
        other.style.is_read != own.style.is_read or (other.code != own.code and not is_text)
        for other in others
    )
