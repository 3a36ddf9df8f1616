"""Parsed content, keyed by hash: elements, passages and members."""

import datetime
import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache

from stackroom.core.elements import Description, Element
from stackroom.core.geometry import Box, WordBoxes
from stackroom.core.passages import Cut
from stackroom.core.results import State

WITHDRAWN = "removed from the library; name the file to `stackroom ingest` to bring it back"

# Of `contents LEFT JOIN edits`: the user's word comes first.
DESCRIBED = """
    coalesce(edits.title, listed_title) AS title,
    nullif(coalesce(edits.date, contents.date), '') AS date,
    iif(edits.date IS NULL, date_from, iif(edits.date = '', NULL, 'user')) AS date_from,
    file_date, pages, language
"""

_HAS_PASSAGES = "EXISTS (SELECT 1 FROM passages WHERE content = contents.id)"
_REDATED = "edits CROSS JOIN contents USING (sha256) WHERE edits.date IS NOT NULL"
_ANCESTORS = """
    WITH RECURSIVE chosen(id) AS (
        SELECT id FROM contents WHERE {}
        UNION SELECT parent FROM members JOIN chosen ON members.content = chosen.id
    ) UPDATE contents SET stale = 1 WHERE id IN chosen
"""


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcome:
    state: State
    reason: str | None = None
    unread_pages: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Child:
    name: str
    content: int
    is_record: bool = False  # Its name stands alone, and does not continue its parent's.


