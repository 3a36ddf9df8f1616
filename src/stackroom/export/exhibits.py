"""Tables, figures and disagreements, each with its caption and what is said under it."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from PIL import Image

from stackroom.core.results import Conflict, Exhibit
from stackroom.export.paper import Block, Line, Note, Paragraph, Picture, Run, Table
from stackroom.export.references import counted, dated

_PAGE_CHARACTERS = 90  # Across a printed table.
_GUTTER_CHARACTERS = 3
_COLUMNS = 8
_COMPARED_COLUMNS = 5  # Their cells are phrases, which need more room than figures.
_UNBROKEN = re.compile(r"[^\s\u2e80-\uffff]{1,27}")  # Ideographs and longer words can be broken.
_SIDES = 3
_NUMBER = re.compile(r"[^\w]*\d[\d\W]*\w{0,3}\W*|[-–—]")


@dataclass(frozen=True, slots=True, kw_only=True)
class ShownExhibit:
    caption: Run
    parts: tuple[Table | Picture, ...]
    source: str = ""  # Where all of it comes from one place.
    remark: str = ""
    anchor: str = ""

    def blocks(self) -> Iterator[Block]:
        yield Paragraph((self.caption,), "caption", self.anchor)
        yield from self.parts
        if under := tuple(Run(text) for text in (self.source, self.remark) if text):
            yield Paragraph(under, "small")


def exhibit_display(exhibit: Exhibit, notes: Mapping[int, Note]) -> ShownExhibit:
    quoted = exhibit.origin == "quoted"
    caption = exhibit.caption.strip() or (exhibit.kind if quoted else exhibit.origin).capitalize()
    tables = tuple(_tables(exhibit))
    marked = {id for table in tables for run in table.runs for id in run.cites}
    picture = (_picture(exhibit.picture, caption),) if exhibit.picture else ()
    sources = [notes[id] for id in exhibit.citations if quoted]
    left_out = exhibit.rows_left_out
    return ShownExhibit(
        caption=Run(caption, "strong", tuple(id for id in exhibit.citations if id not in marked)),
        parts=(*picture, *tables),
        source=f"Source: {sources[0].reference}." if sources else "",
        remark=f"Not shown: {counted(left_out, 'more row')}." if left_out else "",
    )


def conflict_anchor(number: int) -> str:
    return f"conflict_{number}"


def conflict_display(number: int, conflict: Conflict, notes: Mapping[int, Note]) -> ShownExhibit:
    title = f"Conflict {number}: {conflict.about[:1].upper()}{conflict.about[1:]}"
    verdict = "The dates do not show which source is the later."
    if conflict.later is not None:
        verdict = f"The later source is {notes[conflict.later].reference}."
    return ShownExhibit(
        caption=Run(title, "strong"),
        parts=tuple(_sides(conflict, notes)),
        remark=verdict,
        anchor=conflict_anchor(number),
    )


def _sides(conflict: Conflict, notes: Mapping[int, Note]) -> Iterator[Table]:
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
            form="sides",
        )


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


def _tables(exhibit: Exhibit) -> Iterator[Table]:
    """One too wide for a page is cut into several, each with the first column."""
    columns = list(zip_longest(exhibit.columns, *exhibit.rows, fillvalue=""))
    if not (columns and exhibit.rows):
        return
    quoted = exhibit.origin == "quoted"
    words = (word for column in columns for cell in column for word in _UNBROKEN.findall(cell))
    width = max(map(len, words), default=0) + _GUTTER_CHARACTERS
    others = min(_PAGE_CHARACTERS // width, _COLUMNS if quoted else _COMPARED_COLUMNS) - 1
    for start in range(1, max(len(columns), 2), others):
        shown = [0, *range(len(columns))[start : start + others]]
        header = tuple(columns[at][0] for at in shown)
        yield Table(
            header=header if any(header) else (),
            rows=tuple(
                tuple(_cell(exhibit, columns[at][row + 1], row, at) for at in shown)
                for row in range(len(exhibit.rows))
            ),
            numeric=tuple(quoted and at > 0 and _is_numeric(columns[at][1:]) for at in shown),
            form=exhibit.origin,
        )


def _cell(exhibit: Exhibit, text: str, row: int, column: int) -> Line:
    if exhibit.origin == "quoted":
        # The mark follows the row's name, where it cannot be taken for an exponent.
        marked = column == 0 and len(exhibit.citations) == len(exhibit.rows)
        return (Run(text, cites=exhibit.citations[row : row + 1] if marked else ()),)
    of_row = exhibit.cell_citations[row] if row < len(exhibit.cell_citations) else ()
    cites = of_row[column] if column < len(of_row) else ()
    if column == 0:
        return (Run(text, "strong", cites),)
    is_gap = exhibit.origin == "comparison" and not cites
    return (Run(text, "aside" if is_gap else "plain", cites),)


def _is_numeric(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return 2 * sum(bool(_NUMBER.fullmatch(cell[:40])) for cell in filled) > len(filled)
