"""Reading passages back, and tracing their words to a place."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator

from stackroom.core.elements import Element
from stackroom.core.geometry import Span
from stackroom.core.passages import Passage
from stackroom.core.results import Kind, Source
from stackroom.index.contents import Contents
from stackroom.index.ledger import Name
from stackroom.index.lexical.backend import IdRange

_SELECT = """
    SELECT passages.*, sha256, title FROM passages CROSS JOIN contents ON content = contents.id
"""
_LISTED = "(SELECT value FROM json_each(?))"


class Passages:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def count(self, after: int = 0) -> int:
        query = "SELECT count(*) FROM passages WHERE id > ?"
        return int(self._db.execute(query, (after,)).fetchone()[0])

    def exist(self, kind: Kind | None = None) -> bool:
        where, values = ("WHERE kind = ?", (kind,)) if kind else ("", ())
        return bool(self._db.execute(f"SELECT 1 FROM passages {where} LIMIT 1", values).fetchone())

    def get(self, ids: Iterable[int]) -> dict[int, Passage]:
        rows = self._db.execute(f"{_SELECT} WHERE passages.id IN {_LISTED}", (_listed(ids),))
        return {row["id"]: _passage(row) for row in rows}

    def any_repeats(self) -> bool:
        query = "SELECT 1 FROM passages WHERE kind = 'table' AND repeats = 1 LIMIT 1"
        return bool(self._db.execute(query).fetchone())

    def repeats_among(self, ids: Iterable[int]) -> list[Passage]:
        query = f"{_SELECT} WHERE passages.id IN {_LISTED} AND repeats"
        return [_passage(row) for row in self._db.execute(query, (_listed(ids),))]

    def after(self, last: int) -> Iterator[Passage]:
        rows = self._db.execute(f"{_SELECT} WHERE passages.id > ? ORDER BY passages.id", (last,))
        return map(_passage, rows)

    def on_page(self, content: int, page: int | None) -> list[Passage]:
        query = f"{_SELECT} WHERE content = ? AND page IS ? ORDER BY passages.id"
        return [_passage(row) for row in self._db.execute(query, (content, page))]

    def between(self, content: int, first: int, last: int, page: int | None) -> list[Passage]:
        """Those of these elements and all between them; with a page, only those on it."""
        rows = self._db.execute(
            f"{_SELECT} WHERE content = ?1 AND element BETWEEN ?2 AND ?3"
            " AND (?4 IS NULL OR page = ?4) ORDER BY passages.id",
            (content, first, last, page),
        )
        return [_passage(row) for row in rows]

    def of_element(self, content: int, element: int) -> Passage:
        """Its first."""
        query = f"{_SELECT} WHERE content = ? AND element = ? ORDER BY passages.id LIMIT 1"
        return _passage(self._db.execute(query, (content, element)).fetchone())

    def rows_of(self, content: int) -> Iterator[tuple[int, str, str]]:
        """Its tables' rows in order: the id, the context and headers together, and the text."""
        query = "SELECT id, context || columns, text FROM passages WHERE content = ?"
        return map(tuple, self._db.execute(f"{query} AND +kind = 'table' ORDER BY id", (content,)))

    def ids_in(self, contents: Collection[int]) -> list[int]:
        query = f"SELECT id FROM passages WHERE content IN {_LISTED} ORDER BY content, page, id"
        return [row[0] for row in self._db.execute(query, (_listed(contents),))]

    def ranges_in(self, contents: Collection[int]) -> list[IdRange]:
        """One content's passages are added together, so their ids are a range of its own."""
        rows = self._db.execute(
            "SELECT (SELECT min(id) FROM passages WHERE content = value),"
            " (SELECT max(id) FROM passages WHERE content = value) FROM json_each(?)",
            (_listed(sorted(contents)),),
        )
        return [(first, last) for first, last in rows if first is not None]

    def source(
        self, passage: Passage, element: Element, span: Span, name: Name, copies: Iterable[Name]
    ) -> Source:
        about = Contents(self._db).description(passage.content)
        boxes = element.words.boxes(*span)
        if element.region and span == passage.span:
            boxes = (element.region,)
        page = boxes[0].page if boxes else element.page
        anchors = [anchor for offset, anchor in element.anchors if offset <= span[0]]
        return Source(
            root=name.root,
            doc=name.doc,
            path=name.path,
            file=name.file,
            sha256=passage.sha256,
            date=about.date,
            date_from=about.date_from,
            file_date=about.file_date,
            copies=tuple(
                copy.doc if copy.root == name.root else f"{copy.root}/{copy.doc}" for copy in copies
            ),
            page=page,
            page_label=about.page_labels.get(page) if page else None,
            anchor=anchors[-1] if anchors else None,
            element=passage.element,
            span=span,
            ocr=element.ocr,
            ocr_confidence=element.words.confidence(*span) if element.ocr else None,
            boxes=boxes,
        )


def _listed(ids: Iterable[int]) -> str:
    return json.dumps(list(ids))


def _passage(row: sqlite3.Row) -> Passage:
    return Passage(
        id=row["id"],
        content=row["content"],
        sha256=row["sha256"],
        title=row["title"],
        element=row["element"],
        kind=row["kind"],
        page=row["page"],
        span=(row["start"], row["stop"]),
        context=row["context"],
        columns=tuple(json.loads(row["columns"])),
        text=row["text"],
    )
