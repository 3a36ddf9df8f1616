"""The tables and figures that a report shows, as their sources have them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.models.roles import Reranker
from stackroom.retrieval.view import View
from stackroom.writer.cells import table_of, whole

_NEAR = 4  # Passages.
_MOST_ROWS = 12


@dataclass(frozen=True, slots=True, kw_only=True)
class Display:
    """An exhibit before its quotes are given numbers."""

    caption: str
    quotes: tuple[Quote, ...]  # A table's rows, or the figure.
    columns: tuple[str, ...] = ()
    rows_left_out: int = 0
    picture: bytes | None = None


def placed(
    found: Iterable[Passage],
    headings: Sequence[str],
    sections: Sequence[Sequence[Quote]],
    most: int,
    view: View,
    reranker: Reranker,
) -> list[list[Display]]:
    """For each section, the exhibits that its sources print beside it, or that were `found`."""
    homes: dict[Passage, int] = {}
    for index, quotes in enumerate(sections):
        for passage in dict.fromkeys(quote.passage for quote in quotes):
            homes |= {each: index for each in _beside(passage, view) if each not in homes}
    shown: list[list[Display]] = [[] for _ in sections]
    used = [index for index, quotes in enumerate(sections) if quotes] or range(len(sections))
    for display in islice(_displays([*homes, *found], view), most * bool(sections)):
        home = next((homes[q.passage] for q in display.quotes if q.passage in homes), None)
        if home is None:
            text = " ".join([display.caption, *(quote.body for quote in display.quotes)])
            home = max(used, key=lambda index: reranker.score(headings[index], [text])[0])
        shown[home].append(display)
    return shown


def leading_rows(found: Iterable[Passage], most: int) -> list[Quote]:
    """Only a row under headers says something by itself."""
    return [whole(passage) for passage in found if passage.columns][:most]


def _beside(passage: Passage, view: View) -> list[Passage]:
    """Rows and figures that follow it, under its own heading."""
    section = view.element(passage.content, passage.element).section
    near = view.store.passages.get(range(passage.id + 1, passage.id + _NEAR + 1)).values()
    return [
        other
        for other in sorted(near, key=lambda other: other.id)
        if other.kind != "text"
        and other.content == passage.content
        and view.element(other.content, other.element).section == section
    ]


def _displays(passages: Iterable[Passage], view: View) -> Iterator[Display]:
    """One for each figure, and one for each table however many of its rows are among them."""
    seen: set[str] = set()  # By their words, since other documents may print the same.
    for passage in passages:
        element = view.element(passage.content, passage.element)
        if passage.body and passage.body in seen:
            continue
        if passage.kind == "figure" and element.picture:
            seen.add(passage.body)
            lines = element.text.splitlines()[:1]
            worded = (line for line in lines if len(re.findall(r"[^\W\d]{3,}", line)) >= 3)
            caption = next(worded, next(reversed(element.section), ""))
            yield Display(caption=caption, quotes=(whole(passage),), picture=element.picture)
        elif passage.kind == "table" and element.columns:
            rows = table_of(passage, view)
            seen.update(row.body for row in rows)
            start = max(0, min(rows.index(passage) - _MOST_ROWS // 2, len(rows) - _MOST_ROWS))
            kept = rows[start : start + _MOST_ROWS]
            yield Display(
                caption=element.caption or next(reversed(element.section), passage.title),
                quotes=tuple(map(whole, kept)),
                columns=element.columns,
                rows_left_out=len(rows) - len(kept),
            )
