"""The unit and scale of what a query computes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from sqlglot import exp

from stackroom.tables.columns import MIXED_UNITS, Column
from stackroom.tables.database import AmbiguityError
from stackroom.tables.syntax import column_of
from stackroom.tables.table import Row, Table
from stackroom.text.dates import RECENT_YEAR
from stackroom.text.terms import stem
from stackroom.text.units import Amount, is_money, setting_of

Used = Mapping[exp.Select, Sequence[Row]]  # The rows that passed each SELECT's conditions.

_YEAR = re.compile(RECENT_YEAR)
_BARE = Amount(Decimal(1))
_UNLIKE = "The figures are in different units, so they cannot be computed together."


def measure_of(node: exp.Expr, rows: Sequence[Row], used: Used, table: Table) -> Amount:
    """What a 1 in its result stands for, as £1 million."""

    def of(part: exp.Expr) -> Amount:
        return measure_of(part, rows, used, table)

    match node:
        case exp.Column() if column := column_of(node, table):
            return _of_column(column, rows, table)
        case exp.Select():
            return measure_of(node.expressions[0], used.get(node, rows), used, table)
        case exp.Add() | exp.Sub():
            return _common(of(node.this), of(node.expression))
        case exp.Mul(this=exp.Div() as ratio) if _is_hundred(node.expression):
            return replace(of(ratio), unit="%")
        case exp.Div(this=exp.Mul() as part) if _is_hundred(part.expression):
            return replace(_ratio(of(part.this), of(node.expression)), unit="%")
        case exp.Mul():
            return _product(of(node.this), of(node.expression))
        case exp.Div():
            is_figure = node.expression.is_number
            return of(node.this) if is_figure else _ratio(of(node.this), of(node.expression))
        case exp.Count():
            return _BARE
    return of(node.this) if isinstance(node.this, exp.Expr) else _BARE


def unit_of(column: Column, rows: Sequence[Row], table: Table) -> str:
    """The one that its cells show."""
    cells = {table.cell(row, column) for row in rows} if column.units else set()
    units = sorted({column.units[cell] for cell in cells if cell in column.units})
    if len({stem(unit.lower()).removesuffix("s") for unit in units}) > 1:
        raise AmbiguityError(MIXED_UNITS)
    return units[-1] if units else ""


def _of_column(column: Column, rows: Sequence[Row], table: Table) -> Amount:
    if column.type != "number":
        return _BARE
    label = rows[0].cells[0] if len(rows) == 1 and table.is_statement else ""
    notes = [table.headers[0], table.caption, *reversed(table.section)]
    scale, unit = setting_of(column.name, label, notes)
    unit = unit_of(column, rows, table) or unit
    is_year = all(_YEAR.fullmatch(str(v)) for v in column.values.values())
    is_scaled = not (unit == "%" or is_year or column.has_scales)
    return Amount(Decimal(1), scale if is_scaled else None, unit)


def _is_hundred(node: exp.Expr) -> bool:
    return isinstance(node, exp.Literal) and node.name in ("100", "100.0")


def _common(left: Amount, right: Amount) -> Amount:
    """A table may print a unit in one place alone."""
    if _BARE in (left, right):
        return right if left == _BARE else left
    units = {left.unit, right.unit} - {""}
    is_mixed = len({stem(unit.lower()) for unit in units}) > 1
    # Other words in a header's brackets, as "(net)" and "(tax)", may be no units.
    if left.value != right.value or (is_mixed and any(is_money(u) or u == "%" for u in units)):
        raise AmbiguityError(_UNLIKE)
    return replace(left, unit="" if is_mixed else max(units, default=""))


def _product(left: Amount, right: Amount) -> Amount:
    units = [unit for unit in (left.unit, right.unit) if unit and unit != "%"]
    unit = next(filter(is_money, units), units[0] if len(units) == 1 else "")
    scaled, other = (left, right) if left.scale else (right, left)
    return Amount(scaled.figure * other.value, scaled.scale, unit)


def _ratio(left: Amount, right: Amount) -> Amount:
    if is_money(left.unit) and is_money(right.unit) and left.unit != right.unit:
        raise AmbiguityError(_UNLIKE)
    unit = left.unit if is_money(left.unit) and not is_money(right.unit) else ""
    if right.scale:
        return Amount(left.value / right.value, None, unit)
    return Amount(left.figure / right.figure, left.scale, unit)
