"""Bringing a library to the present format. Its indexes, vectors and memory are not touched.

Format 2 finds each document's title and date again, in its stored text: format 1 took a date from
a file's properties, or one that the text only mentions, for a document's own.

Format 3 can mark the rows that get no vector. Those already stored keep theirs.
"""

import datetime
import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import islice

from stackroom.core.elements import Description, Element
from stackroom.documents.metadata.describing import describe
from stackroom.index.contents import Contents, described_columns
from stackroom.index.marks import Marks
from stackroom.text.dates import find_dates

_ADDED = {
    "listed_title": "TEXT NOT NULL DEFAULT ''",
    "date_from": "TEXT",
    "file_date": "TEXT",
    "language": "TEXT",
}
_FOUND = ("date", *_ADDED)
_EDITS = """edits (
    number INTEGER PRIMARY KEY AUTOINCREMENT, sha256 TEXT NOT NULL UNIQUE, title TEXT, date TEXT,
    content INTEGER NOT NULL, root TEXT NOT NULL, doc TEXT NOT NULL
)"""
_OPENING_ELEMENTS = 40


def migrate(db: sqlite3.Connection, format: int) -> None:
    """In one transaction, so that an interrupted run leaves the library as it was."""
    db.execute("BEGIN IMMEDIATE")
    if format < 2:
        _describe_again(db)
    db.execute("ALTER TABLE passages ADD COLUMN repeats INTEGER NOT NULL DEFAULT 0")
    db.execute("DROP INDEX passages_by_kind")
    db.execute("CREATE INDEX passages_by_kind ON passages (kind, repeats)")
    db.execute("PRAGMA user_version = 3")
    db.commit()


def overlay(db: sqlite3.Connection, format: int) -> None:
    """Show a library that cannot be written as if it were migrated.

    A temporary view hides the table of the same name.
    """
    if format < 2:
        _overlay_descriptions(db)
    db.execute("CREATE TEMP VIEW passages AS SELECT *, 0 AS repeats FROM main.passages")


def _describe_again(db: sqlite3.Connection) -> None:
    for column, kind in _ADDED.items():
        db.execute(f"ALTER TABLE contents ADD COLUMN {column} {kind}")
    db.execute(f"CREATE TABLE {_EDITS}")
    settings = ", ".join(f"{column} = :{column}" for column in _FOUND)
    for (content,) in db.execute("SELECT id FROM contents WHERE format IS NOT NULL").fetchall():
        about = _described(db, content)
        values = described_columns(about) | {"id": content}
        db.execute(f"UPDATE contents SET {settings} WHERE id = :id", values)
        Marks(db).date(content, about.date)


def _overlay_descriptions(db: sqlite3.Connection) -> None:
    """Only the rows that are read are described."""
    found = cache(lambda content: described_columns(_described(db, content)))
    db.create_function("described", 2, lambda content, column: found(content)[column])
    kept = (row["name"] for row in db.execute("PRAGMA main.table_info(contents)"))
    columns = [f'"{column}"' for column in kept if column not in _FOUND]
    columns += [f"described(id, '{column}') AS {column}" for column in _FOUND]
    db.execute(f"CREATE TEMP VIEW contents AS SELECT {', '.join(columns)} FROM main.contents")
    db.execute(f"CREATE TEMP TABLE {_EDITS}")


def _described(db: sqlite3.Connection, content: int) -> Description:
    query = "SELECT title, date, format FROM main.contents WHERE id = ?"
    title, stored, format = db.execute(query, (content,)).fetchone()
    known = Description(title=title)
    if stored:
        date = datetime.date.fromisoformat(stored)
        elements = islice(Contents(db).elements(content), _OPENING_ELEMENTS)
        opening = [element for _, element in elements if element.page in (None, 1)]
        if any(place == "Date header" for each in opening for _, place in each.anchors):
            known = replace(known, date=date, date_from="header")
        elif not any(_mentions(element.text, date) for element in opening):
            # Format 1 did not say where a date came from. One that is not printed is the file's.
            known = replace(known, file_date=date)
    return describe(known, format, _elements(Contents(db), content))


def _mentions(text: str, date: datetime.date) -> bool:
    return str(date.year) in text and any(each.date == date for each in find_dates(text))


def _elements(contents: Contents, content: int) -> Iterator[Element]:
    """With word boxes on the first page, where they show the printed lines."""
    for number, element in contents.elements(content):
        is_first = element.page == 1 and element.kind == "text"
        yield contents.element(content, number) if is_first else element
