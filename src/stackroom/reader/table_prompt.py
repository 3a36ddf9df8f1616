"""A table as the model is shown it, and the grammar of the queries that it may write.

Neither grows with the table's rows.
"""

import json
from collections.abc import Mapping, Sequence
from textwrap import shorten

from stackroom.tables.columns import Column
from stackroom.tables.table import Table
from stackroom.text.terms import key_terms, related, words

NEIGHBOUR = 'root ::= "Row"'  # How the reply starts that wants a neighbouring row.
_MOST_COLUMNS = 24
_FEW_VALUES, _EXAMPLES, _MOST_NAMED = 6, 2, 4
_VALUE_CHARACTERS = 48

# Each kind of query has its own shape, since a small model that may compose freely runs on. It
# finds the way to a neighbouring row only once it has said in words that it wants one.
_GRAMMAR = r"""
root ::= {root}
query ::= "SELECT " (lookup | aggregate | top | group | each | difference | share)
lookup ::= "DISTINCT "? value " FROM t" where?
aggregate ::= (total | "COUNT(" "DISTINCT "? column ")" | extreme) " FROM t" where?
extreme ::= ("MIN(" | "MAX(") column ")"
top ::= value (", " value)? " FROM t" where? " ORDER BY " (value | "rowid") rank
group ::= key (", " total)? " FROM t" where? " GROUP BY " key having? " ORDER BY " total rank
each ::= key (", " total)? " FROM t" where? " GROUP BY " key having?
having ::= " HAVING " total " " sign " " figure
neighbour ::= "Row after: " beside " + 1" | "Row before: " beside " - 1"
beside ::= "SELECT " column " FROM t WHERE rowid = (SELECT rowid FROM t" where ")"
difference ::= "ABS(" single " - " single ")" | single " - " single | spread
spread ::= "MAX(" number ") - MIN(" number ") FROM t" where?
share ::= single " * 100.0 / " single
single ::= "(SELECT " (total | amount) " FROM t" where? ")"
rank ::= (" ASC" | " DESC") " LIMIT " [1-9] [0-9]? (" OFFSET " [1-9])?
key ::= column {period}
value ::= column | amount
amount ::= number (" " [-*/] " " (number | figure) | (" + " number){{1,11}})?
total ::= "COUNT(*)" | ("SUM" | "AVG" | "MIN" | "MAX") "(" amount ")"
where ::= " WHERE " either (" AND " either){{0,2}}
either ::= test | "(" test (" OR " test){{1,2}} ")"
test ::= key " " (sign " " other | "NOT "? ("LIKE " string | listed) | range | blank)
blank ::= "IS " "NOT "? "NULL"
listed ::= "IN (" literal (", " literal){{0,3}} ")"
range ::= "BETWEEN " literal " AND " literal
other ::= literal | number | "(SELECT " (total | column) " FROM t" where? ")"
sign ::= "=" | "!=" | "<" | "<=" | ">" | ">="
literal ::= string | figure
string ::= "'" ([^'\\\n] | "''"){{1,80}} "'"
figure ::= "-"? [0-9]{{1,15}} ("." [0-9]{{1,6}})?
column ::= {columns}
number ::= {numbers}
period ::= "strftime('" ("%Y" | "%m" | "%Y-%m") "', " ({dates}) ")"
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


def grammar(columns: Sequence[Column], *, of_neighbour: bool = False) -> str:
    def names(*types: str) -> str:
        chosen = [column for column in columns if column.type in types] or columns
        return " | ".join(json.dumps(f'"{each.name}"', ensure_ascii=False) for each in chosen)

    return _GRAMMAR.format(
        root="neighbour" if of_neighbour else "query",
        period="| period" * any(column.type == "date" for column in columns),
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
    spelt = [_quoted(v) if isinstance(v, str) else str(v) for v in shown]
    more = ["..."] * (len(shown) < len(values))
    return f'"{column.name}" {column.type}: {", ".join(spelt + more)}'


def _quoted(text: str) -> str:
    cut = shorten(text, _VALUE_CHARACTERS, placeholder="…")
    cut = cut if len(cut) > 1 or len(text) <= 1 else f"{text[:_VALUE_CHARACTERS]}…"
    return "'{}'".format(cut.replace("'", "''"))
