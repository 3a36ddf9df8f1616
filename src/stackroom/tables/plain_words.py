"""What a query computed, for someone who reads no SQL."""

from itertools import zip_longest

from sqlglot import exp

from stackroom.tables.computing import MOST_VALUES, Result
from stackroom.tables.syntax import PERIODS, as_sql
from stackroom.tables.table import Table

_BETWEEN: dict[type[exp.Expr], str] = {
    exp.And: "and",
    exp.Or: "or",
    exp.EQ: "is",
    exp.NEQ: "is not",
    exp.GT: "is above",
    exp.GTE: "is at least",
    exp.LT: "is below",
    exp.LTE: "is at most",
    exp.Add: "plus",
    exp.Sub: "minus",
    exp.Mul: "times",
    exp.Div: "divided by",
}
_PATTERNS = {  # By whether a LIKE is open at its start, and at its end.
    (True, True): ("contains", "does not contain"),
    (False, True): ("starts with", "does not start with"),
    (True, False): ("ends with", "does not end with"),
    (False, False): ("is", "is not"),
}
_BEFORE: dict[type[exp.Expr], str] = {
    exp.Sum: "sum of",
    exp.Avg: "average of",
    exp.Min: "least",
    exp.Max: "greatest",
    exp.Abs: "size of",
}


def in_plain_words(tree: exp.Select, result: Result, table: Table) -> str:
    used, total = len(result.used), len(table.rows)
    over = f"all {total:,} rows" if used == total > 1 else f"{used:,} of the {total:,} rows"
    pairs = zip_longest(result.values, result.ranked_by)
    values = "; ".join(value + f" ({by})" * (by not in (None, value)) for value, by in pairs)
    values += f" (the first {MOST_VALUES} of more)" * result.is_cut
    left_out = [
        f"{count:,} {what if count > 1 else what.replace('rows', 'row', 1)}"
        for count, what in (
            (len(table.totals), "total rows"),
            (len(table.headings), "rows with only a label"),
            *((count, f"rows with no {what}") for what, count in result.blanks.items()),
        )
        if count
    ]
    aside = f", leaving out {' and '.join(left_out)}" * bool(left_out)
    return f"The {_said(tree)} is {values.rstrip('.')}. This uses {over} of the table{aside}."


def _said(node: exp.Expr) -> str:
    match node:
        case exp.Select():
            return _select(node)
        case exp.Subquery():
            return f"(the {_said(node.this)})"
        case exp.EQ(
            this=exp.Column(name="rowid"),
            expression=exp.Add(this=exp.Subquery() as row, expression=exp.Literal(name="1"))
            | exp.Sub(this=exp.Subquery() as row, expression=exp.Literal(name="1")),
        ) if where := row.this.args.get("where"):
            side = "after" if isinstance(node.expression, exp.Add) else "before"
            return f"the row is just {side} the first in which {_said(where.this)}"
        case exp.Coalesce():
            return f"{_said(node.this)} (or {_listed(node.expressions, ' or ')})"
        case exp.Paren():
            return f"({_said(node.this)})"
        case exp.Column():
            return "row's place" if node.name == "rowid" else node.name
        case exp.Literal():
            return f"“{node.name}”" if node.is_string else node.name
        case exp.Count(this=exp.Distinct() as distinct):
            return f"number of different {_listed(distinct.expressions, ', ')}"
        case exp.Count(this=exp.Column() as column):
            return f"number of rows with a {_said(column)}"
        case exp.Count():
            return "number of rows"
        case exp.TimeToStr():
            period = PERIODS[node.args["format"].name]
            return f"{period} of {_listed(list(node.find_all(exp.Column)), ', ')}"
        case exp.Predicate() | exp.Not() if said := _condition(node):
            return said
    if type(node) in _BETWEEN:
        return f"{_said(node.this)} {_BETWEEN[type(node)]} {_said(node.expression)}"
    if type(node) in _BEFORE:
        inner = _said(node.this)
        return (
            f"{_BEFORE[type(node)]} {f'({inner})' if isinstance(node.this, exp.Binary) else inner}"
        )
    return as_sql(node)


def _condition(node: exp.Expr, *, negated: bool = False) -> str | None:
    negated ^= bool(node.args.get("negate"))
    verb = "is not" if negated else "is"
    match node:
        case exp.Paren():
            return _condition(node.this, negated=negated)
        case exp.Not():
            return _condition(node.this, negated=not negated)
        case exp.Is():
            return f"{_said(node.this)} {verb} blank"
        case exp.EQ():
            return f"{_said(node.this)} {verb} {_said(node.expression)}"
        case exp.In() if node.expressions:
            return f"{_said(node.this)} {verb} {_listed(node.expressions, ' or ')}"
        case exp.Between():
            low, high = (_said(node.args[end]) for end in ("low", "high"))
            return f"{_said(node.this)} {verb} from {low} to {high}"
        case exp.Like():
            text = node.expression.name
            does, does_not = _PATTERNS[text.startswith("%"), text.endswith("%")]
            return f"{_said(node.this)} {does_not if negated else does} “{text.strip('%')}”"
    return None


def _select(select: exp.Select) -> str:
    args = select.args
    words = [_listed(select.expressions, " and ")]
    if group := args.get("group"):
        by = _listed(group.expressions, " and ")
        words += [f"for each {by}"] * (by != words[0])
    if having := args.get("having"):
        words.append(f"whose {_said(having.this)}")
    if (order := args.get("order")) and args.get("limit"):
        key, down = order.expressions[0].this, order.expressions[0].args.get("desc")
        count = args["limit"].expression.name
        many = f"{count} " * (count != "1")
        if key.name == "rowid":
            words.append(f"in the {'last' if down else 'first'} {many}row{'s' * bool(many)}")
        else:
            words.append(f"with the {many}{'greatest' if down else 'least'} {_said(key)}")
        if offset := args.get("offset"):
            words.append(f"after skipping {offset.expression.name}")
    elif limit := args.get("limit"):
        words.append(f"in the first {limit.expression.name} of the results")
    if where := args.get("where"):
        words.append(f"where {_said(where.this)}")
    return " ".join(words)


def _listed(nodes: list[exp.Expr], joint: str) -> str:
    return joint.join(map(_said, nodes))
