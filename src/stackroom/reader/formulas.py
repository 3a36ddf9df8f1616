"""Arithmetic that the model writes over the evidence's numbers, and code works out."""

import ast
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from stackroom.core.quotes import Quote
from stackroom.reader.amounts import Printed, Stated, ambiguities, amounts_in
from stackroom.reader.calculation import Calculation
from stackroom.retrieval.languages import conventions_in
from stackroom.retrieval.view import View
from stackroom.text.numbers import find_numbers, plain
from stackroom.text.units import SCALES, Amount, in_one_unit, is_money

# Counts of things averaged, and the lengths of the calendar.
_CONSTANTS = ("1", "2", "3", "4", "5", "6", "7", "12", "24", "52", "60", "100", "365")
_MOST_OPERATORS = 11
_LONGEST = 400  # Characters.
_TOKEN = re.compile(r"\(\d[\d.,]*\)|\d(?:[\d.,]*\d)?|\S")

_GRAMMAR = r"""
formula ::= (operand | "(" inner ")") (" " [-+*/] " " term){{1,{operators}}}
inner ::= term (" " [-+*/] " " term){{1,{operators}}}
term ::= operand | constant | "(" inner ")"
operand ::= "-"? ({operands})
constant ::= {constants}
"""


@dataclass(frozen=True, slots=True)
class Operand:
    printed: Printed
    quote: Quote


Operands = Mapping[str, Sequence[Operand]]  # By each way in which a formula may spell them.


class _UnsoundError(ValueError):
    pass


def operands_in(quotes: Iterable[Quote], view: View) -> Operands:
    found: dict[str, list[Operand]] = {}
    conventions = {}
    for quote in quotes:
        content = quote.passage.content
        if content not in conventions:
            conventions[content] = conventions_in(content, view)
        for printed in amounts_in(quote, conventions[content]):
            size = abs(printed.number.figure)
            written = re.search(r"\d(?:[\d.,]*\d)?", printed.number.text)
            spellings = [plain(size), f"{size:f}", f"{size:,f}"]
            is_spaced = re.search(r"\d\s\d", printed.number.text)
            spellings += [written[0]] if written and not is_spaced else []
            spellings += [f"({size:,f})"] * (printed.amount.figure < 0)
            for spelling in dict.fromkeys(spellings):
                found.setdefault(spelling, []).append(Operand(printed, quote))
    return found


def formula_grammar(operands: Operands, question: str) -> str:
    """It defines `formula`."""
    return _GRAMMAR.format(
        operators=_MOST_OPERATORS,
        operands=" | ".join(map(json.dumps, operands)),
        constants=" | ".join(map(json.dumps, _constants(question))),
    )


def work_out(
    formula: str, operands: Operands, cited: Sequence[Quote], question: str
) -> Calculation | None:
    """None unless its every number is in the evidence or the question, and its units agree."""
    used: list[Operand] = []
    code: list[str] = []
    for token in _TOKEN.findall(formula[:_LONGEST]):
        held = sorted(operands.get(token, ()), key=lambda o: (o.quote not in cited, o in used))
        # A 2 that divides is a count, even where the evidence has a 2 somewhere.
        is_constant = token in _constants(question) and (
            not held or held[0].quote not in cited or (code[-1:] == ["/"] and len(used) > 1)
        )
        if is_constant or (token == "100" and code[-1:] == ["*"]) or token in "+-*/()":
            code.append(token)
        elif held:
            code.append(f"{'-' * token.startswith('(')}x{len(used)}")
            used.append(held[0])
        else:
            return None
    try:
        tree = ast.parse(" ".join(code), mode="eval").body
        tree = _Signs(used).visit(tree) if _changes_sign(used) else tree
        result = _evaluate(tree, [_size(operand) for operand in used])
    except (SyntaxError, _UnsoundError, ArithmeticError):
        return None
    # A percentage that is only divided by 100 was stated, and needs no formula.
    is_restated = len(used) == 1 and used[0].printed.amount.unit == "%" and "100" in code
    if not used or is_restated or not isinstance(tree, ast.BinOp):
        return None
    return _calculation(tree, result, used)


def _constants(question: str) -> list[str]:
    asked = (n for n in find_numbers(question) if n.is_amount and not n.may_be_a_year)
    return list(dict.fromkeys([*_CONSTANTS, *(plain(abs(number.value)) for number in asked)]))


def _size(operand: Operand) -> Amount:
    return replace(operand.printed.amount, figure=abs(operand.printed.amount.figure))


def _changes_sign(used: Sequence[Operand]) -> bool:
    """Costs in brackets may be taken by their size, but a loss that turns to a profit may not."""
    signs = {operand.printed.amount.figure < 0 for operand in used}
    return len(signs) > 1 and len({operand.quote for operand in used}) == 1


class _Signs(ast.NodeTransformer):
    """Gives each operand the sign that its source gives it."""

    def __init__(self, used: Sequence[Operand]) -> None:
        self._used = used

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        is_sign = isinstance(node.operand, ast.Name)
        return self.visit(node.operand) if is_sign else self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        is_negative = self._used[int(node.id[1:])].printed.amount.figure < 0
        return ast.UnaryOp(ast.USub(), node) if is_negative else node


