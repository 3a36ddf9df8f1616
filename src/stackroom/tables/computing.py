"""Running a query: its totals and cells, as the table writes them, and which rows it used."""

import math
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache

from sqlglot import exp

from stackroom.tables.columns import Column, Value
from stackroom.tables.database import Database, QueryError
from stackroom.tables.measures import Used, measure_of, unit_of
from stackroom.tables.syntax import as_sql, column_of, columns_in, is_total, own_nodes, selects
from stackroom.tables.table import Row, Table
from stackroom.text.units import Amount

MOST_VALUES = 50  # Rows of a result.
_PLACES = 6  # Of a sum or a difference. Any more are the noise of floats.
_RANGES = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    values: tuple[str, ...]  # One for each different row of the result.
    used: tuple[Row, ...]  # Those that passed the query's conditions.
    picked: tuple[Row, ...]  # Those whose own cells are the result, if it is no total.
    ranked_by: tuple[str, ...]  # Each value's figure, where they were ranked.
    is_cut: bool  # There were more than MOST_VALUES.
    blanks: Mapping[str, int]  # Rows passed over, by what they lack.


@dataclass(frozen=True, slots=True)
class _Found:
    values: tuple[Value, ...]
    rank: Value
    row: Row | None


def run(tree: exp.Select, table: Table) -> Result | None:
    """None where no row answers: a count of no rows says only that nothing was found."""
    key = _ranking(tree)
    with closing(Database(table)) as database:
        used = {select: _rows(select, table, database) for select in selects(tree)}
        if not all(used.values()):
            return None
        for select, own in used.items():
            _require_one_unit(select, own, used, table)
            _require_one_value(select, database)
        found = _found(tree, key, table, database)
    every = {row.element: row for each in used.values() for row in each}
    rows = [every[element] for element in sorted(every)]

    @cache
    def measure(item: exp.Expr, row: Row | None) -> Amount:
        return measure_of(item, [row] if row else used.get(tree, rows), used, table)

    def written(item: exp.Expr, value: Value, row: Row | None) -> str:
        cell = _cell(item, value, [row] if row else rows, table)
        if isinstance(value, str) or value is None:
            return cell or value or ""
        if cell:
            return f"{cell} {measure(item, row).scale or ''}".strip()
        return _computed(item, value, measure(item, row))

    values: dict[str, _Found] = {}
    firsts = {each.values: each for each in reversed(found)}
    different = [each for each in found if firsts[each.values] is each]
    for each in different[:MOST_VALUES]:
        pairs = zip(tree.expressions, each.values, strict=True)
        values.setdefault(", ".join(filter(None, (written(*p, each.row) for p in pairs))), each)
    values.pop("", None)
    if not values:
        return None
    return Result(
        values=tuple(values),
        used=tuple(rows),
        picked=tuple(each.row for each in found[:MOST_VALUES] if each.row),
        ranked_by=tuple(written(key, e.rank, e.row) for e in values.values()) if key else (),
        is_cut=len(different) > MOST_VALUES,
        blanks=_blanks(used, table),
    )


def _rows(select: exp.Select, table: Table, database: Database) -> list[Row]:
    where = select.args.get("where")
    found = database.run(f"SELECT rowid FROM t {as_sql(where) if where else ''}", len(table.rows))
    return [table.rows[int(rowid or 0) - 1] for (rowid,) in found]


def _ranking(tree: exp.Select) -> exp.Expr | None:
    order = tree.args.get("order")
    key = order.expressions[0].this if order and tree.args.get("limit") else None
    return None if key is None or key.name == "rowid" else key


def _groups(select: exp.Select) -> list[exp.Expr]:
    group = select.args.get("group")
    return list(group.expressions) if group else []


def _found(
    tree: exp.Select, key: exp.Expr | None, table: Table, database: Database
) -> list[_Found]:
    asked, groups = tree.copy(), _groups(tree)
    plain = [each for each in tree.expressions if not is_total(each)]
    picks_rows = bool(tree.args.get("from_") and plain and not groups)
    if picks_rows and tree.args.get("distinct"):
        asked = asked.distinct(distinct=False).group_by(*(each.copy() for each in plain))
    for group in groups:
        asked = asked.where(group.is_(exp.null()).not_())
    # SQLite would give any one of a group's values, for a column that it is not grouped by.
    loose = [f"COUNT(DISTINCT {as_sql(e)}) > 1" for e in plain if groups and e not in groups]
    check = "rowid" if picks_rows else " OR ".join(loose) or "0"
    asked = asked.select(key.copy() if key else exp.null()).select(check, dialect="sqlite")
    if key:
        asked.set("limit", None)
        asked.set("offset", None)
    rows = database.run(as_sql(asked), len(table.rows))
    rows = _with_ties(tree, rows) if key else rows
    if loose and any(row[-1] for row in rows):
        raise QueryError("Group by the column that is selected.")
    found = [
        _Found(row[:-2], row[-2], table.rows[int(row[-1] or 0) - 1] if picks_rows else None)
        for row in rows
    ]
    return [each for each in found if _has_a_value(tree, each, table)]