class Contents:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def find(self, sha256: str, format: str) -> int | None:
        row = self._db.execute(
            "SELECT id FROM contents WHERE sha256 = ? AND (format = ? OR withdrawn) AND NOT stale",
            (sha256, format),
        ).fetchone()
        return int(row[0]) if row else None

    def earlier_reading(self, sha256: str, format: str, member: str | None = None) -> int | None:
        """What these bytes, or a member of them, gave when they could last be read."""
        own = "SELECT id FROM contents WHERE sha256 = ?1 AND format = ?2 AND stale"
        inner = f"SELECT content FROM members WHERE parent IN ({own}) AND name = ?3"
        row = self._db.execute(
            f"SELECT max(id) FROM contents WHERE id IN ({own if member is None else inner})"
            " AND (state IN ('read', 'partial') OR (withdrawn AND NOT stale))",
            (sha256, format) if member is None else (sha256, format, member),
        ).fetchone()
        return int(row[0]) if row[0] else None

    def count_stale(self) -> int:
        query = f"SELECT count(*) FROM contents WHERE stale AND {_HAS_PASSAGES}"
        return int(self._db.execute(query).fetchone()[0])

    def sha256(self, content: int) -> str | None:
        row = self._db.execute("SELECT sha256 FROM contents WHERE id = ?", (content,)).fetchone()
        return str(row[0]) if row[0] else None

    def outcome(self, content: int) -> Outcome:
        query = "SELECT state, reason, unread_pages FROM contents WHERE id = ?"
        state, reason, pages = self._db.execute(query, (content,)).fetchone()
        return Outcome(state=state, reason=reason, unread_pages=tuple(json.loads(pages)))

    def add(
        self,
        outcome: Outcome,
        sha256: str | None = None,
        format: str | None = None,
        description: Description | None = None,
        indexed_title: str | None = None,
    ) -> int:
        """`indexed_title` is what its passages are told, if that is not the description's."""
        about = description or Description()
        values = described_columns(about) | {
            "sha256": sha256,
            "format": format,
            "state": outcome.state,
            "reason": outcome.reason,
            "unread_pages": _dump(outcome.unread_pages),
            "title": about.title if indexed_title is None else indexed_title,
            "pages": about.pages,
            "page_labels": _dump(dict(about.page_labels)),
        }
        row = self._db.execute(
            f"INSERT INTO contents ({', '.join(values)}) VALUES (:{', :'.join(values)})", values
        ).lastrowid
        assert row is not None
        return row

    def add_element(self, content: int, number: int, element: Element) -> None:
        self._db.execute(
            "INSERT INTO elements VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                content,
                number,
                element.kind,
                element.page,
                element.ocr,
                _dump(element.section),
                element.caption,
                _dump(element.columns),
                element.region and _dump(asdict(element.region)),
                element.text,
                _dump(element.anchors),
                element.words.packed,
                element.picture,
            ),
        )
        if element.ocr:
            self._db.execute("UPDATE contents SET ocr = 1 WHERE id = ? AND NOT ocr", (content,))

    def add_passages(
        self, content: int, number: int, element: Element, cuts: Iterable[Cut]
    ) -> None:
        self._db.executemany(
            "INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
            (
                (
                    content,
                    number,
                    element.kind,
                    element.picture is not None and position == 0,
                    cut.page,
                    *cut.span,
                    cut.context,
                    _dump(cut.columns),
                    cut.text,
                )
                for position, cut in enumerate(cuts)
            ),
        )

    def mark_repeats(self, passages: Sequence[int]) -> None:
        query = "UPDATE passages SET repeats = 1 WHERE id IN (SELECT value FROM json_each(?))"
        self._db.execute(query, (_dump(passages),))

    def add_children(self, parent: int, children: Sequence[Child]) -> None:
        self._db.executemany(
            "INSERT INTO members VALUES (?, ?, ?, ?)",
            ((parent, child.name, child.is_record, child.content) for child in children),
        )
        self._db.execute(
            "UPDATE contents SET descendants = ? WHERE id = ?", (self.reach(children), parent)
        )

    def reach(self, children: Sequence[Child]) -> int:
        """How many documents these members come to, counting their own members."""
        query = "SELECT 1 + descendants FROM contents WHERE id = ?"
        return sum(
            self._db.execute(query, (child.content,)).fetchone()[0]
            for child in children
            if not child.is_record
        )

    def element(self, content: int, number: int) -> Element:
        query = "SELECT * FROM elements WHERE content = ? AND number = ?"
        return _element(self._db.execute(query, (content, number)).fetchone())

    def elements(self, content: int) -> Iterator[tuple[int, Element]]:
        """One document's numbered elements in order, without pictures or word boxes."""
        rows = self._db.execute(
            "SELECT number, kind, page, ocr, section, caption, columns, text, anchors"
            " FROM elements WHERE content = ? ORDER BY number",
            (content,),
        )
        # A table's rows repeat their headings and headers, so each is decoded once.
        names = lru_cache(maxsize=8)(lambda listed: tuple(json.loads(listed)))
        for number, kind, page, ocr, section, caption, columns, text, anchors in rows:
            element = Element(
                kind=kind,
                text=text,
                section=names(section),
                page=page,
                anchors=tuple(map(tuple, json.loads(anchors))),
                ocr=bool(ocr),
                caption=caption,
                columns=names(columns),
            )
            yield number, element

    def count_elements(self, content: int) -> int:
        query = "SELECT max(number) + 1 FROM elements WHERE content = ?"
        return int(self._db.execute(query, (content,)).fetchone()[0] or 0)

    def all_elements(self) -> Iterator[tuple[int, int, str, Element]]:
        """Content, number, document title and element, in document order."""
        for row in self._db.execute(
            "SELECT elements.*, title FROM elements JOIN contents ON content = id"
            " ORDER BY content, number"
        ):
            yield row["content"], row["number"], row["title"], _element(row)

    def decode_all(self) -> None:
        """Raises what a query would, on meeting a row that makes no sense."""
        for (content,) in self._db.execute("SELECT id FROM contents").fetchall():
            self.description(content)
        for *_, element in self.all_elements():
            element.words.page_breaks()

    def description(self, content: int) -> Description:
        """With the user's title and date, where there are any."""
        row = self._db.execute(
            f"SELECT {DESCRIBED}, page_labels FROM contents LEFT JOIN edits USING (sha256)"
            " WHERE id = ?",
            (content,),
        ).fetchone()
        return Description(
            title=row["title"],
            date=row["date"] and datetime.date.fromisoformat(row["date"]),
            date_from=row["date_from"],
            file_date=row["file_date"] and datetime.date.fromisoformat(row["file_date"]),
            language=row["language"],
            pages=row["pages"],
            page_labels={int(page): text for page, text in json.loads(row["page_labels"]).items()},
        )

    def dated(self, after: datetime.date, before: datetime.date) -> set[int]:
        """Those with passages whose date lies between these days."""
        query = _dated_as("{date} > ?1 AND {date} < ?2")
        return {row[0] for row in self._db.execute(query, (after.isoformat(), before.isoformat()))}

    def count_undated(self) -> int:
        query = f"SELECT count(*) FROM ({_dated_as('{date} IS NULL')})"
        return int(self._db.execute(query).fetchone()[0])

    def expire_unread(self) -> None:
        """Have all that was not read in full parsed again, with the files that hold it."""
        self._db.execute(_ANCESTORS.format("(state != 'read' OR stale) AND NOT withdrawn"))

    def expire_ocr(self) -> None:
        self._db.execute(_ANCESTORS.format("ocr"))

    def expire_formats(self, formats: Collection[str]) -> None:
        if formats:
            chosen = "format IN (SELECT value FROM json_each(?)) AND NOT withdrawn"
            self._db.execute(_ANCESTORS.format(chosen), (_dump(sorted(formats)),))

    def restore(self, root: str, file: str, hashes: Sequence[str]) -> None:
        """Have what was withdrawn from this file, or with these hashes, parsed again."""
        chosen = (
            "state != 'read' AND withdrawn AND (sha256 IN (SELECT value FROM json_each(?))"
            " OR id IN (SELECT content FROM documents WHERE root = ? AND file = ?))"
        )
        self._db.execute(_ANCESTORS.format(chosen), (json.dumps(hashes), root, file))

    def withdraw(self, content: int) -> None:
        """Keep only its line in the ledger, and its hash."""
        self._empty(content)
        self._db.execute(
            "UPDATE contents SET state = 'skipped', reason = ?, unread_pages = '[]', title = '',"
            " listed_title = '', date = NULL, date_from = NULL, file_date = NULL, language = NULL,"
            " pages = NULL, page_labels = '{}', ocr = 0, stale = 0, withdrawn = 1"
            " WHERE id = ?",
            (WITHDRAWN, content),
        )

    def add_withdrawn(self, sha256: str | None) -> int:
        self.withdraw(content := self.add(Outcome(state="skipped"), sha256))
        return content

    def drop_unused(self) -> None:
        unused = "SELECT id FROM contents WHERE id NOT IN (SELECT content FROM documents)"
        for (content,) in self._db.execute(unused).fetchall():
            self._empty(content)
            self._db.execute("DELETE FROM contents WHERE id = ?", (content,))

    def drop_passages(self) -> None:
        self._db.execute(
            "INSERT INTO removals SELECT coalesce(min(id), 0), coalesce(max(id), 0) FROM passages"
        )
        self._db.execute("DELETE FROM passages")

    def _empty(self, content: int) -> None:
        # One content's passages are added together, so their ids are a range of its own.
        self._db.execute(
            "INSERT INTO removals SELECT min(id), max(id) FROM passages WHERE content = ?"
            " GROUP BY content",
            (content,),
        )
        self._db.execute("DELETE FROM passages WHERE content = ?", (content,))
        self._db.execute("DELETE FROM elements WHERE content = ?", (content,))
        self._db.execute("DELETE FROM marks WHERE content = ?", (content,))
        self._db.execute("DELETE FROM members WHERE parent = ?", (content,))


