"""Looking for damage in the SQLite tables, and for a lexical index that disagrees with them."""

import sqlite3

from stackroom.core.terms import terms
from stackroom.index.lexical import LexicalIndex, LexicalQuery
from stackroom.index.passages import Passages

_SAMPLE = 100
_LONGEST_TERM = 100
_BROKEN = {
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
        ) + (
            SELECT count(*) FROM elements
            WHERE NOT (json_valid(section) AND json_valid(columns) AND json_valid(anchors))
            OR NOT json_valid(coalesce(region, 'null'))
        ) + (SELECT count(*) FROM passages WHERE NOT json_valid(columns))
    """,
}


class Integrity:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def damage(self) -> str | None:
        """The first fault found in the tables."""
        try:
            (verdict,) = self._db.execute("PRAGMA integrity_check(1)").fetchone()
            if verdict != "ok":
                return " ".join(verdict.split())
            counts = {
                what: self._db.execute(query).fetchone()[0] for what, query in _BROKEN.items()
            }
            counts["passages that differ from their document's text"] = self._changed_passages()
            counts["titles that differ from their passages' copy"] = self._changed_titles()
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            return str(error).partition(" with text ")[0]  # The rest would quote a document.
        return next((f"{what}: {count:,}" for what, count in counts.items() if count), None)

    def disagreement(self, lexical: LexicalIndex, *, may_lag: bool) -> str | None:
        """How a sound index differs from the tables, as one from another day's backup would."""
        passages = Passages(self._db)
        last = lexical.last_id()
        expected = passages.count() - (passages.count(after=last) if may_lag else 0)
        if lexical.size() != expected:
            return f"it holds {lexical.size():,} passages, and the database {expected:,}"
        sample = self._db.execute(
            "SELECT id FROM (SELECT id, row_number() OVER (ORDER BY id DESC) - 1 AS place"
            " FROM passages WHERE id <= ?) WHERE place % ? = 0",
            (last if may_lag else 2**63 - 1, expected // _SAMPLE + 1),
        )
        for passage in passages.get(row[0] for row in sample).values():
            words = tuple({(t,) for t in terms(passage.indexed) if len(t) <= _LONGEST_TERM})
            query = LexicalQuery(required=words, contents=[passage.content])
            if passage.id > last or (words and not lexical.search(query, 1)):
                return "it holds other passages than the database"
        return None

    def _changed_passages(self) -> int:
        # SQLite does not notice a changed byte within a row, but the text is stored twice.
        rows = self._db.execute(
            "SELECT passages.text, elements.text, start, stop FROM passages LEFT JOIN elements"
            " ON elements.content = passages.content AND number = element"
        )
        return sum(whole is None or whole[start:stop] != text for text, whole, start, stop in rows)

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
