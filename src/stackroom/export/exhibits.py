"""Tables, figures and disagreements as blocks."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from PIL import Image

from stackroom.core.results import Conflict, Exhibit
from stackroom.export.paper import Block, Line, Note, Paragraph, Picture, Run, Table
from stackroom.export.wording import counted, dated

_PAGE_CHARACTERS = 90  # Across a printed table.
_GUTTER_CHARACTERS = 3
_COLUMNS = 8
_UNBROKEN = re.compile(r"[^\s\u2e80-\uffff]{1,27}")  # Ideographs and longer words can be broken.
_SIDES = 3
_NUMBER = re.compile(r"[^\w]*\d[\d\W]*\w{0,3}\W*|[-–—]")


def exhibit_blocks(exhibit: Exhibit, notes: Mapping[int, Note]) -> Iterator[Block]:
    caption = exhibit.caption.strip() or exhibit.kind.capitalize()
    by_row = exhibit.kind == "table" and len(exhibit.citations) == len(exhibit.rows)
    yield Paragraph((Run(caption, "strong", () if by_row else exhibit.citations),), "caption")
    if exhibit.picture:
        yield _picture(exhibit.picture, caption)
    yield from _tables(exhibit, exhibit.citations if by_row else ())
    sources = [notes[id] for id in exhibit.citations]
    remarks = [f"Source: {sources[0].reference}."] if sources else []
    if exhibit.rows_left_out:
        remarks.append(f"Not shown: {counted(exhibit.rows_left_out, 'more row')}.")
    yield Paragraph(tuple(map(Run, remarks)), "small")


def conflict_anchor(number: int) -> str:
    return f"conflict_{number}"


def conflict_blocks(number: int, conflict: Conflict, notes: Mapping[int, Note]) -> Iterator[Block]:
    title = f"Conflict {number}: {conflict.about[:1].upper()}{conflict.about[1:]}"
    yield Paragraph((Run(title, "strong"),), "caption", conflict_anchor(number))
    sides = [notes[id] for id in conflict.citations]
    values = dict(zip(conflict.citations, conflict.values, strict=False))
    for start in range(0, len(sides), _SIDES):
        shown = sides[start : start + _SIDES]
        rows = [
            tuple((Run(values.get(side.id, ""), "strong"),) for side in shown),
            tuple((Run(side.quote, "quote", (side.id,)),) for side in shown),
            tuple((Run(_whence(side), "aside"),) for side in shown),
        ]
        yield Table(
            header=tuple(_when(side, later=side.id == conflict.later) for side in shown),
            rows=tuple(rows if values else rows[1:]),
            numeric=(False,) * len(shown),
            even=True,
        )
    verdict = "The dates do not show which source is the later."
    if conflict.later is not None:
        verdict = f"The later source is {notes[conflict.later].reference}."
    yield Paragraph((Run(verdict),), "small")


def _when(side: Note, *, later: bool) -> str:
    return (dated(side.source.date) if side.source.date else "Undated") + " (later)" * later


def _whence(side: Note) -> str:
    return ", ".join(filter(None, [side.doc, side.place, "read by OCR" * side.source.ocr]))


def _picture(data: bytes, description: str) -> Picture:
    with Image.open(io.BytesIO(data)) as image:
        return Picture(
            data=data,
            format="png" if image.format == "PNG" else "jpeg",
            width=image.width,
            height=image.height,
            description=description,
        )


def _tables(exhibit: Exhibit, citations: Sequence[int]) -> Iterator[Table]:
    """One too wide for a page is cut into several, each with the first column."""
    columns = list(zip_longest(exhibit.columns, *exhibit.rows, fillvalue=""))
    if not (columns and exhibit.rows):
        return
    words = (word for column in columns for cell in column for word in _UNBROKEN.findall(cell))
    width = max(map(len, words), default=0) + _GUTTER_CHARACTERS
    others = min(_PAGE_CHARACTERS // width, _COLUMNS) - 1
    for start in range(1, max(len(columns), 2), others):
        shown = [columns[0], *columns[start : start + others]]
        header, *rows = zip(*shown, strict=True)
        yield Table(
            header=header if any(header) else (),
            rows=tuple(_row(row, citations[at : at + 1]) for at, row in enumerate(rows)),
            numeric=(False, *(_is_numeric(column[1:]) for column in shown[1:])),
        )


def _row(cells: Sequence[str], cites: Sequence[int]) -> tuple[Line, ...]:
    """The mark follows the row's name, where it cannot be taken for an exponent."""
    return ((Run(cells[0], cites=tuple(cites)),), *((Run(cell),) for cell in cells[1:]))


def _is_numeric(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return 2 * sum(bool(_NUMBER.fullmatch(cell[:40])) for cell in filled) > len(filled)
