"""A query's syntax tree, checked against the table and made to spell values as the table does."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

import sqlglot
from sqlglot import exp

from stackroom.core.terms import fold, terms
from stackroom.tables.columns import Column, measured, stored
from stackroom.tables.database import AmbiguityError, QueryError
from stackroom.tables.table import Table
from stackroom.text.dates import parse_date

_LONGEST = 2_000  # Characters.
_COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Like, exp.In, exp.Between)
_MOST_LISTED = 40
_UNORDERED = (
    "A table's dates may have the day or the month first, so they cannot be compared. "
    "Save them as 2024-03-01."
)


class NoSuchValueError(QueryError):
    """What the query looks for is not in the table."""


def parse(sql: str, table: Table) -> exp.Select:
    try:
        tree = sqlglot.parse_one(sql[:_LONGEST], read="sqlite")
    except (sqlglot.errors.SqlglotError, RecursionError) as error:
        raise QueryError("That is not valid SQL.") from error
    if not isinstance(tree, exp.Select) or len(sql) > _LONGEST or not any(selects(tree)):
        raise QueryError("Write one SELECT from t.")
    if tree.find(exp.Join, exp.With, exp.Union, exp.Window) or any(
        each.name != "t" for each in tree.find_all(exp.Table)
    ):
        raise QueryError("Write one SELECT from t, with no join.")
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


def column_of(node: exp.Expr | None, table: Table) -> Column | None:
    name = node.name if isinstance(node, exp.Column) else None
    return next((column for column in table.columns if column.name == name), None)


def as_sql(tree: exp.Expr) -> str:
    return tree.sql(dialect="sqlite")


def respelt(tree: exp.Select, table: Table) -> exp.Select:
    """A model writes 'paid' for "Paid in full", '4th' for 4, and forgets that blanks sort first."""
    tree = tree.copy()
    for condition in list(tree.find_all(*_COMPARISONS)):
        column = column_of(condition.this, table)
        if column and column.doubt and column.type == "text":
            raise AmbiguityError(_UNORDERED)
        if column and column.type == "text":
            _match_text(condition, column, table)
        elif column:
            _match_typed(condition, column)
    if (order := tree.args.get("order")) and tree.args.get("limit"):
        # What it was ranked by is stated beside the result, and is no part of it.
        asked = [each for each in tree.expressions if each != order.expressions[0].this]
        tree.set("expressions", asked or tree.expressions)
    for ordered in tree.find_all(exp.Ordered):
        ordered.set("nulls_first", False)
        column = column_of(ordered.this, table)
        if column and column.doubt and column.type == "text":
            raise AmbiguityError(_UNORDERED)
    for total in tree.find_all(exp.Sum, exp.Avg):
        for node in total.find_all(exp.Column):
            if (column := column_of(node, table)) and column.type != "number":
                raise QueryError(f'"{column.name}" does not hold numbers.')
    return tree


def _literals(condition: exp.Expr) -> list[exp.Literal]:
    return [each for each in condition.iter_expressions() if isinstance(each, exp.Literal)]


def _match_typed(condition: exp.Expr, column: Column) -> None:
    for literal in _literals(condition):
        text = literal.name.strip("%")
        if column.type == "date":
            day = (date := parse_date(text)) and date.date
            is_period = not day and isinstance(condition, exp.EQ)
            if is_period:
                condition.replace(condition.this.like(exp.Literal.string(f"{text}%")))
            elif day:
                literal.replace(exp.Literal.string(day.isoformat()))
            elif not isinstance(condition, exp.Like):
                raise QueryError(f'Compare "{column.name}" with a whole date, as YYYY-MM-DD.')
        elif literal.is_string:
            if not (found := measured(text, ".")):
                raise QueryError(f"\"{column.name}\" holds numbers, not '{text}'.")
            number = exp.Literal.number(stored(found[0].value))
            if isinstance(condition, exp.Like):
                condition.replace(condition.this.eq(number))
            else:
                literal.replace(number)


def _match_text(condition: exp.Expr, column: Column, table: Table) -> None:
    literals = _literals(condition)
    if not literals or not isinstance(condition, exp.EQ | exp.NEQ | exp.In | exp.Like):
        return
    is_pattern = isinstance(condition, exp.Like)
    found = [_cells(each.name, column, is_pattern=is_pattern) for each in literals]
    if not all(found):
        lacking = literals[found.index([])].name.strip("%")
        others = [c for c in table.columns if c.type == "text" and _cells(lacking, c)]
        if len(others) != 1 or len(literals) > 1 or others[0] is column:
            raise NoSuchValueError(f"No cell of \"{column.name}\" is '{lacking}'.")
        column, found = others[0], [_cells(lacking, others[0])]
    cells = list(dict.fromkeys(cell for each in found for cell in each))
    name = exp.column(column.name, quoted=True)
    test: exp.Expr
    if len(cells) > _MOST_LISTED or (is_pattern and cells == _like(literals[0].name, column)):
        pattern = literals[0].name if is_pattern else f"%{literals[0].name}%"
        test = name.like(exp.Literal.string(pattern))
    else:
        test = name.eq(exp.Literal.string(cells[0])) if len(cells) == 1 else name.isin(*cells)
    is_negated = isinstance(condition, exp.NEQ) or condition.args.get("negate")
    # A blank cell is not "paid" either, though SQL would leave it out.
    blank = name.copy().is_(exp.null())
    condition.replace(exp.paren(exp.or_(exp.not_(test), blank)) if is_negated else test)


def _cells(text: str, column: Column, *, is_pattern: bool = False) -> list[str]:
    """Those that are the text; failing that, those with its words: 'paid' is not in "unpaid"."""
    is_anywhere = text.startswith("%") and text.endswith("%")
    if is_pattern and "%" in text and not is_anywhere:
        return _like(text, column)
    wanted = terms(text)
    same = [cell for cell in column.values if fold(cell) == fold(text.strip("%"))]
    if same and not is_anywhere:
        return same
    phrase = f" {' '.join(wanted)} "
    holding = [cell for cell in column.values if wanted and phrase in f" {' '.join(terms(cell))} "]
    whole = [cell for cell in holding if terms(cell) == wanted and not is_anywhere]
    return whole or holding or (_like(text, column) if is_pattern else [])


def _like(pattern: str, column: Column) -> list[str]:
    glob = "".join({"%": "*", "_": "?"}.get(c, f"[{c}]" if c in "*?[" else c) for c in pattern)
    return [cell for cell in column.values if fnmatchcase(cell.lower(), glob.lower())]
