"""Turns a grid of cells into one element a row, each with its headers and caption."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from stackroom.core.elements import Element
from stackroom.core.geometry import WordBoxes
from stackroom.documents.tables.cells import Cell, Row, filled_cells
from stackroom.documents.tables.first_rows import (
    SCALE_NOTE,
    column_headers,
    count_header_rows,
    count_title_rows,
)
from stackroom.documents.tables.forms import stacked_fields

_SAMPLE_ROWS = 200  # The shape is judged from these; the rest of a long table streams.
_CAPTION_CHARACTERS = 300  # Anything longer is prose.
_NOTE_CHARACTERS = 120
_AMOUNT = re.compile(
    r"\d ?(?:thousand|million|billion)", re.IGNORECASE
)  # As "a loss of 5 million".
_EMPTY = Cell()
_ON_ONE_LINE = str.maketrans("\t\n\r", "   ")


def table_elements(
    rows: Iterable[Sequence[Cell]],
    *,
    section: tuple[str, ...] = (),
    caption: str = "",
    scale: str = "",
    columns: Sequence[str] = (),
    page: int | None = None,
    ocr: bool = False,
) -> Iterator[Element]:
    """Title rows as text, then header rows and body rows. A cell's index is its column.

    `caption` is what the document says of the table elsewhere, and `scale` a note for tables that
    have none of their own. `columns` are headers that are already known, one for each column:
    every row is then a body row, unless it repeats them.
    """
    rest = _filled_rows(rows)
    sample = list(islice(rest, _SAMPLE_ROWS))
    titles = sample[: 0 if columns else count_title_rows(sample)]
    sample = sample[len(titles) :]
    if fields := len(sample) + len(titles) < _SAMPLE_ROWS and stacked_fields(sample):
        sample = list(map(filled_cells, fields))
    tiers = sample[: 0 if columns or fields else count_header_rows(sample)]
    body = sample[len(tiers) :]

    used = {column for row in sample for column in row}
    headers = column_headers(tiers)
    if columns:
        places = sorted(used) if len(used) == len(columns) else range(len(columns))
        headers = dict(zip(places, columns, strict=True))
    caption = _caption(caption, titles, tiers, body)
    if not SCALE_NOTE.search(caption):
        caption = f"{caption} {scale}".strip()

    prose = Element(kind="text", text="", section=section, page=page, ocr=ocr)
    for row in titles:
        yield _joined(list(row.values()), " ", prose)
    table = replace(prose, kind="table", caption=caption)
    for index, row in enumerate(chain(tiers, body, rest)):
        row = row if index < len(tiers) else _spread(row, headers)
        shown = sorted(used.union(row))
        cells = [row.get(column, _EMPTY) for column in shown]
        labels = tuple(headers.get(column, "") for column in shown)
        is_header = index < len(tiers) or labels == tuple(cell.text for cell in cells)
        yield _joined(cells, "\t", table, labels if headers and not is_header else ())


def is_caption(paragraph: str) -> bool:
    """Whether the paragraph just above a table names it, introduces it or gives its scale."""
    named = re.match(r"(?:Tab\w*\.?|Exhibit|Schedule) [\dA-Z]", paragraph, re.IGNORECASE)
    return len(paragraph) < _CAPTION_CHARACTERS and bool(
        named or paragraph.endswith(":") or SCALE_NOTE.search(paragraph)
    )


def scale_note(texts: Iterable[str]) -> str:
    """The first of these lines that says in what scale amounts are."""
    lines = (" ".join(line.split()) for text in texts for line in text.split("\n"))
    notes = (line for line in lines if SCALE_NOTE.search(line) and not _AMOUNT.search(line))
    return next((note for note in notes if len(note) <= _NOTE_CHARACTERS), "")


def _spread(row: Row, headers: dict[int, str]) -> Row:
    """A value merged across columns holds under each of their headers. A row's label does not."""
    spread = dict(row)
    for column, cell in islice(row.items(), 1, None):
        for covered in range(column + 1, column + cell.across):
            if headers.get(covered) and headers[covered] != headers.get(covered - 1):
                spread.setdefault(covered, cell)
    return spread


def _filled_rows(rows: Iterable[Sequence[Cell]]) -> Iterator[Row]:
    """A cell merged downwards is repeated, so that each row can be read alone."""
    hanging: Row = {}
    for cells in rows:
        own = filled_cells(cells)
        row = dict(sorted((hanging | own).items())) if hanging else own
        hanging = {
            column: replace(cell, down=cell.down - 1)
            for column, cell in row.items()
            if cell.down > 1
        }
        if own:
            yield row


def _caption(given: str, titles: list[Row], tiers: list[Row], body: list[Row]) -> str:
    above = (" ".join(cell.text for cell in row.values()) for row in titles)
    lines = [given, *(line for line in above if len(line) < _CAPTION_CHARACTERS)]
    # A scale note may also sit in the header's corner, or alone just under the header.
    corners = [row[min(row)] for row in tiers + [row for row in body[:1] if len(row) == 1]]
    lines += [cell.text for cell in corners if SCALE_NOTE.search(cell.text)]
    return " ".join(" ".join(dict.fromkeys(lines)).split())


def _joined(
    cells: Sequence[Cell], separator: str, like: Element, columns: tuple[str, ...] = ()
) -> Element:
    anchors: list[tuple[int, str]] = []
    words = WordBoxes()
    offset = 0
    for cell in cells:
        if cell.anchor and not (anchors and anchors[-1][1] == cell.anchor):
            anchors.append((offset if anchors else 0, cell.anchor))
        if cell.words:
            words = words.followed_by(cell.words, offset)
        offset += len(cell.text) + 1
    text = separator.join(cell.text.translate(_ON_ONE_LINE) for cell in cells)
    return replace(like, text=text, columns=columns, anchors=tuple(anchors), words=words)
