"""The tables and figures that a report shows, as their sources have them."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.models.roles import Reranker
from stackroom.retrieval.view import View
from stackroom.writer.clauses import has_figure_cell
from stackroom.writer.table_quotes import table_of, whole

_NEAR = 4  # Passages.
_BESIDE = 4.0  # Logits.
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
    found: Collection[Passage],
    queries: Sequence[str],
    sections: Sequence[Sequence[Quote]],
    most: int,
    view: View,
    reranker: Reranker,
) -> list[list[Display]]:
    """For each section, the best of what its sources print beside it and what was `found`."""
    homes: dict[Passage, int] = {}
    for index, quotes in enumerate(sections):
        for passage in dict.fromkeys(quote.passage for quote in quotes):
            homes |= {each: index for each in _beside(passage, view) if each not in homes}
    used = [index for index, quotes in enumerate(sections) if quotes] or range(len(sections))
    ranked: list[tuple[float, int, Display]] = []
    for display in _displays([*homes, *found], view) if sections else ():
        passages = [quote.passage for quote in display.quotes]
        if len(passages) == 1 and not display.picture and passages[0] not in found:
            continue  # A scrap of a table, or a layout.
        has_figures = any(map(has_figure_cell, display.quotes))
        if not (display.picture or has_figures or any(each in found for each in passages)):
            continue  # Such as a block of signatures.
        beside = [homes[passage] for passage in passages if passage in homes]
        text = " ".join([display.caption, *(quote.body for quote in display.quotes)])
        fit, home = max(
            (reranker.score(queries[index], [text])[0], index) for index in beside[:1] or used
        )
        ranked.append((fit + _BESIDE * bool(beside), home, display))
    shown: list[list[Display]] = [[] for _ in sections]
    for _, home, display in sorted(ranked, key=lambda each: -each[0])[:most]:
        shown[home].append(display)
    return shown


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
        elif passage.kind == "table" and element.columns and element.columns[-1].lower() != "page":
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
