"""Arithmetic that the model writes over the evidence's numbers, and code works out."""

import ast
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice, product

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
_MOST_TRIED = 16  # Ways to read a formula whose figures occur more than once.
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
class CitedFigure:
    printed: Printed
    quote: Quote


Operands = Mapping[str, Sequence[CitedFigure]]  # By each way in which a formula may spell them.


class _UnsoundError(ValueError):
    pass


def operands_in(quotes: Iterable[Quote], view: View) -> Operands:
    found: dict[str, list[CitedFigure]] = {}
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
                found.setdefault(spelling, []).append(CitedFigure(printed, quote))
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
    constants, code = _constants(question), list[str]()
    choices: list[Sequence[CitedFigure]] = []
    for token in _TOKEN.findall(formula[:_LONGEST]):
        held = operands.get(token, ())
        own = [each for each in held if each.quote in cited]
        # A 2 that divides is a count, even where the evidence has a 2 somewhere.
        is_constant = token in constants and (not own or (code[-1:] == ["/"] and len(choices) > 1))
        if token in "+-*/()" or (token == "100" and code[-1:] == ["*"]):
            code.append(token)
        elif is_constant:
            code.append(f"q{list(constants).index(token)}" if constants[token].unit else token)
        elif held:
            code.append(f"{'-' * token.startswith('(')}x{len(choices)}")
            choices.append(own or held)
        else:
            return None
    asked = {f"q{at}": amount for at, amount in enumerate(constants.values())}
    for used in islice(product(*_likeliest_first(choices)), _MOST_TRIED):
        with suppress(SyntaxError, _UnsoundError, ArithmeticError):
            return _worked_out(" ".join(code), used, asked)
    return None


def _constants(question: str) -> dict[str, Amount]:
    """The question's own keep their units: its 15% is not 15."""
    asked = (n for n in find_numbers(question) if n.is_amount and not n.may_be_a_year)
    return {each: Amount(Decimal(each)) for each in _CONSTANTS} | {
        plain(abs(n.value)): Amount(abs(n.value), unit=n.unit * (n.value not in (1, 100)))
        for n in asked
    }


def _likeliest_first(choices: Sequence[Sequence[CitedFigure]]) -> list[list[CitedFigure]]:
    """Of a figure that occurs twice, the one like the other operands, and then an unused one."""

    def kind(operand: CitedFigure) -> tuple[str | None, bool]:
        return operand.printed.amount.scale, operand.printed.amount.unit == "%"

    ranked: list[list[CitedFigure]] = []
    for held in choices:
        kinds = {kind(each) for other in choices if other != held for each in other}
        used = [each[0] for each in ranked]
        ranked.append(sorted(held, key=lambda each: (kind(each) not in kinds, each in used)))
    return ranked


def _worked_out(code: str, used: Sequence[CitedFigure], asked: Mapping[str, Amount]) -> Calculation:
    tree = ast.parse(code, mode="eval").body
    tree = _Signs(used).visit(tree) if _changes_sign(used) else tree
    # A percentage that is only divided by 100 was stated, and so was any figure times 1.
    is_alone = len(used) == 1 and "q" not in code
    is_restated = is_alone and used[0].printed.amount.unit == "%" and "100" in code.split()
    is_restated |= is_alone and set(code.split()) <= {"x0", "1", *"*/()"}
    if not used or is_restated or not isinstance(tree, ast.BinOp):
        raise _UnsoundError
    amounts = {**asked, **{f"x{at}": _size(operand) for at, operand in enumerate(used)}}
    result = _evaluate(tree, amounts)
    # £1.2 million and £4,000 must not come to £1.2 million.
    is_exact = not {"*", "/"} & set(code) and result == result.rounded(9)
    return _calculation(tree, result if is_exact else result.rounded(), used, amounts)


def _size(operand: CitedFigure) -> Amount:
    return replace(operand.printed.amount, figure=abs(operand.printed.amount.figure))


def _changes_sign(used: Sequence[CitedFigure]) -> bool:
    """Costs in brackets may be taken by their size, but a loss that turns to a profit may not."""
    signs = {operand.printed.amount.figure < 0 for operand in used}
    return len(signs) > 1 and len({operand.quote for operand in used}) == 1


