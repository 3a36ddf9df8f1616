"""Whether a question should be put to a whole table, and to which."""

from collections.abc import Iterator
from dataclasses import replace

from stackroom.checks.grounding import copied
from stackroom.core.passages import Passage
from stackroom.planner.chain import Action
from stackroom.planner.searcher import Searcher
from stackroom.reader.intent import Intent
from stackroom.reader.table_prompt import named_cells
from stackroom.tables.table import Table
from stackroom.text.dates import find_dates

_LEAST_COVERED = 0.3  # Of the question, by a table's words.
_NEARLY_AS_COVERED = 0.85  # As by the best passage of prose.
_SHOWN_WHOLE = 25  # Rows.
_TRIED = 2


def queries(intent: Intent, asked: Action, searcher: Searcher) -> Iterator[Action]:
    """Records are queried. A short statement is read, unless its rows are counted or ranked."""
    view, is_many = searcher.view, intent.form == "many" or bool(intent.parts)
    if not searcher.chat or intent.form in ("explain", "summary", "yes/no"):
        return
    hits = [hit.passage for hit, _ in searcher.hits(asked)]
    rows = [hit for hit in (hits if is_many else hits[:1]) if hit.kind == "table"]
    is_alone = view.contents is not None and len(view.contents) == 1
    if is_many and not (rows and is_alone) and view.store.passages.exist("table"):
        rows += [hit.passage for hit in searcher.search(asked.query, asked.within, "table")]
    tables = {table: row for row in reversed(rows) if (table := searcher.table_of(row))}
    covered = {t: _coverage(asked, t, row, searcher) for t, row in reversed(tables.items())}
    prose = (copied(asked.query, [hit.indexed]) for hit in hits if hit.kind != "table")
    prose_covers = max(prose, default=0) * is_many
    least = max(_LEAST_COVERED * bool(prose_covers), _NEARLY_AS_COVERED * prose_covers)
    ranked = sorted(covered, key=lambda table: -covered[table])
    least = max(least, _NEARLY_AS_COVERED * max(covered.values(), default=0))
    for table in ranked[:_TRIED]:
        is_short = len(table.rows) <= _SHOWN_WHOLE and intent.form != "many"
        is_read = is_short and (table.is_statement or intent.form == "calculate")
        if covered[table] >= least and len(table.rows) > 1 and not is_read:
            twins = (t for t in ranked if t is not table and t.headers == table.headers)
            has_twin = any(covered[twin] >= covered[table] for twin in twins)
            yield replace(asked, row=tables[table], has_twin=has_twin)


def _coverage(asked: Action, table: Table, row: Passage, searcher: Searcher) -> float:
    """Unweighted: a word that heads a long table is common, and tells no less for that."""
    cells = (cell for each in named_cells(asked.query, table).values() for cell in each)
    names = [searcher.view.names(row.content)[0].doc, *asked.subject.names_in(row.content)]
    is_dated = any(column.type == "date" for column in table.columns)
    dates = [date.text for date in find_dates(asked.query) if is_dated]
    return copied(asked.query, [*names, row.indexed, *table.headers, *cells, *dates])