def _evaluate(node: ast.expr, amounts: Sequence[Amount]) -> Amount:
    match node:
        case ast.Name(id=name):
            return amounts[int(name[1:])]
        case ast.Constant(value=int() | float() as value):
            return Amount(Decimal(str(value)))
        case ast.UnaryOp(op=ast.USub()):
            amount = _evaluate(node.operand, amounts)
            return replace(amount, figure=-amount.figure)
        case ast.BinOp():
            left, right = _evaluate(node.left, amounts), _evaluate(node.right, amounts)
            is_count = isinstance(node.left, ast.Constant), isinstance(node.right, ast.Constant)
            if isinstance(node.op, ast.Add | ast.Sub):
                return _sum(left, right, -1 if isinstance(node.op, ast.Sub) else 1, any(is_count))
            if isinstance(node.op, ast.Mult):
                is_share = isinstance(node.left, ast.BinOp) and not (left.unit or left.scale)
                if is_count[1] and right.figure == 100 and is_share:
                    return Amount(left.figure * 100, unit="%")
                return _product(left, right, any(is_count))
            if isinstance(node.op, ast.Div):
                names = (each for each in ast.walk(node.left) if isinstance(each, ast.Name))
                has_rate = any(amounts[int(name.id[1:])].unit == "%" for name in names)
                if is_count[1] and right.figure == 100 and has_rate and left.unit != "%":
                    return left  # The product has already taken its percentage as a fraction.
                return _quotient(left, right, is_count[1])
    raise _UnsoundError


def _sum(left: Amount, right: Amount, sign: int, has_constant: bool) -> Amount:
    if has_constant and 1 in (left.value, right.value) and "%" in (left.unit, right.unit):
        left, right = _fraction(left), _fraction(right)  # As in 1 + 5%.
    if (left.unit == "%") != (right.unit == "%") and (left.unit and right.unit):
        raise _UnsoundError
    both = in_one_unit([left, right])
    if both is None and (is_money(left.unit) or is_money(right.unit)):
        raise _UnsoundError
    if both is None and max(len(left.unit), len(right.unit)) <= 3:  # Measures, as km and mi.
        raise _UnsoundError
    unit = next((each.unit for each in both or () if each.unit), "")
    left, right = both or (left, right)
    scale = max(left.scale, right.scale, key=lambda each: SCALES.get(each or "", 1))
    return Amount((left.value + sign * right.value) / SCALES.get(scale or "", 1), scale, unit)


def _product(left: Amount, right: Amount, has_constant: bool) -> Amount:
    if not has_constant:
        left, right = _fraction(left), _fraction(right)
    units = [each.unit for each in (left, right) if each.unit]
    if sum(map(is_money, units)) > 1:
        raise _UnsoundError
    scale = left.scale or right.scale
    unit = next(filter(is_money, units), units[0] if len(units) == 1 else "")
    return Amount(left.value * right.value / SCALES.get(scale or "", 1), scale, unit)


def _quotient(left: Amount, right: Amount, by_constant: bool) -> Amount:
    if by_constant:
        is_fraction = right.figure == 100 and left.unit == "%"
        return _fraction(left) if is_fraction else replace(left, figure=left.figure / right.figure)
    both = in_one_unit([left, right])
    # A table prints its currency on the first row alone.
    if both and (right.unit or left.scale == right.scale or right.scale):
        return Amount(both[0].value / both[1].value)
    if is_money(left.unit) and is_money(right.unit):
        raise _UnsoundError
    return Amount(left.value / _fraction(right).value, None, left.unit)


def _fraction(amount: Amount) -> Amount:
    return Amount(amount.figure / 100) if amount.unit == "%" else amount


def _calculation(tree: ast.expr, result: Amount, used: Sequence[Operand]) -> Calculation:
    rounded = replace(result, figure=round(result.figure, 2 if abs(result.figure) >= 1 else 4))
    code = ast.unparse(tree)

    def spelt(texts: Sequence[str]) -> str:
        return re.sub(r"x(\d+)", lambda found: texts[int(found[1])], code)

    sizes = [_size(operand) for operand in used]
    values = [plain(size.value) for size in sizes]
    in_full = [value + "%" * (size.unit == "%") for value, size in zip(values, sizes, strict=True)]
    shown = spelt(list(map(str, sizes))).replace("*", "×")
    distinct = list(dict.fromkeys(used))
    return Calculation(
        answer=str(rounded),
        sentence=f"From the cited figures, {shown} comes to {rounded}.",
        formula=f"{spelt(in_full)} = {plain(rounded.value)}",
        operands=tuple(
            Stated(text=each.printed.number.text, quote=each.quote) for each in distinct
        ),
        values=tuple(values[used.index(each)] for each in distinct),
        notes=ambiguities([operand.printed.number for operand in used]),
    )
