"""The register's lines, read in one pass however many there are."""

import datetime
import sqlite3
from collections.abc import Iterator

from stackroom.core.results import RegisterLine
from stackroom.index.contents import DESCRIBED
from stackroom.index.ledger import HIDDEN, Ledger, Name, outdated_key

_SELECT = f"""
    SELECT documents.root, file, documents.doc, id, state, {DESCRIBED}
    FROM documents JOIN contents ON documents.content = id LEFT JOIN edits USING (sha256)
    WHERE NOT withdrawn AND reason IS NOT '{HIDDEN}'
    AND (state != 'read' OR EXISTS (SELECT 1 FROM elements WHERE elements.content = id))
"""


class RegisterTable:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def lines(self) -> Iterator[tuple[Name, RegisterLine]]:
        return self._lines("ORDER BY documents.root, file, documents.doc")

    def line(self, name: Name) -> RegisterLine | None:
        found = self._lines("AND id = ?", name.content)
        return dict(found).get(name)

    def _lines(self, rest: str, *values: object) -> Iterator[tuple[Name, RegisterLine]]:
        ledger = Ledger(self._db)
        folders = {name: str(root.path) for name, root in ledger.roots().items()}
        outdated = ledger.outdated()
        for row in self._db.execute(f"{_SELECT} {rest}", values):
            root, file, doc, content, state, title, date, date_from, file_date, *others = row
            pages, language = others
            if outdated and state == "read" and doc == file and outdated_key(root, doc) in outdated:
                state = "partial"  # As in the ledger.
            line = RegisterLine(
                root=root,
                doc=doc,
                title=title,
                date=date and datetime.date.fromisoformat(date),
                date_from=date_from,
                file_date=file_date and datetime.date.fromisoformat(file_date),
                pages=pages,
                language=language,
                state=state,
            )
            yield Name(root=root, folder=folders[root], file=file, doc=doc, content=content), line
