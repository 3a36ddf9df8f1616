"""A query made to spell values as the table does, and to mean in SQL what its writer meant."""

from fnmatch import fnmatchcase

from sqlglot import exp

from stackroom.tables.columns import Column, measured, stored
from stackroom.tables.database import AmbiguityError, QueryError
from stackroom.tables.syntax import COMPARISONS, column_of, columns_in, own_nodes
from stackroom.tables.table import Table
from stackroom.text.dates import parse_date
from stackroom.text.terms import fold, terms

_MATCHES = (exp.EQ, exp.NEQ, exp.In, exp.Like)
_MOST_LISTED = 40


class NoSuchValueError(QueryError):
    """What the query looks for is not in the table."""


def respelt(tree: exp.Select, table: Table) -> exp.Select:
    """A model writes 'paid' for "Paid in full", '4th' for 4, and forgets that blanks sort first."""
    tree = tree.copy()
    _require_types(tree, table)
    for condition in list(tree.find_all(*COMPARISONS)):
        column = column_of(condition.this, table)
        if isinstance(condition.this, exp.TimeToStr):
            _match_period(condition)
        elif column and column.type == "text":
            _match_text(condition, column, table)
        elif column:
            (_match_date if column.type == "date" else _match_number)(condition, column)
    if (order := tree.args.get("order")) and tree.args.get("limit"):
        # What it was ranked by is stated beside the result, and is no part of it.
        asked = [each for each in tree.expressions if each != order.expressions[0].this]
        tree.set("expressions", asked or tree.expressions)
    for ordered in tree.find_all(exp.Ordered):
        ordered.set("nulls_first", False)
    for step in list(tree.find_all(exp.Add, exp.Sub, exp.Mul, exp.Div)):
        _mend_arithmetic(step, table)
    return tree


def _require_types(tree: exp.Select, table: Table) -> None:
    """SQLite would take text for 0, or sort it by the alphabet."""
    for node in tree.find_all(exp.Column):
        column, use = column_of(node, table), node.parent
        if column is None:
            continue
        is_compared = isinstance(use, COMPARISONS) and not isinstance(use, _MATCHES)
        is_ranked = is_compared or isinstance(use, exp.Ordered | exp.Min | exp.Max)
        is_computed = isinstance(use, exp.Sum | exp.Avg | exp.Add | exp.Sub | exp.Mul | exp.Div)
        is_filtered = isinstance(use, _MATCHES) and column.doubt
        if column.disorder and (is_ranked or is_computed or is_filtered):
            raise AmbiguityError(column.disorder)
        with_number = is_compared and use and any(e.is_number for e in use.iter_expressions())
        if (is_computed and column.type != "number") or (with_number and column.type == "text"):
            raise QueryError(f'"{column.name}" does not hold numbers.')
        if isinstance(use, exp.TsOrDsToTimestamp | exp.TimeToStr) and column.type != "date":
            raise QueryError(f'"{column.name}" does not hold dates.')


def _mend_arithmetic(step: exp.Expr, table: Table) -> None:
    left, right = column_of(step.this, table), column_of(step.expression, table)
    if isinstance(step, exp.Mul) and left and right and not isinstance(step.parent, exp.Div):
        if left.is_percentage != right.is_percentage:  # 20% is stored as 20.
            step.replace(exp.Div(this=step.copy(), expression=exp.Literal.number(100), typed=True))
    elif isinstance(step, exp.Div) and step.find(exp.Count) and not step.find(exp.Mul):
        # SQLite would divide whole numbers without the fraction.
        step.set("this", exp.Mul(this=step.this, expression=exp.Literal.number("1.0")))
    elif not isinstance(step.parent, exp.Binary) or isinstance(step.parent, COMPARISONS):
        parts = [each for each in own_nodes(step) if not isinstance(each, exp.Identifier)]
        # In a ledger, SUM("In" - "Out") has one of the two blank in every row.
        signs = (exp.Add, exp.Sub) if isinstance(step.parent, exp.Sum) else (exp.Add,)
        if all(isinstance(each, signs) or column_of(each, table) for each in parts):
            _add_past_blanks(step, table)


def _add_past_blanks(addition: exp.Expr, table: Table) -> None:
    """One blank month would make the year's sum blank. A row of blanks alone is still no 0."""
    added = columns_in(addition, table)
    blank = [{r.element for r in table.rows if table.value(r, c) is None} for c in added]
    gapped = {column.name for column, rows in zip(added, blank, strict=True) if rows}
    for node in list(addition.find_all(exp.Column)):
        if node.name in gapped:
            node.replace(exp.Coalesce(this=node.copy(), expressions=[exp.Literal.number(0)]))
    if set.intersection(*blank) and (select := addition.parent_select):
        filled = (exp.column(c.name, quoted=True).is_(exp.null()).not_() for c in added)
        select.where(exp.or_(*filled), copy=False)


def _literals(condition: exp.Expr) -> list[exp.Literal]:
    return [each for each in condition.iter_expressions() if isinstance(each, exp.Literal)]


def _match_period(condition: exp.Expr) -> None:
    """strftime gives text, which SQLite ranks above every number."""
    for literal in _literals(condition):
        text = literal.name.zfill(2) if literal.name.isdigit() else literal.name
        literal.replace(exp.Literal.string(text))


def _match_date(condition: exp.Expr, column: Column) -> None:
    for literal in _literals(condition):
        text = literal.name.strip("%")
        date = parse_date(text)
        if date and date.date:
            literal.replace(exp.Literal.string(date.date.isoformat()))
        elif isinstance(condition, exp.EQ | exp.Like):
            day = date.days[0] if date else None
            month = f"{day.year}-{day.month:02}%" if day and day.year and not day.day else None
            if isinstance(condition, exp.EQ):
                condition.replace(condition.this.like(exp.Literal.string(month or f"{text}%")))
            elif month:
                literal.replace(exp.Literal.string(month))
        else:
            raise QueryError(f'Compare "{column.name}" with a whole date, as YYYY-MM-DD.')


def _match_number(condition: exp.Expr, column: Column) -> None:
    for literal in (each for each in _literals(condition) if each.is_string):
        text = literal.name.strip("%")
        if not (found := measured(text, ".")):
            raise QueryError(f"\"{column.name}\" holds numbers, not '{text}'.")
        number = exp.Literal.number(stored(found[0].value))
        if isinstance(condition, exp.Like):
            compare = condition.this.neq if condition.args.get("negate") else condition.this.eq
            condition.replace(compare(number))
        else:
            literal.replace(number)


def _match_text(condition: exp.Expr, column: Column, table: Table) -> None:
    literals = _literals(condition)
    if not literals or not isinstance(condition, _MATCHES):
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
    name, written = exp.column(column.name, quoted=True), literals[0].name
    test: exp.Expr
    if len(cells) > _MOST_LISTED:
        patterns = [written] if is_pattern else [f"%{each.name}%" for each in literals]
        test = exp.or_(*(name.like(exp.Literal.string(each)) for each in patterns))
        test = exp.paren(test) if len(patterns) > 1 else test
    elif is_pattern and written.isascii() and cells == _like(written, column):
        test = name.like(exp.Literal.string(written))  # SQLite knows the case of ASCII alone.
    else:
        test = name.eq(exp.Literal.string(cells[0])) if len(cells) == 1 else name.isin(*cells)
    is_negated = isinstance(condition, exp.NEQ) or bool(condition.args.get("negate"))
    if isinstance(condition.parent, exp.Not):
        condition, is_negated = condition.parent, not is_negated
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
