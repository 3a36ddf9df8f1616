"""The words by which a document is known as a whole: its name, title, first page and date."""

import datetime
import json
import re
import sqlite3
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal

from stackroom.core.elements import Description
from stackroom.text.terms import fold, key_terms

Field = Literal["name", "title", "opening", "date", "message"]


@dataclass(frozen=True, slots=True)
class Mark:
    term: str
    content: int
    field: Field


def marks_in(text: str) -> set[str]:
    """Its terms, and its codes whole: "3M" and "10-K" would otherwise be stray letters."""
    codes = (code.replace("-", "") for code in re.findall(r"[a-z\d]+(?:-[a-z\d]\b)?", fold(text)))
    quarters = re.findall(r"(?<![a-z])q[1-4](?!\d)", fold(text))
    whole = {code for code in codes if not code.isalpha() and not code.isdigit()}
    return (
        {term for term in key_terms(text) if len(term) > 1 or not term.isascii()}
        | whole
        | {*quarters}
    )


class Marks:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def describe(self, content: int, description: Description, opening: str) -> None:
        self.label(content, description)
        self._add(content, "opening", marks_in(opening))

    def label(self, content: int, description: Description) -> None:
        self._replace(content, "title", marks_in(description.title))
        self.date(content, description.date)

    def date(self, content: int, date: datetime.date | None) -> None:
        self._replace(content, "date", [str(date.year)] if date else [])

    def message(self, content: int, key: str | None) -> None:
        """What tells a mail from others. It is a hash, which no query matches."""
        if key:
            self._replace(content, "message", [key])

    def name(self, content: int, root: str, file: str, doc: str) -> None:
        self._add(content, "name", marks_in(re.sub(r"\.\w{1,5}$", "", doc)), root, file)

    def find(self, terms: Collection[str], fields: Collection[Field]) -> list[Mark]:
        rows = self._db.execute(
            "SELECT DISTINCT term, content, field FROM marks"
            " WHERE term IN (SELECT value FROM json_each(?))"
            " AND field IN (SELECT value FROM json_each(?))"
            " AND EXISTS (SELECT 1 FROM passages WHERE passages.content = marks.content)"
            " ORDER BY term, field",
            (json.dumps(list(terms)), json.dumps(list(fields))),
        )
        return [Mark(*row) for row in rows]

    def documents(self) -> int:
        """How many have marks: all that have passages, but a collection's records."""
        query = (
            "SELECT count(*) FROM contents WHERE format != 'record'"
            " AND EXISTS (SELECT 1 FROM passages WHERE content = contents.id)"
        )
        return int(self._db.execute(query).fetchone()[0])

    def _replace(self, content: int, field: Field, terms: Iterable[str]) -> None:
        self._db.execute("DELETE FROM marks WHERE content = ? AND field = ?", (content, field))
        self._add(content, field, terms)

    def _add(
        self,
        content: int,
        field: Field,
        terms: Iterable[str],
        root: str | None = None,
        file: str | None = None,
    ) -> None:
        self._db.executemany(
            "INSERT INTO marks VALUES (?, ?, ?, ?, ?)",
            ((term, content, field, root, file) for term in sorted(terms)),
        )
