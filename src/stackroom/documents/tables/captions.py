"""What a table is called, and whether it carries on the one before."""

import re
from collections.abc import Sequence
from dataclasses import replace

from stackroom.documents.layout.blocks import Block, Paragraph, Row, Table
from stackroom.documents.layout.logical_text import plain_text
from stackroom.documents.layout.paragraphs import ends_sentence
from stackroom.documents.layout.running_text import MARGIN
from stackroom.documents.tables.cell_kinds import TABLE_CAPTION, names_period, starts_item
from stackroom.documents.tables.columns import column_of
from stackroom.documents.tables.elements import scale_note
from stackroom.documents.tables.first_rows import SCALE_NOTE

_LONGEST = 240  # Characters taken from one paragraph.
_MOST_TITLE_LINES = 5
_SENTENCE_BREAK = re.compile(r"(?<=[a-z\d)]{2}[.!?])\s+(?=[A-Z])")


def caption_of(table: Table, before: Sequence[Block], after: Sequence[Block]) -> str:
    """The title, if the page has one for it. `before` and `after` are the blocks around it."""
    above = _titles(before, table.rect.top)
    below = after[0] if after else None
    if isinstance(below, Paragraph) and TABLE_CAPTION.match(below.text):
        gap = below.rect.top - table.rect.bottom
        is_next_ones = (
            len(after) > 1
            and isinstance(after[1], Table)
            and after[1].rect.top - below.rect.bottom < gap
        )
        if gap < 4 * below.size and not is_next_ones and not TABLE_CAPTION.match(above):
            return _shortened(plain_text(below.lines))
    return above


def with_notes(caption: str, table: Table) -> str:
    """Adds the title and the scale that a table gives in its own header."""
    corner = [label for label in table.headers[:1] if SCALE_NOTE.search(label)]
    first_row = [plain_text(cell) for row in table.rows[:1] for cell in row if cell]
    under = first_row if len(first_row) == 1 and SCALE_NOTE.search(first_row[0]) else []
    notes = [note for note in (*table.notes, *corner, *under) if note not in caption]
    return " ".join([caption, *notes]).strip()


def page_scale(blocks: Sequence[Block], height: float) -> str:
    """A scale note in a page's header or footer, which holds for all its tables."""
    lines = (b for b in blocks if isinstance(b, Paragraph) and len(b.lines) == 1)
    in_margins = (line for line in lines if not MARGIN < line.rect.top / height < 1 - MARGIN)
    return scale_note(plain_text(line.lines) for line in in_margins)


def shares_columns(table: Table, previous: Table) -> bool:
    """Whether it has no header, and several columns just where the one before had them."""
    if table.headers or not 2 < len(table.columns) == len(previous.columns):
        return False
    pairs = zip(table.columns[1:], previous.columns[1:], strict=True)
    return all(abs(ours.right - theirs.right) < 6 for ours, theirs in pairs)


def as_continuation(table: Table, previous: Table) -> Table | None:
    """The table under the headers of the one before the break, if it is the rest of that one."""
    if table.headers and table.headers == previous.headers:
        return table
    if table.headers and table.sure_of_header:
        return None
    places = [column_of(column, previous.columns) for column in table.columns]
    if len(table.columns) == len(previous.columns):
        places = list(range(len(places)))
    elif len(set(places)) < len(places):
        return None

    def spread(row: Row) -> Row:
        cells = dict(zip(places, row, strict=True))
        return [cells.get(column, ()) for column in range(len(previous.columns))]

    rows = [spread(row) for row in (*table.header_rows, *table.rows)]
    return replace(
        table, columns=previous.columns, header_rows=(), headers=previous.headers, rows=rows
    )


def _titles(before: Sequence[Block], top: float) -> str:
    """The short lines stacked above a table, or the sentence that leads up to it."""
    parts: list[str] = []
    lines = 0
    for block in reversed(before):
        if not isinstance(block, Paragraph):
            break
        is_named = any(
            part[0] != "(" and not names_period(part) and not SCALE_NOTE.match(part)
            for part in parts
        )
        if top - block.rect.bottom > (1.5 if is_named and not block.bold else 5) * block.size:
            break
        if not (text := plain_text(block.lines)):
            continue
        if TABLE_CAPTION.match(text):
            return " ".join([_shortened(text), *parts])
        lines += len(block.lines)
        is_prose = (ends_sentence(text) and len(text.split()) > 7) or len(text) > _LONGEST
        if len(block.lines) == 1 and SCALE_NOTE.match(text):
            is_prose = False  # As "In thousands of pounds. Costs are in brackets."
        if is_prose or lines > _MOST_TITLE_LINES or (starts_item(text) and not block.bold):
            last = _SENTENCE_BREAK.split(text)[-1]
            leads_up = last.endswith(":") or "table" in last or SCALE_NOTE.search(last)
            if leads_up and not is_named:
                parts.insert(0, _shortened(last))
            break
        parts.insert(0, text)
        top = block.rect.top
    return " ".join(parts)


def _shortened(text: str) -> str:
    if len(text) <= _LONGEST:
        return text
    start = text[:_LONGEST].rpartition(" ")[0] or text[:_LONGEST]
    scale = SCALE_NOTE.search(text, len(start))
    return f"{start} {scale[0]}" if scale else start
