"""A query's syntax tree, held to what can be checked and said in words.

A model server may ignore the grammar, and a saved query may have been edited.
"""

from collections.abc import Iterator

import sqlglot
from sqlglot import exp

from stackroom.tables.columns import Column
from stackroom.tables.database import QueryError
from stackroom.tables.table import Table

COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Like, exp.In, exp.Between)
PERIODS = {"%Y": "year", "%m": "month", "%Y-%m": "month"}
_LONGEST, _DEEPEST = 50_000, 60  # Characters, and levels.
_KNOWN = frozenset(
    {exp.Select, exp.Subquery, exp.From, exp.Table, exp.Where, exp.Group, exp.Having, exp.Order}
    | {exp.Ordered, exp.Limit, exp.Offset, exp.Distinct, exp.Column, exp.Identifier, exp.Literal}
    | {exp.Null, exp.Star, exp.Paren, exp.And, exp.Or, exp.Not, exp.Is, *COMPARISONS}
    | {exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Neg, exp.Abs, exp.Round, exp.Coalesce}
    | {exp.Count, exp.Sum, exp.Avg, exp.Min, exp.Max, exp.TimeToStr, exp.TsOrDsToTimestamp}
)


def parse(sql: str, table: Table) -> exp.Select:
    try:
        tree = sqlglot.parse_one(sql[:_LONGEST], read="sqlite")
    except Exception as error:  # sqlglot's builders raise all kinds, given the wrong arguments.
        raise QueryError("That is not valid SQL.") from error
    if not isinstance(tree, exp.Select) or len(sql) > _LONGEST or not any(selects(tree)):
        raise QueryError("Write one SELECT from t.")
    for alias in list(tree.find_all(exp.Alias)):
        alias.replace(alias.this)
    for node in tree.walk():
        if fault := _fault(node):
            raise QueryError(fault)
    known = {column.name.casefold(): column.name for column in table.columns} | {"rowid": "rowid"}
    for column in tree.find_all(exp.Column):
        # SQLite would take an unknown name in double quotes for a string.
        if (name := known.get(column.name.casefold())) is None:
            raise QueryError(f'There is no column "{column.name}".')
        column.set("this", exp.to_identifier(name, quoted=name != "rowid"))
    return tree


def selects(tree: exp.Select) -> Iterator[exp.Select]:
    """Those that read the table, outermost first."""
    return (each for each in tree.find_all(exp.Select) if each.args.get("from_"))


def own_nodes(node: exp.Expr) -> Iterator[exp.Expr]:
    """Without those of its subqueries."""
    return node.walk(prune=lambda each: isinstance(each, exp.Subquery))


def is_total(node: exp.Expr) -> bool:
    return any(isinstance(each, exp.AggFunc) for each in own_nodes(node))


def column_of(node: exp.Expr | None, table: Table) -> Column | None:
    name = node.name if isinstance(node, exp.Column) else None
    return next((column for column in table.columns if column.name == name), None)


def columns_in(node: exp.Expr, table: Table) -> list[Column]:
    return [column for each in own_nodes(node) if (column := column_of(each, table))]


def as_sql(tree: exp.Expr) -> str:
    return tree.sql(dialect="sqlite")


def _fault(node: exp.Expr) -> str | None:
    match node:
        case _ if node.depth > _DEEPEST:
            return "Write a simpler query."
        case exp.From() if not isinstance(node.this, exp.Table) or node.name != "t":
            return "Write one SELECT from t."
        case _ if type(node) not in _KNOWN:
            name = node.name if isinstance(node, exp.Anonymous) else node.key
            return f"Write one SELECT from t, with no {name.upper()}."
        case exp.Star() if not isinstance(node.parent, exp.Count):
            return "Name the column to select."
        case exp.Limit() | exp.Offset() if not (
            isinstance(count := node.expression, exp.Literal) and count.is_int
        ):
            return "LIMIT and OFFSET take a whole number."
        case exp.Order() if len(node.expressions) > 1:
            return "Order by one value."
        case exp.Ordered() | exp.Group() if node.find(exp.Column, exp.Count) is None:
            return "Name the column to order or group by."
        case exp.TimeToStr() if node.args["format"].name not in PERIODS:
            return f"strftime takes one of {', '.join(PERIODS)}."
        case exp.Select() if not node.expressions:
            return "Name the column to select."
        case exp.Select() if not node.args.get("group") and (
            len(set(map(is_total, node.expressions))) > 1
        ):
            return "Select a total or a column, but not both."
    return None