def described_columns(about: Description) -> dict[str, str | None]:
    return {
        "listed_title": about.title,
        "date": about.date.isoformat() if about.date else None,
        "date_from": about.date_from,
        "file_date": about.file_date.isoformat() if about.file_date else None,
        "language": about.language,
    }


def _dated_as(test: str) -> str:
    """Those with passages whose date, the user's if there is one, passes a test of `{date}`."""
    own, given = test.format(date="date"), test.format(date="nullif(edits.date, '')")
    # IN puts them in the order of their passages, which are then looked up in one sweep.
    return f"""
        SELECT id FROM contents WHERE {_HAS_PASSAGES} AND id IN (
            SELECT id FROM contents WHERE {own}
            EXCEPT SELECT id FROM {_REDATED}
            UNION SELECT id FROM {_REDATED} AND {given}
        )
    """


def _dump(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _element(row: sqlite3.Row) -> Element:
    return Element(
        kind=row["kind"],
        text=row["text"],
        section=tuple(json.loads(row["section"])),
        page=row["page"],
        anchors=tuple((offset, anchor) for offset, anchor in json.loads(row["anchors"])),
        words=WordBoxes(row["words"]),
        ocr=bool(row["ocr"]),
        caption=row["caption"],
        columns=tuple(json.loads(row["columns"])),
        picture=row["picture"],
        region=row["region"] and Box(**json.loads(row["region"])),
    )
