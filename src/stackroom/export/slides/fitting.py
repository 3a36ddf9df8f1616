"""Text and tables in a given area: set smaller where that is enough, and else continued."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from stackroom.export.paper import Line, Table
from stackroom.export.slides.parts import (
    BULLET_GAP,
    CELL_SIDE,
    CELL_TOP,
    INDENT,
    Area,
    PlacedTable,
    Text,
)
from stackroom.export.slides.text_size import height, pieces, widest_word

_BULLET_SIZES = (20, 18, 16)
_WIDEST_GAP, _MOST_PADDING = 24, 11
_TABLE_SIZES = (16, 14, 12)

_Row = tuple[Line, ...]


def fitted(line: Line, area: Area, sizes: Sequence[int], *, bold: bool = False) -> Text | None:
    """At the first size that fits, if any does."""
    fitting = (size for size in sizes if height(line, area.width, size, bold=bold) <= area.height)
    return next((Text((line,), size, area) for size in fitting), None)


def bullets(points: Sequence[Line], area: Area) -> list[Text]:
    """One for each slide that they take. Smaller type is used only where it saves a slide."""
    return min((list(_bullets(points, area, size)) for size in _BULLET_SIZES), key=len)


def spread(text: Text, area: Area) -> Text:
    """Bullets that have an area to themselves, further apart if it is half empty."""
    gap = BULLET_GAP + (area.height - text.area.height) // (2 * len(text.lines))
    return replace(text, area=area, gap=min(gap, _WIDEST_GAP))


def placed_tables(table: Table, area: Area) -> list[PlacedTable]:
    """As `bullets`, and at no size that would break words, if that can be helped."""
    whole_words = [size for size in _TABLE_SIZES if sum(_least_widths(table, size)) <= area.width]
    choices = [list(_placed_tables(table, area, size)) for size in whole_words or _TABLE_SIZES[-1:]]
    fewest = min(choices, key=len)
    spare = min((area.height - placed.area.height) / len(placed.heights) for placed in fewest)
    more = max(min(spare // 3, _MOST_PADDING - CELL_TOP), 0)
    return [_padded(placed, more) for placed in fewest]


def _bullets(points: Sequence[Line], area: Area, size: int) -> Iterator[Text]:
    width = area.width - INDENT
    lines = [piece for point in points for piece in pieces(point, width, area.height, size)]
    heights = [height(line, width, size) + BULLET_GAP for line in lines]
    for page in _pages(heights, area.height + BULLET_GAP):
        yield Text(tuple(lines[page]), size, area._replace(height=sum(heights[page]) - BULLET_GAP))


def _padded(placed: PlacedTable, more: float) -> PlacedTable:
    heights = tuple(each + 2 * more for each in placed.heights)
    area = placed.area._replace(height=sum(heights))
    return replace(placed, area=area, heights=heights, padding=placed.padding + more)


def _placed_tables(table: Table, area: Area, size: int) -> Iterator[PlacedTable]:
    widths, rtl = _widths(table, area.width, size), table.rtl
    header = [_row_height(table.header_row, widths, size)] if table.header else []
    if sum(header) > area.height / 2:  # Too tall to repeat.
        table, header = replace(table, header=(), rows=table.all_rows), []
    room = area.height - sum(header)
    rows = [piece for row in table.rows for piece in _row_pieces(row, widths, room, size)]
    heights = [_row_height(row, widths, size) for row in rows]
    for page in _pages(heights, room):
        yield PlacedTable(
            table=replace(table, rows=tuple(rows[page])),
            size=size,
            area=area._replace(height=sum(header) + sum(heights[page])),
            widths=widths,
            heights=(*header, *heights[page]),
            rtl=rtl,
        )


def _least_widths(table: Table, size: int) -> list[float]:
    columns = zip_longest(table.header_row, *table.rows, fillvalue=())
    return [max(widest_word(cell, size) for cell in cells) + 2 * CELL_SIDE for cells in columns]


def _widths(table: Table, width: float, size: int) -> tuple[float, ...]:
    """By the table's shares, but for what a column must be given to break no word or figure."""
    wanted, least = [share * width for share in table.shares], _least_widths(table, size)
    if sum(least) >= width:
        return tuple(wanted)
    spare = [max(want - need, 0) for want, need in zip(wanted, least, strict=True)]
    kept = (width - sum(least)) / sum(spare)
    return tuple(need + kept * more for need, more in zip(least, spare, strict=True))


def _row_height(row: _Row, widths: Sequence[float], size: int) -> float:
    cells = zip(row, widths, strict=True)
    return max(height(cell, width - 2 * CELL_SIDE, size) for cell, width in cells) + 2 * CELL_TOP


def _row_pieces(row: _Row, widths: Sequence[float], room: float, size: int) -> Iterator[_Row]:
    cells = (
        pieces(cell, width - 2 * CELL_SIDE, room - 2 * CELL_TOP, size)
        for cell, width in zip(row, widths, strict=True)
    )
    return zip_longest(*cells, fillvalue=())


def _pages(heights: Sequence[float], room: float) -> list[slice]:
    """As few as possible, and evenly filled, so that the last is not left with a single row."""
    fewest = _filled(heights, room)
    tighter = (_filled(heights, room * percent / 100) for percent in range(50, 100, 2))
    return next((pages for pages in tighter if len(pages) == len(fewest)), fewest)


def _filled(heights: Sequence[float], room: float) -> list[slice]:
    pages, start, used = [], 0, 0.0
    for at, each in enumerate(heights):
        if at > start and used + each > room:
            pages.append(slice(start, at))
            start, used = at, 0
        used += each
    return [*pages, slice(start, len(heights))] if heights else []
