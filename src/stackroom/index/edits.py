"""The titles and dates that the user has given. They go by hash, so no new reading loses them."""

import sqlite3
from dataclasses import replace

from stackroom.index.contents import Contents
from stackroom.index.ledger import Name
from stackroom.index.marks import Marks

_HELD = """
    SELECT id, sha256, root, doc FROM contents JOIN documents ON content = id
    WHERE NOT withdrawn AND sha256 IS NOT NULL
"""
_UNEDITED = "sha256 NOT IN (SELECT sha256 FROM edits)"
# The same bytes; else the same mail with other flags; else a new version of the same file.
_HEIRS = (
    "sha256 = :sha256",
    f"""{_UNEDITED} AND id IN (
        SELECT content FROM marks WHERE field = 'message'
        AND term = (SELECT term FROM marks WHERE content = :content AND field = 'message')
    )""",
    f"{_UNEDITED} AND root = :root AND file = :doc AND doc = :doc",
)


class Edits:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def save(self, name: Name, sha256: str, changes: dict[str, str | None]) -> None:
        """`changes` are to `title` and `date`, as the table has them."""
        row = self._db.execute("SELECT title, date FROM edits WHERE sha256 = ?", (sha256,))
        before = dict(row.fetchone() or {"title": None, "date": None})
        if (after := before | changes) != before:
            self._db.execute(
                "INSERT OR REPLACE INTO edits VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                (sha256, after["title"], after["date"], name.content, name.root, name.doc),
            )
            self._mark(sha256)

    def last(self) -> int:
        """The number of the latest edit. Any later one has a higher."""
        return int(self._db.execute("SELECT max(number) FROM edits").fetchone()[0] or 0)

    def numbers(self) -> dict[str, int]:
        """Each edited document's latest, by hash."""
        return dict(map(tuple, self._db.execute("SELECT sha256, number FROM edits")))

    def contents_since(self, number: int) -> set[int]:
        query = "SELECT id FROM edits JOIN contents USING (sha256) WHERE number > ?"
        return {row[0] for row in self._db.execute(query, (number,))}

    def follow(self) -> None:
        """After a change to the library, move each to where its document now is, or erase it."""
        for edit in self._db.execute(
            f"SELECT * FROM edits WHERE NOT EXISTS ({_HELD}"
            " AND id = edits.content AND root = edits.root AND doc = edits.doc)"
        ).fetchall():
            found = (self._db.execute(f"{_HELD} AND {h}", dict(edit)).fetchone() for h in _HEIRS)
            if heir := next(filter(None, found), None):
                self._db.execute(
                    "UPDATE edits SET content = ?, sha256 = ?, root = ?, doc = ? WHERE number = ?",
                    (*heir, edit["number"]),
                )
                self._mark(heir["sha256"])
            else:
                self._db.execute("DELETE FROM edits WHERE number = ?", (edit["number"],))
                # No passages, but it has the file scrubbed, also for a document that had none.
                self._db.execute("INSERT INTO removals VALUES (0, 0)")

    def _mark(self, sha256: str) -> None:
        """So that a question can name the document by the user's title or year."""
        for content, titles in self._db.execute(
            "SELECT id, contents.title || ' ' || coalesce(edits.title, '')"
            " FROM edits JOIN contents USING (sha256) WHERE sha256 = ? AND format != 'record'",
            (sha256,),
        ).fetchall():
            about = Contents(self._db).description(content)
            Marks(self._db).label(content, replace(about, title=titles))
