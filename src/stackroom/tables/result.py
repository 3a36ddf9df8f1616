"""Running a query: what it gives, as the table writes it, and which rows it used."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from decimal import Decimal

from sqlglot import exp

from stackroom.tables.columns import Column, Value
from stackroom.tables.database import AmbiguityError, Database
from stackroom.tables.query import as_sql, column_of, selects
from stackroom.tables.table import Row, Table
from stackroom.text.units import Amount, in_one_unit, setting_of

MOST_VALUES = 50  # Rows of a result.


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    values: tuple[str, ...]  # One for each row of the result.
    used: tuple[Row, ...]  # Those that passed the query's conditions.
    picked: tuple[Row, ...]  # Those whose own cells are the result, if it is no total.
    ranked_by: str | None = None  # The first value's figure, where they were ranked.
    is_cut: bool = False  # There were more than MOST_VALUES.
    blanks: int = 0  # Used rows with no number in a column that was added up.


def run(tree: exp.Select, table: Table) -> Result | None:
    """None where no row answers: a count of no rows says only that nothing was found."""
    with closing(Database(table)) as database:
        used = {select: _rows(select, table, database) for select in selects(tree)}
        if not all(used.values()):
            return None
        rows = sorted({row for each in used.values() for row in each}, key=lambda r: r.element)
        for select, own in used.items():
            _require_one_unit(select, own, table)
        key = _ranking(tree)
        found = _with_ties(tree, key, database)
    shown = len(tree.expressions)
    found = [each for each in found if any(value is not None for value in each[:shown])]
    if not found:
        return None
    picked = [table.rows[int(each[-1] or 0) - 1] for each in found if _picks_rows(tree)]

    def written(index: int) -> str:
        own = picked[index : index + 1] or rows
        pairs = zip(tree.expressions, found[index], strict=False)
        return ", ".join(_written(*pair, own, table) for pair in pairs if pair[1] is not None)

    added = (node for total in tree.find_all(exp.Sum, exp.Avg) for node in total.walk())
    summed = [column for node in added if (column := column_of(node, table))]
    return Result(
        values=tuple(dict.fromkeys(map(written, range(len(found[:MOST_VALUES]))))),
        used=tuple(rows),
        picked=tuple(picked[:MOST_VALUES]),
        ranked_by=_written(key, found[0][shown], picked[:1] or rows, table) if key else None,
        is_cut=len(found) > MOST_VALUES,
        blanks=sum(any(_cell(row, c, table) not in c.values for c in summed) for row in rows),
    )


def _rows(select: exp.Select, table: Table, database: Database) -> list[Row]:
    where = select.args.get("where")
    found = database.run(f"SELECT rowid FROM t {as_sql(where) if where else ''}", len(table.rows))
    return [table.rows[int(rowid or 0) - 1] for (rowid,) in found]


def _ranking(tree: exp.Select) -> exp.Expr | None:
    order = tree.args.get("order")
    key = order.expressions[0].this if order and tree.args.get("limit") else None
    return None if key is None or key.name == "rowid" else key


def _picks_rows(tree: exp.Select) -> bool:
    totals = (each for item in tree.expressions for each in item.find_all(exp.AggFunc))
    return bool(tree.args.get("from_")) and not tree.args.get("group") and not any(totals)


def _with_ties(
    tree: exp.Select, key: exp.Expr | None, database: Database
) -> list[tuple[Value, ...]]:
    """Each row has the ranking's key and then its rowid appended. LIMIT would hide a draw."""
    asked, shown = tree.copy(), len(tree.expressions)
    if _picks_rows(tree) and tree.args.get("distinct"):
        asked = asked.distinct(distinct=False).group_by(*(e.copy() for e in tree.expressions))
    asked = asked.select(key.copy() if key else exp.null(), "rowid" if _picks_rows(tree) else "0")
    if key is None:
        return database.run(as_sql(asked), MOST_VALUES + 1)
    limit = tree.args["limit"].expression
    count = min(int(limit.name), MOST_VALUES + 1) if limit.is_int else 1
    found = database.run(as_sql(asked.limit(MOST_VALUES + 1)), MOST_VALUES + 1)
    found = [each for each in found if each[shown] is not None]
    last = [each[shown] for each in found[:count][-1:]]
    return found[:count] + [each for each in found[count:] if each[shown] in last]


def _cell(row: Row, column: Column, table: Table) -> str:
    return row.cells[[each.name for each in table.columns].index(column.name)]


def _require_one_unit(select: exp.Select, rows: Sequence[Row], table: Table) -> None:
    for total in select.find_all(exp.Sum, exp.Avg, exp.Min, exp.Max, exp.Ordered):
        for column in filter(None, (column_of(node, table) for node in total.walk())):
            units = {unit.rstrip("s"): unit for unit in _units(column, rows, table)}
            if len(units) > 1:
                raise AmbiguityError("A column mixes units, so it cannot be added up or ranked.")


def _units(column: Column, rows: Sequence[Row], table: Table) -> set[str]:
    cells = (_cell(row, column, table) for row in rows if column.units)
    return {column.units[cell] for cell in cells if cell in column.units}


def _written(item: exp.Expr, value: Value, rows: Sequence[Row], table: Table) -> str:
    """A cell as it stands, and a computed number with its columns' unit and scale."""
    column = column_of(item.this if isinstance(item, exp.Min | exp.Max) else item, table)
    cells = (_cell(row, column, table) for row in rows) if column else ()
    cell = next((each for each in cells if column and column.values.get(each) == value), None)
    if isinstance(value, str) or value is None:
        return cell or value or ""
    scale, unit = _setting(item, rows, table)
    if cell is not None:
        return f"{cell} {scale}" if scale else cell
    figure = Decimal(f"{value:.15g}")
    return str(Amount(round(figure, 2 if abs(figure) >= 1 else 4), scale, unit))


def _setting(item: exp.Expr, rows: Sequence[Row], table: Table) -> tuple[str | None, str]:
    """None for a count, a product or a ratio."""
    parts = list(item.walk(prune=lambda node: isinstance(node, exp.Where | exp.Order)))
    divisors = (part.expression for part in parts if isinstance(part, exp.Div | exp.Mul))
    if any(isinstance(part, exp.Count) for part in parts) or any(
        not each.is_number for each in divisors
    ):
        return None, "%" * any(part.is_number and float(part.name or 0) == 100 for part in parts)
    values = (part for part in parts if not part.find_ancestor(exp.Where))
    columns = [column for part in values if (column := column_of(part, table))]
    label = rows[0].cells[0] if len(rows) == 1 and table.is_statement else ""
    notes = [table.headers[0], table.caption, *reversed(table.section)]
    settings = {setting_of(column.name, label, notes) for column in columns}
    if len(settings) != 1:
        return None, ""
    scale, unit = settings.pop()
    own = [Amount(Decimal(), unit=u) for c in columns for u in sorted(_units(c, rows, table))]
    unit = own[0].unit if own and in_one_unit(own) == own else unit
    is_year = all(isinstance(v, int) and 1900 <= v < 2100 for v in columns[0].values.values())
    is_scaled = not (unit == "%" or is_year or any(column.has_scales for column in columns))
    return scale if is_scaled else None, unit