def _has_a_value(tree: exp.Select, found: _Found, table: Table) -> bool:
    rows = [found.row] if found.row else []
    pairs = zip(tree.expressions, found.values, strict=True)
    return any(value is not None or _cell(item, value, rows, table) for item, value in pairs)


def _with_ties(tree: exp.Select, rows: Sequence[tuple[Value, ...]]) -> list[tuple[Value, ...]]:
    """LIMIT and OFFSET would hide a draw."""
    count, start = (
        int(clause.expression.name) if (clause := tree.args.get(name)) else 0
        for name in ("limit", "offset")
    )
    ranked = [row for row in rows if row[-2] is not None]
    ranks = [round(r[-2], 9) if isinstance(r[-2], float) else r[-2] for r in ranked]
    places = set(ranks[start : start + count])
    return [row for row, rank in zip(ranked, ranks, strict=True) if rank in places]


def _require_one_unit(select: exp.Select, rows: Sequence[Row], used: Used, table: Table) -> None:
    for node in own_nodes(select):
        if isinstance(node, exp.AggFunc | exp.Ordered):
            measure_of(node, rows, used, table)
        elif isinstance(node, _RANGES):
            for column in columns_in(node, table):
                unit_of(column, table.rows if node.find_ancestor(exp.Where) else rows, table)


def _require_one_value(select: exp.Select, database: Database) -> None:
    """SQLite would take a subquery's first row, and say nothing of the rest."""
    holder = select.parent.parent if select.parent else None
    if holder is None or isinstance(holder, exp.In) or select.expressions[0].name == "rowid":
        return
    if len(database.run(f"SELECT DISTINCT * FROM ({as_sql(select)})", 2)) > 1:
        raise QueryError("Several rows fit an inner SELECT. Use SUM, or a condition that one fits.")


def _blanks(used: Used, table: Table) -> dict[str, int]:
    """Rows that could not be added, ranked or grouped, or whose cell a condition cannot read."""
    lacking: dict[str, set[int]] = {}
    for select, rows in used.items():
        for node in own_nodes(select):
            if not (column := column_of(node, table)):
                continue
            use = node.find_ancestor(exp.Coalesce, exp.Where, exp.AggFunc, exp.Order, exp.Group)
            if isinstance(use, exp.Where | exp.Coalesce):
                unread = (r for r in table.rows if _is_unread(r, column, table))
            else:
                needs = use is not None and not isinstance(use, exp.Count)
                unread = (r for r in rows if needs and table.value(r, column) is None)
            what = column.name if column.type == "text" else column.type
            lacking.setdefault(what, set()).update(row.element for row in unread)
    return {what: len(rows) for what, rows in lacking.items() if rows}


def _is_unread(row: Row, column: Column, table: Table) -> bool:
    """As "10-12" or "about 50" is among numbers."""
    cell = table.cell(row, column)
    return cell not in column.values and any(map(str.isdigit, cell))


def _cell(item: exp.Expr, value: Value, rows: Sequence[Row], table: Table) -> str | None:
    """As it stands, if the value is a cell's."""
    column = column_of(item.this if isinstance(item, exp.Min | exp.Max) else item, table)
    if column is None:
        return None
    if value is None:
        is_unread = len(rows) == 1 and _is_unread(rows[0], column, table)
        return table.cell(rows[0], column) if is_unread else None
    return next((table.cell(r, column) for r in rows if table.value(r, column) == value), None)


def _computed(item: exp.Expr, value: float, measure: Amount) -> str:
    if not isinstance(value, int | float) or not math.isfinite(value):
        raise QueryError("The query gives no number.")
    amount = replace(measure, figure=Decimal(f"{value:.15g}") * measure.figure)
    if item.find(exp.Avg, exp.Mul, exp.Div):
        return str(amount.rounded(12).rounded())
    return str(amount.rounded(_PLACES))
