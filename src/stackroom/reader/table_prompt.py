"""A table as the model is shown it, and the grammar of the queries that it may write.

Neither grows with the table's rows.
"""

import json
from collections.abc import Mapping, Sequence
from textwrap import shorten

from stackroom.core.terms import key_terms, related, words
from stackroom.tables.columns import Column
from stackroom.tables.table import Table

NONE = "NONE"
_MOST_COLUMNS = 24
_FEW_VALUES, _EXAMPLES, _MOST_NAMED = 6, 2, 4
_VALUE_CHARACTERS = 48

_GRAMMAR = r"""
root ::= select | "SELECT " combined {declining}
combined ::= "(" select ") " [-+/] " (" select ")" " * 100"? | "ABS(" combined ")"
select ::= "SELECT " "DISTINCT "? item (", " item)? " FROM t" where? group? order?
item ::= value | total (" - " total)?
value ::= column | number (" " [-+*/] " " (number | figure)){{1,11}} | period | "rowid"
total ::= "COUNT(" ("*" | "DISTINCT "? column) ")" | ("SUM" | "AVG" | "MIN" | "MAX") "(" value ")"
period ::= "strftime('" ("%Y" | "%m" | "%Y-%m") "', " date ")"
where ::= " WHERE " either (" AND " either){{0,3}}
either ::= test (" OR " test)? | "(" test (" OR " test){{1,3}} ")"
test ::= value " " (sign " " other | "NOT "? ("LIKE " string | listed) | range | blank)
blank ::= "IS " "NOT "? "NULL"
listed ::= "IN (" literal (", " literal){{0,7}} ")"
range ::= "BETWEEN " literal " AND " literal
other ::= literal | number | "(" select ")" (" " [-+] " 1")?
sign ::= "=" | "!=" | "<" | "<=" | ">" | ">="
group ::= " GROUP BY " (column | period) (" HAVING " total " " sign " " figure)?
order ::= " ORDER BY " item (" ASC" | " DESC")? (" LIMIT " [1-9] [0-9]? (" OFFSET " [1-9])?)?
literal ::= string | figure
string ::= "'" ([^'\n] | "''"){{1,80}} "'"
figure ::= "-"? [0-9]{{1,15}} ("." [0-9]{{1,6}})?
column ::= {columns}
number ::= {numbers}
date ::= {dates}
"""


def named_cells(question: str, table: Table) -> dict[str, list[str]]:
    """For each column of text, the cells that the question spells out, longest first."""
    asked, found = key_terms(question), {}
    starts = {word[:3] for word in words(question)}
    for column in table.columns:
        if column.type == "text":
            near = (c for c in column.values if any(start in c.lower() for start in starts))
            terms = {cell: key_terms(cell) for cell in near}
            held = {cell: len(own & asked) / len(own) for cell, own in terms.items() if own & asked}
            best = sorted(held, key=lambda cell: (-held[cell], -len(terms[cell] & asked)))
            found[column.name] = [cell for cell in best[:_MOST_NAMED] if held[cell] >= 0.5]
    return found


def columns_to_show(question: str, table: Table, named: Mapping[str, list[str]]) -> list[Column]:
    """Of a very wide table, the first ones and those that the question bears on."""
    asked = key_terms(question)
    filled = [column for column in table.columns if column.values]

    def worth(column: Column) -> int:
        return len(related(asked, key_terms(column.name))) + bool(named.get(column.name))

    chosen = {column.name for column in sorted(filled, key=worth, reverse=True)[:_MOST_COLUMNS]}
    return [column for column in filled if column.name in chosen]


def outline(
    title: str, rows: int, columns: Sequence[Column], named: Mapping[str, list[str]]
) -> str:
    lines = (_line(column, named.get(column.name, [])) for column in columns)
    return "\n".join([f"Table: {title}, {rows} rows", *lines])


def grammar(columns: Sequence[Column], *, may_decline: bool) -> str:
    def names(*types: str) -> str:
        chosen = [column for column in columns if column.type in types] or columns
        return " | ".join(json.dumps(f'"{each.name}"', ensure_ascii=False) for each in chosen)

    return _GRAMMAR.format(
        declining=f'| "{NONE}"' * may_decline,
        columns=names("text", "number", "date"),
        numbers=names("number"),
        dates=names("date"),
    )


def _line(column: Column, named: Sequence[str]) -> str:
    values = list(dict.fromkeys(column.values.values()))
    is_few = column.type == "text" and len(values) <= _FEW_VALUES
    is_few = is_few and sum(len(str(value)) for value in values) <= 2 * _VALUE_CHARACTERS
    shown = values if is_few else list(dict.fromkeys([*named, *values[:_EXAMPLES]]))
    shown = shown[: None if is_few else max(len(named), _EXAMPLES)]
    spelt = [f"'{_short(v)}'" if isinstance(v, str) else str(v) for v in shown]
    more = ["..."] * (len(shown) < len(values))
    return f'"{column.name}" {column.type}: {", ".join(spelt + more)}'


def _short(text: str) -> str:
    cut = shorten(text, _VALUE_CHARACTERS, placeholder="…")
    return cut if len(cut) > 1 or len(text) <= 1 else f"{text[:_VALUE_CHARACTERS]}…"
