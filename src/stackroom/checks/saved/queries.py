"""Running a saved sentence's query again, on the table as the original file now has it."""

import re
from collections.abc import Iterable, Sequence

from stackroom.checks.saved.citations import Cited, SavedQuery
from stackroom.core.elements import Element, Part
from stackroom.tables.computing import run
from stackroom.tables.database import QueryError
from stackroom.tables.syntax import parse
from stackroom.tables.table import Table, tables_in
from stackroom.text.units import SCALE
from stackroom.workers.serve import heartbeat


def failed_queries(citations: Sequence[Cited], parts: Iterable[Part]) -> dict[int, str]:
    """Why, by the id of each citation whose query does not give what was saved."""
    elements = []
    for part in parts:
        heartbeat()
        elements += [part] if isinstance(part, Element) else []
    tables, reasons = tables_in(enumerate(elements)), dict[int, str]()
    for query in dict.fromkeys(query for cited in citations for query in cited.queries):
        own = [cited for cited in citations if query in cited.queries]
        holding = (t for t in tables for n in t.elements if any(c.is_in(elements[n]) for c in own))
        alike = (t for t in tables if t.headers[: len(own[0].columns)] == own[0].columns)
        if reason := _difference(query, next(holding, None) or next(alike, None)):
            reasons |= {cited.id: reason for cited in own}
    return reasons


def _difference(query: SavedQuery, table: Table | None) -> str | None:
    if table is None:
        return "The table that was queried is not in the document."
    try:
        result = run(parse(query.sql, table), table)
    except QueryError as error:
        return f"The query cannot be run again. {error}"
    values = result.values if result else ()
    is_stated = all(_states(text, value) for value in values for text in query.stated_in)
    if result is None or values != query.result or not is_stated:
        return f"The query gives {'; '.join(values) or 'nothing'}, which is not what was saved."
    if len(result.used) != query.rows:
        return f"The query uses {len(result.used):,} rows, and not {query.rows:,} as was saved."
    return None


def _states(text: str, value: str) -> bool:
    """175 is not stated by 4,175, by -175, by 175 million, or by the count of rows after it."""
    claim = text.rpartition(". This uses ")[0] or text
    whole = rf"(?<![\w.,£$€-]){re.escape(value.rstrip('.'))}(?![.,]?\w|%| {SCALE})"
    return bool(re.search(whole, claim))
