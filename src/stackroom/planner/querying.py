"""Putting a question to a whole table: whether to, and to which."""

from collections.abc import Iterator
from dataclasses import replace

from stackroom.checks.grounding import copied
from stackroom.checks.prompt_injection import is_planted
from stackroom.core.passages import Passage
from stackroom.core.progress import Progress
from stackroom.planner.chain import Action, Attempt
from stackroom.planner.searcher import Searcher
from stackroom.reader.certainty import DOUBTFUL
from stackroom.reader.intent import Intent
from stackroom.reader.table_prompt import named_cells
from stackroom.tables.table import Table
from stackroom.text.dates import find_dates

_LEAST_COVERED = 0.3  # Of the question, by a table's words.
_NEARLY_AS_COVERED = 0.85  # As by the best passage of prose.
_SHOWN_WHOLE = 25  # Rows.
_TRIED = 2
_WORK = 8  # As much as a short reading.


def queries(intent: Intent, asked: Action, searcher: Searcher) -> Iterator[Action]:
    """Records are queried. A statement is read for one value; if short, for a formula too."""
    view, is_many = searcher.view, intent.form == "many" or bool(intent.parts)
    if not searcher.chat or intent.form in ("explain", "summary", "yes/no"):
        return
    hits = [hit.passage for hit, _ in searcher.hits(asked)]
    rows = [hit for hit in (hits if is_many else hits[:1]) if hit.kind == "table"]
    is_alone = view.is_one_document
    if is_many and not (rows and is_alone) and view.store.passages.exist("table"):
        rows += [hit.passage for hit in searcher.search(asked.query, asked.within, "table")]
    tables = {table: row for row in reversed(rows) if (table := searcher.table_of(row))}
    covered = {t: _coverage(asked, t, row, searcher) for t, row in reversed(tables.items())}
    prose = (copied(asked.query, [hit.indexed]) for hit in hits if hit.kind != "table")
    prose_covers = max(prose, default=0) * is_many
    least = max(
        _LEAST_COVERED * bool(prose_covers or (is_many and not is_alone)),
        _NEARLY_AS_COVERED * prose_covers,
    )
    ranked = sorted(covered, key=lambda table: -covered[table])
    least = max(least, _NEARLY_AS_COVERED * max(covered.values(), default=0))
    for table in ranked[:_TRIED]:
        is_short = len(table.rows) <= _SHOWN_WHOLE and intent.form != "many"
        is_layout = not any(table.headers)  # As a signature block is.
        is_read = is_short and (table.is_statement or is_layout or intent.form == "calculate")
        is_read |= table.is_statement and intent.form == "value"
        if covered[table] >= least and len(table.rows) > 1 and not is_read:
            twins = (t for t in ranked if t is not table and t.headers == table.headers)
            has_twin = any(covered[twin] >= covered[table] for twin in twins)
            yield replace(asked, row=tables[table], has_twin=has_twin)


def query(intent: Intent, action: Action, searcher: Searcher) -> Attempt | None:
    """Put the question to the whole table of the action's row."""
    from stackroom.reader.table_query import TableQuery  # Its SQL parser is slow to load.

    row, view, chat = action.row, searcher.view, searcher.chat
    if not (row and chat and (table := searcher.table_of(row))):
        return None
    if (intent.question, table) in searcher.queried:
        return None
    searcher.queried.add((intent.question, table))
    name = view.names(row.content)[0].doc
    searcher.on_progress(Progress(f"Querying a table of {name}"))
    searcher.work += _WORK
    queried = TableQuery(
        intent=intent, table=table, row=row, subject=action.subject, view=view, chat=chat
    ).answer()
    searcher.notes += queried.notes
    searcher.found_no_rows |= queried.is_empty
    checked = queried.checked
    if not checked.answer or searcher.is_rejected(checked.answer, checked.quotes):
        return None
    if planted := [
        q for q in checked.quotes if is_planted(q, view, chat, searcher.models.verifier)
    ]:
        searcher.barred.update(planted)
        return None
    if action.has_twin:
        checked = replace(checked, certainty=min(checked.certainty, DOUBTFUL))
        searcher.notes.append("Another table has the same columns, and only one was queried.")
    searcher.has_an_answer |= checked.certainty >= DOUBTFUL
    return Attempt(action=action, shown=checked.quotes, links=(), checked=checked)


def _coverage(asked: Action, table: Table, row: Passage, searcher: Searcher) -> float:
    """Unweighted: a word that heads a long table is common, and tells no less for that."""
    cells = (cell for each in named_cells(asked.query, table).values() for cell in each)
    # A name that its document merely mentions says nothing of a signature block's rows.
    headed = (name for name, contents in asked.subject.headed.items() if row.content in contents)
    names = [searcher.view.names(row.content)[0].doc, *headed]
    is_dated = any(column.type == "date" for column in table.columns)
    dates = [date.text for date in find_dates(asked.query) if is_dated]
    return copied(asked.query, [*names, row.indexed, *table.headers, *cells, *dates])