class _Signs(ast.NodeTransformer):
    """Gives each operand the sign that its source gives it."""

    def __init__(self, used: Sequence[CitedFigure]) -> None:
        self._negative = {f"x{at}": o.printed.amount.figure < 0 for at, o in enumerate(used)}

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        is_sign = isinstance(node.operand, ast.Name) and node.operand.id in self._negative
        return self.visit(node.operand) if is_sign else self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.UnaryOp(ast.USub(), node) if self._negative.get(node.id) else node


def _evaluate(node: ast.expr, amounts: Mapping[str, Amount]) -> Amount:
    match node:
        case ast.Name(id=name):
            return amounts[name]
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
                share, other = (node.right, right) if is_count[0] else (node.left, left)
                is_share = isinstance(share, ast.BinOp) and not (other.unit or other.scale)
                if any(is_count) and (left if is_count[0] else right).figure == 100 and is_share:
                    return Amount(other.figure * 100, unit="%")
                return _product(left, right, any(is_count))
            if isinstance(node.op, ast.Div):
                names = (each for each in ast.walk(node.left) if isinstance(each, ast.Name))
                has_rate = any(amounts[name.id].unit == "%" for name in names)
                if is_count[1] and right.figure == 100 and has_rate and left.unit != "%":
                    return left  # The product has already taken its percentage as a fraction.
                return _quotient(left, right, is_count[1])
    raise _UnsoundError


def _sum(left: Amount, right: Amount, sign: int, has_constant: bool) -> Amount:
    if has_constant and 1 in (left.value, right.value) and "%" in (left.unit, right.unit):
        left, right = _fraction(left), _fraction(right)  # As in 1 + 5%.
    if (left.unit == "%") != (right.unit == "%") and all(
        each.unit or each.scale for each in (left, right)
    ):
        raise _UnsoundError
    for bare, other in (left, right), (right, left):  # Such as a note's number, beside £1 million.
        if other.scale and not (bare.scale or bare.unit) and 0 < abs(bare.figure) < 1000:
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
    if sum(map(is_money, units)) > 1 or (left.scale and right.scale):
        raise _UnsoundError
    scale = left.scale or right.scale
    unit = next(filter(is_money, units), units[0] if len(units) == 1 else "")
    return Amount(left.value * right.value / SCALES.get(scale or "", 1), scale, unit)


def _quotient(left: Amount, right: Amount, by_constant: bool) -> Amount:
    if by_constant:
        is_fraction = right.figure == 100 and left.unit == "%"
        return _fraction(left) if is_fraction else replace(left, figure=left.figure / right.figure)
    if right.unit == "%" and left.scale:
        return replace(left, figure=left.figure / _fraction(right).figure)
    both = in_one_unit([left, right])
    # A table prints its currency on the first row alone.
    if both and (right.unit or left.scale == right.scale or right.scale):
        return Amount(both[0].value / both[1].value)
    if is_money(left.unit) and is_money(right.unit):
        raise _UnsoundError
    return Amount(left.value / _fraction(right).value, None, left.unit)


def _fraction(amount: Amount) -> Amount:
    return Amount(amount.figure / 100) if amount.unit == "%" else amount


def _calculation(
    tree: ast.expr, result: Amount, used: Sequence[CitedFigure], amounts: Mapping[str, Amount]
) -> Calculation:
    def spelt(spell: Callable[[Amount], str]) -> str:
        return re.sub(r"[xq]\d+", lambda name: spell(amounts[name[0]]), ast.unparse(tree))

    in_full = spelt(lambda amount: plain(amount.value) + "%" * (amount.unit == "%"))
    distinct = list(dict.fromkeys(used))
    return Calculation(
        answer=str(result),
        sentence=f"From the cited figures, {spelt(str).replace('*', '×')} comes to {result}.",
        formula=f"{in_full} = {plain(result.value)}",
        operands=tuple(
            Stated(text=each.printed.number.text, quote=each.quote) for each in distinct
        ),
        values=tuple(plain(_size(each).value) for each in distinct),
        notes=ambiguities([operand.printed.number for operand in used]),
    )
