"""Looking for damage in the SQLite tables, and for a lexical index that disagrees with them."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import get_args

from stackroom.core.errors import StackroomError
from stackroom.core.results import Kind, State
from stackroom.index.contents import Contents
from stackroom.index.lexical.backend import LexicalIndex, LexicalQuery
from stackroom.index.passages import Passages
from stackroom.index.sqlite import database
from stackroom.index.sqlite.failures import DamagedLibraryError, without_text
from stackroom.index.vectors import SPACES
from stackroom.text.terms import terms

_SAMPLE = 100
_LONGEST_TERM = 100
# What code raises when a stored value is not what it stored.
_SURPRISES = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    StopIteration,
    TypeError,
    ValueError,
    sqlite3.DatabaseError,
)
_BROKEN = {
    "rows of an unknown state or kind": f"""
        SELECT (SELECT count(*) FROM contents WHERE state NOT IN {get_args(State)})
        + (SELECT count(*) FROM elements WHERE kind NOT IN {get_args(Kind)})
        + (SELECT count(*) FROM passages WHERE kind NOT IN {get_args(Kind)})
        + (SELECT count(*) FROM segments WHERE space NOT IN {SPACES})
    """,
    "files, members and targets that lead nowhere": """
        SELECT (SELECT count(*) FROM files WHERE content NOT IN (SELECT id FROM contents))
        + (SELECT count(*) FROM members WHERE content NOT IN (SELECT id FROM contents))
        + (SELECT count(*) FROM targets WHERE root NOT IN (SELECT name FROM roots))
        + (SELECT count(*) FROM documents WHERE (root, file) NOT IN (SELECT root, file FROM files))
    """,
    "documents whose content or root is missing": """
        SELECT count(*) FROM documents
        WHERE content NOT IN (SELECT id FROM contents) OR root NOT IN (SELECT name FROM roots)
    """,
    "passages whose document is missing": """
        SELECT count(*) FROM passages WHERE content NOT IN (SELECT id FROM contents)
    """,
    "rows that cannot be read": """
        SELECT (
            SELECT count(*) FROM contents
            WHERE NOT (json_valid(unread_pages) AND json_valid(page_labels) AND date IS date(date))
        ) + (SELECT count(*) FROM edits WHERE date != '' AND date IS NOT date(date)) + (
            SELECT count(*) FROM elements
            WHERE NOT (json_valid(section) AND json_valid(columns) AND json_valid(anchors))
            OR NOT json_valid(coalesce(region, 'null'))
        ) + (SELECT count(*) FROM passages WHERE NOT json_valid(columns)) + (
            SELECT count(*) FROM facts WHERE CASE name
                WHEN 'unfinished' THEN NOT json_valid(value)
                WHEN 'marked' THEN value GLOB '*[^0-9]*'
                ELSE name LIKE 'removed %' AND NOT json_valid(value)
            END
        )
    """,
}


@contextmanager
def explaining_damage(folder: Path) -> Iterator[None]:
    """A changed byte can surface as any error at all, so an unexpected one is looked into."""
    try:
        yield
    except StackroomError:
        raise
    except _SURPRISES as error:
        if damage := _damage_in(folder):
            raise DamagedLibraryError(folder, damage) from error
        raise


def _damage_in(folder: Path) -> str | None:
    if not (folder / database.DATABASE).is_file():
        return None
    try:
        with database.reading(folder) as db:
            return Integrity(db).damage()
    except _SURPRISES as error:
        return without_text(error)


class Integrity:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def damage(self) -> str | None:
        """The first fault found in the tables."""
        try:
            (verdict,) = self._db.execute("PRAGMA integrity_check(1)").fetchone()
            if verdict != "ok":
                return " ".join(verdict.split())
            if difference := self._changed_layout() or self._unreadable_values():
                return difference
            counts = {
                what: self._db.execute(query).fetchone()[0] for what, query in _BROKEN.items()
            }
            counts["passages that differ from their document's text"] = self._changed_passages()
            counts["titles that differ from their passages' copy"] = self._changed_titles()
            Contents(self._db).decode_all()
        except _SURPRISES as error:
            return without_text(error)
        return next((f"{what}: {count:,}" for what, count in counts.items() if count), None)

    def disagreement(self, lexical: LexicalIndex, *, may_lag: bool) -> str | None:
        """How a sound index differs from the tables, as one from another day's backup would."""
        passages = Passages(self._db)
        last = lexical.last_id()
        expected = passages.count() - (passages.count(after=last) if may_lag else 0)
        if lexical.size() != expected:
            return f"it holds {lexical.size():,} passages, and the database {expected:,}"
        newest = "SELECT id FROM passages WHERE id <= ? ORDER BY id DESC LIMIT 1"
        top = last if may_lag else max(last, self.highest_id())
        probes = {top - top * step // _SAMPLE for step in range(_SAMPLE)}
        sample = {row[0] for probe in probes for row in self._db.execute(newest, (probe,))}
        for passage in passages.get(sample).values():
            words = tuple({(t,) for t in terms(passage.indexed) if len(t) <= _LONGEST_TERM})
            query = LexicalQuery(required=words, contents=[passage.content])
            if passage.id > last or (words and not lexical.search(query, 1)):
                return "it holds other passages than the database"
        return None

    def highest_id(self) -> int:
        """The last that a passage was given, though it may have been deleted since."""
        query = "SELECT max(seq) FROM sqlite_sequence WHERE name = 'passages'"
        return int(self._db.execute(query).fetchone()[0] or 0)

    def _changed_layout(self) -> str | None:
        # SQLite reads a definition in any letter case, but copies only those in capitals.
        if self._db.execute("SELECT 1 FROM sqlite_master WHERE sql NOT GLOB 'CREATE *'").fetchone():
            return "a table's definition has changed"
        if self._db.execute("PRAGMA user_version").fetchone()[0] != database.FORMAT:
            return None
        with closing(sqlite3.connect(":memory:")) as fresh:
            database.create_tables(fresh)
            expected = _layout(fresh)
        found = _layout(self._db)
        changed = (name for name, columns in expected.items() if found.get(name) != columns)
        return next((f"the layout of the table {name} has changed" for name in changed), None)

    def _unreadable_values(self) -> str | None:
        """SQLite checks neither a value's type nor that its text is UTF-8."""
        for table, columns in _layout(self._db).items():
            typed = [(name, kind.lower()) for name, kind, _ in columns if kind]
            texts = ", ".join(f'"{name}"' for name, kind in typed if kind == "text") or "1"
            wrong = [f"typeof(\"{name}\") NOT IN ('{kind}', 'null')" for name, kind in typed]
            rows = self._db.execute(f'SELECT {" OR ".join(wrong) or 0}, {texts} FROM "{table}"')
            if any(row[0] for row in rows):
                return f"the table {table} has a value of the wrong type"
        return None

    def _changed_passages(self) -> int:
        """SQLite does not notice a changed byte within a row, but the text is stored twice."""
        query = "SELECT text FROM elements WHERE content = ? AND number = ?"
        rows = self._db.execute("SELECT content, element, text, start, stop FROM passages")
        changed = 0
        for key, cut in groupby(rows, itemgetter(0, 1)):  # So that a long element is read once.
            whole = self._db.execute(query, key).fetchone()
            changed += sum(not whole or whole[0][a:b] != text for *_, text, a, b in cut)
        return changed

    def _changed_titles(self) -> int:
        """A first passage's context opens with the title or its start, unless its text does."""
        rows = self._db.execute(
            "SELECT title, context, elements.text FROM contents"
            " JOIN passages ON passages.id ="
            " (SELECT min(id) FROM passages WHERE content = contents.id)"
            " JOIN elements ON elements.content = contents.id AND number = element"
            " WHERE title != ''"
        )
        return sum(
            not text.startswith(f"{title}\n")
            and not (context and title.startswith(context.partition(" > ")[0]))
            for title, context, text in rows
        )


def _layout(db: sqlite3.Connection) -> dict[str, set[tuple[str, str, int]]]:
    """Each table's columns: their names, types and places in its key."""
    tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    query = "SELECT name, type, pk FROM pragma_table_info(?)"
    return {name: set(map(tuple, db.execute(query, (name,)))) for (name,) in tables}
