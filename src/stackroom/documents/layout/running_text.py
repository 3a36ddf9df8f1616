"""Leaves out what recurs from page to page: running headers, footers, page numbers and logos."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from stackroom.documents.layout.lines import Run, find_lines, find_runs, joined
from stackroom.documents.layout.page_content import PageContent
from stackroom.documents.layout.shapes import Rect, overlap_x, overlap_y
from stackroom.documents.tables.cell_kinds import FIGURE_CAPTION
from stackroom.documents.tables.elements import scale_note

MARGIN = 0.12  # The share of a page's height in which headers and footers stand.
_MOST_LINES = 4  # In one margin.
_LOGO_AREA = 0.08  # The share of a page that a logo stays under.
_NUMBER = re.compile(r"\d{1,9}|^[ivxl]{1,6}$")
_PAGE_NUMBER = re.compile(r"[-–—\s]*(?:page |[a-z]-)?#(?: ?(?:of|/) ?#)?[-–—\s]*")


@dataclass(frozen=True, slots=True)
class _Edge:
    """A line near the top or the foot of a page."""

    runs: Sequence[Run]
    line: Run
    pattern: str  # Its text, with # for each number.
    numbers: Sequence[str]
    at_top: bool
    depth: float  # How far in it stands, as a share of the page's height.
    clear: bool  # Set off from the next line inwards.


@dataclass(frozen=True, slots=True)
class Draft:
    """A page whose furniture is not yet known, since that takes the pages around it."""

    content: PageContent
    runs: Sequence[Run]
    edges: Sequence[_Edge]
    marks: frozenset[tuple[int, ...]]  # Its pictures and curves.
    stamp: str

    @classmethod
    def of(cls, content: PageContent) -> Self:
        runs = find_runs(content.tokens, content.artwork.rules)
        lines = find_lines(runs)
        edges = [*_edges(lines, content, at_top=True), *_edges(lines[::-1], content, at_top=False)]
        marks = frozenset(
            _mark(rect, content) for rect in (*content.artwork.pictures, *content.artwork.curves)
        )
        return cls(content, runs, edges, marks, _stamp(content))


def without_furniture(
    page: Draft, others: Sequence[Draft], body_size: float
) -> tuple[PageContent, list[Run]]:
    dropped: set[int] = set()
    for at_top in (True, False):
        band: list[Run] = []
        for edge in (edge for edge in page.edges if edge.at_top == at_top):
            if not _is_furniture(edge, page, others, body_size):
                break
            band += edge.runs
            # A line close to the text is part of it, as a repeated table header is.
            if edge.clear or _PAGE_NUMBER.fullmatch(edge.pattern):
                dropped.update(map(id, band))
    runs = [run for run in page.runs if id(run) not in dropped]
    content = _without_logos(page, others)
    if page.stamp and _recurs([page.stamp == other.stamp for other in others]):
        content = replace(content, sideways=())
    return content, runs or list(page.runs)


def printed_number(page: Draft, others: Sequence[Draft], body_size: float) -> str | None:
    """The number in a header or footer that goes up by one from page to page."""
    counting = (
        ours
        for edge in page.edges
        if _is_furniture(edge, page, others, body_size)
        for other in others
        for twin in _twins(edge, page, other)
        for ours, theirs in zip(edge.numbers, twin.numbers, strict=False)
        if ours != theirs and ours.isdecimal()
    )
    return next(counting, None)


def _twins(edge: _Edge, page: Draft, other: Draft) -> Iterator[_Edge]:
    apart = other.content.number - page.content.number
    for twin in other.edges:
        if (twin.pattern, twin.at_top) == (edge.pattern, edge.at_top) and _agree(edge, twin, apart):
            yield twin


def _recurs(on_others: Sequence[bool]) -> bool:
    """On two other pages, or on one in a very short document."""
    return sum(on_others) >= max(1, min(2, len(on_others) // 2))


def _stamp(content: PageContent) -> str:
    """The sideways text, if all of it is in a side margin."""
    in_margin = all(
        t.place[2] < MARGIN / 2 or t.place[0] > 1 - MARGIN / 2 for t in content.sideways
    )
    return " ".join(token.text for token in content.sideways) if in_margin else ""


def _edges(lines: list[list[Run]], content: PageContent, *, at_top: bool) -> Iterator[_Edge]:
    for runs, inner in zip(lines[:_MOST_LINES], [*lines[1:], []], strict=False):
        line = joined(runs)
        text = line.text.lower()
        depth = line.top if at_top else content.frame.height - line.bottom
        gap = -overlap_y(line, inner[0]) / line.size if inner else float("inf")
        # Cells that stand over other cells are a table's first or last row.
        is_row = len(runs) == len(inner) > 1 and all(map(_aligned, runs, inner))
        yield _Edge(
            runs=runs,
            line=line,
            pattern=_NUMBER.sub("#", text),
            numbers=_NUMBER.findall(text),
            at_top=at_top,
            depth=depth / content.frame.height,
            clear=gap > (2.5 if is_row or min(len(runs), len(inner)) > 3 else 0.7),
        )


def _aligned(one: Run, other: Run) -> bool:
    return overlap_x(one, other) > 0 and not other.is_long


def _is_furniture(edge: _Edge, page: Draft, others: Sequence[Draft], body_size: float) -> bool:
    number = page.content.number
    twins = {other.content.number: twin for other in others for twin in _twins(edge, page, other)}
    if _PAGE_NUMBER.fullmatch(edge.pattern):  # A page may end, with its number, halfway down.
        return bool(twins) and (not edge.at_top or edge.depth < MARGIN)
    if scale_note([edge.line.text]):
        return False  # The page's amounts cannot be read without it.
    counts_pages = any(twin.numbers != edge.numbers for twin in twins.values())
    twins = {n: twin for n, twin in twins.items() if abs(twin.depth - edge.depth) < 0.015}
    if edge.depth > MARGIN or not _recurs([other.content.number in twins for other in others]):
        return False
    if counts_pages:  # So does "Invoice 7" on page 7, but that stands further in, or stands out.
        is_numbered = "page" in edge.pattern or len(edge.runs) > 1 or not edge.at_top
        if is_numbered and edge.line.size < 1.35 * body_size:
            return True
        return edge.line.size < 0.95 * body_size or edge.depth < 0.04
    if edge.line.size > 1.15 * body_size:
        return False  # A title that several slides or statements share.
    if edge.line.bold and edge.at_top:  # It may be a title, so it is kept where it first appears.
        return min(twins) < number and 2 * len(twins) >= len(others)
    return True


def _agree(edge: _Edge, twin: _Edge, pages_apart: int) -> bool:
    """Whether their numbers are the same, but for one that counts the pages."""
    changed = [pair for pair in zip(edge.numbers, twin.numbers, strict=False) if pair[0] != pair[1]]
    return len(changed) < 2 and all(
        int(theirs) - int(ours) == pages_apart if (ours + theirs).isdecimal() else ours.isalpha()
        for ours, theirs in changed
    )


def _without_logos(page: Draft, others: Sequence[Draft]) -> PageContent:
    content = page.content
    area = content.frame.width * content.frame.height
    captions = [run for run in page.runs if FIGURE_CAPTION.match(run.text)]

    def is_content(rect: Rect) -> bool:
        mark = _mark(rect, content)
        if not _recurs([mark in other.marks for other in others]):
            return True
        if any(rect.grown(4 * caption.size).touches(caption) for caption in captions):
            return True
        middle = (rect.top + rect.bottom) / 2 / content.frame.height
        return _LOGO_AREA < rect.area / area < 0.8 and MARGIN < middle < 1 - MARGIN

    pictures = list(filter(is_content, content.artwork.pictures))
    curves = list(filter(is_content, content.artwork.curves))
    return replace(content, artwork=replace(content.artwork, pictures=pictures, curves=curves))


def _mark(rect: Rect, content: PageContent) -> tuple[int, ...]:
    """What a picture or a curve is known by on another page."""
    checksum = content.artwork.checksums.get(rect)
    return tuple(map(round, rect)) if checksum is None else (checksum,)
