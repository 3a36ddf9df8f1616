"""A page's charts as elements: each is a figure, followed by the rows of its table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np
from PIL import Image

from stackroom.core.elements import Element
from stackroom.core.geometry import Word, WordBoxes
from stackroom.documents.charts.chart import Cell, Chart, ChartRows
from stackroom.documents.charts.drawing import Drawing, Label
from stackroom.documents.charts.find_charts import (
    find_charts,
    has_axis,
    is_mostly_numbers,
    outlined_regions,
)
from stackroom.documents.charts.labels import number_of
from stackroom.documents.charts.loose_numbers import without_numbers
from stackroom.documents.charts.titles import caption_of, titles_of
from stackroom.documents.charts.typed import labels_of
from stackroom.documents.layout.blocks import Block, Figure
from stackroom.documents.layout.lines import Run
from stackroom.documents.layout.logical_text import plain_text
from stackroom.documents.layout.page_content import PageContent
from stackroom.documents.layout.shapes import Frame, Rect, bounds, overlap_x, overlap_y

_LEAST_NUMBERS = 2
_LONGEST_CAPTION = 300
_TICKS_REACH = 50  # Points.


class Drawn(Protocol):
    """A file of pages, as far as its charts go."""

    @property
    def language(self) -> str: ...

    def drawing(self, content: PageContent) -> Drawing | None:
        """The page's own shapes and text, if any of the shapes could be a chart's."""

    def crop(self, number: int, place: Rect, pixels: int = ...) -> Image.Image: ...

    def recognise(self, content: PageContent, place: Rect) -> Sequence[Run]:
        """The words, other than typed ones, in a picture that is part of a typed page."""


def with_charts(
    pages: Drawn, content: PageContent, columns: Sequence[Sequence[Block]]
) -> list[list[Block]]:
    """Each figure gains the words in its pixels, and what its charts give."""

    def read(figure: Figure) -> Figure:
        is_unseen = figure.raster and not content.scanned
        recognised = pages.recognise(content, content.frame.place(figure.rect)) if is_unseen else ()
        figure = replace(figure, labels=[*figure.labels, *recognised])
        return replace(figure, found=charts_of(pages, content, figure))

    placed = [
        [read(block) if isinstance(block, Figure) else block for block in column]
        for column in with_drawn_charts(pages, content, columns)
    ]
    figures = (block for column in placed for block in column if isinstance(block, Figure))
    if not (numbers := [place for figure in figures for place in figure.found.numbers]):
        return placed
    return [[b for block in column for b in without_numbers(block, numbers)] for column in placed]


def with_drawn_charts(
    pages: Drawn, content: PageContent, columns: Sequence[Sequence[Block]]
) -> list[list[Block]]:
    """Gives each chart to its figure. One that layout took for a table or prose gets its own."""
    placed = [list(column) for column in columns]
    drawing = None if content.scanned else _drawing(pages, content)
    for chart, title in _titled(drawing) if drawing else ():
        spots = [(column, n, block) for column in placed for n, block in enumerate(column)]
        over = [spot for spot in spots if _share(spot[2].rect, chart.rect) > 0]
        column, n, block = max(
            over,
            key=lambda spot: (isinstance(spot[2], Figure), _share(spot[2].rect, chart.rect)),
            default=(None, 0, None),
        )
        if column and isinstance(block, Figure) and _share(block.rect, chart.rect) > 0.4:
            column[n] = replace(block, charts=(*block.charts, (chart, title)))
            continue
        rect = bounds([chart.rect, *(label.rect for label in (*title, *chart.used))]).grown(4)
        figure = Figure(rect=rect, charts=((chart, title),))
        column, n, _ = over[-1] if over else (None, 0, None)
        if column:
            column.insert(n + 1, figure)
        else:
            placed.append([figure])
    return placed


def charts_of(pages: Drawn, content: PageContent, figure: Figure) -> ChartRows:
    frame, charts = content.frame, figure.charts
    words = [token for run in figure.labels for token in run.tokens]
    is_picture = figure.raster or content.scanned
    if is_picture and not charts:
        frame = _unskewed(content)
        words += [
            t for t in content.tokens if content.scanned and figure.rect.holds(t) and t not in words
        ]
    inside = labels_of(words, frame)
    if is_picture and not charts and inside:
        known = labels_of(list({id(t): t for t in (*content.tokens, *words)}.values()), frame)
        drawing = _traced(pages, content, content.frame.place(figure.rect), frame, inside, known)
        charts = tuple(_titled(drawing)) if drawing else ()
    if not charts:
        around = figure.rect.grown(_TICKS_REACH)  # Layout may have left its ticks outside.
        near = (
            inside if is_picture else labels_of(list(filter(around.holds, content.tokens)), frame)
        )
        is_chart = has_axis(near) or (not is_picture and is_mostly_numbers(inside))
        return ChartRows(is_whole=not is_chart)
    numbered = plain_text(figure.caption)[:_LONGEST_CAPTION] if figure.caption else ""
    rows = [
        row
        for chart, title in charts
        for row in _rows(chart, caption_of(title, numbered, chart.measure), content.number, frame)
    ]
    titles = list(dict.fromkeys(label for _, title in charts for label in title))
    numbers = [frame.place(rect) for chart, _ in charts for rect in chart.numbers]
    return ChartRows(rows, titles, numbers, all(chart.is_whole for chart, _ in charts))


def _drawing(pages: Drawn, content: PageContent) -> Drawing | None:
    if not (drawing := pages.drawing(content)):
        return None
    for region in outlined_regions(drawing):
        from stackroom.documents.charts import pictures  # OpenCV is slow to import.

        image, rect = _upright(
            pages, content, content.frame.place(region), content.frame, pictures.PIXELS
        )
        drawing = pictures.with_labels_in(drawing, image, rect, pages.language)
    return drawing


def _titled(drawing: Drawing) -> list[tuple[Chart, list[Label]]]:
    charts = find_charts(drawing)
    return list(zip(charts, titles_of(charts, drawing.labels), strict=True))


def _traced(
    pages: Drawn,
    content: PageContent,
    place: Rect,
    frame: Frame,
    inside: Sequence[Label],
    known: Sequence[Label],
) -> Drawing | None:
    from stackroom.documents.charts import pictures  # OpenCV is slow to import.

    has_numbers = (
        sum(bool(number_of(label)) or "%" in label.text for label in inside) >= _LEAST_NUMBERS
    )
    if not (has_numbers or pictures.shows_a_pie(pages.crop(content.number, place))):
        return None
    image, rect = _upright(pages, content, place, frame, pictures.PIXELS)
    return pictures.drawing_in(image, rect, known, pages.language)


def _upright(
    pages: Drawn, content: PageContent, place: Rect, frame: Frame, pixels: int
) -> tuple[Image.Image, Rect]:
    image = pages.crop(content.number, place, pixels).rotate(-90 * _turns(content), expand=True)
    return image, Rect(*frame.rects(np.array([place]))[0].tolist())


def _turns(content: PageContent) -> int:
    return content.tokens[0].turns if content.tokens else 0


def _unskewed(content: PageContent) -> Frame:
    """Upright, but not straightened: slanting labels can make a level picture seem askew."""
    width, height = (1 / np.hypot(*content.frame.to_page[:2, :2])).tolist()
    return Frame.displayed(width, height).turned(90 * _turns(content))


def _share(block: Rect, chart: Rect) -> float:
    area = max(0, overlap_x(block, chart)) * max(0, overlap_y(block, chart))
    return area / max(1, chart.area)


def _rows(chart: Chart, caption: str, page: int, frame: Frame) -> Iterator[Element]:
    is_recognised = any(label.confidence < 100 for label in chart.used)
    for category, values in chart.rows:
        cells: list[Cell | None] = [category, *values]
        words, start = [], 0
        for n, cell in enumerate(cells):
            end = start + len(cell.text if cell else "")
            if cell:
                words.append(Word(start, end, n, page, cell.confidence, *frame.place(cell.rect)))
            start = end + 1
        yield Element(
            kind="table",
            text="\t".join(cell.text if cell else "" for cell in cells),
            words=WordBoxes.of(words),
            page=page,
            ocr=is_recognised,
            caption=caption,
            columns=("", *chart.series),
        )
