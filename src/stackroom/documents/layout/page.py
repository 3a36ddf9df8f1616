"""One page's runs into blocks, in reading order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from stackroom.documents.layout.blocks import Block, Figure, Table
from stackroom.documents.layout.columns import Item, split_columns
from stackroom.documents.layout.figures import find_figures
from stackroom.documents.layout.lines import Run, find_lines, find_runs, joined
from stackroom.documents.layout.page_content import PageContent
from stackroom.documents.layout.paragraphs import find_paragraphs
from stackroom.documents.layout.ruling import Ruling
from stackroom.documents.layout.shapes import Rect, bounds
from stackroom.documents.tables.cell_kinds import cells_of, is_value
from stackroom.documents.tables.find_on_page import gridded_table, split_tables


def lay_out(content: PageContent, runs: Sequence[Run]) -> list[list[Block]]:
    """The blocks of each column, and of each stretch that spans the columns."""
    ruling = Ruling.of(content.artwork)
    tables = list(_gridded_tables(content, runs, ruling))
    runs = [run for run in runs if not any(table.rect.holds(run) for table in tables)]
    figures = find_figures(content, runs, [table.rect for table in tables])
    taken = {id(token) for f in figures for run in (*f.caption, *f.labels) for token in run.tokens}
    runs = [run for run in runs if id(run.tokens[0]) not in taken]
    figures = [replace(f, labels=[joined(line) for line in find_lines(f.labels)]) for f in figures]
    figures, sideways = _share_out_sideways(content, figures)

    items: list[Item] = [*runs, *tables, *figures]
    columns = [list(_blocks(column, ruling)) for column in split_columns(items, ruling.across)]
    columns += [list(_blocks(turned, Ruling((), (), ()))) for turned in sideways]
    if content.is_picture:
        columns.append([Figure(rect=Rect(0, 0, content.frame.width, content.frame.height))])
    return [column for column in columns if column]


def _gridded_tables(content: PageContent, runs: Sequence[Run], ruling: Ruling) -> Iterator[Table]:
    for region in ruling.grids():
        curves = [curve for curve in content.artwork.curves if region.holds(curve)]
        if any(0.05 * region.area < curve.area < 0.9 * region.area for curve in curves):
            continue  # A plot over its grid lines.
        under = Rect(region.left, region.bottom, region.right, region.bottom + 14)
        if sum(under.holds(run) and is_value(run.text) for run in runs) > 1:
            continue  # Only part of a table is ruled.
        if table := gridded_table([run for run in runs if region.holds(run)], region, ruling):
            yield table


def _share_out_sideways(
    content: PageContent, figures: list[Figure]
) -> tuple[list[Figure], list[list[Run]]]:
    """Gives each figure its turned labels, and returns the other turned text, by direction."""
    rest = []
    for turns in sorted({token.turns for token in content.sideways}):
        loose = []
        for run in find_runs([token for token in content.sideways if token.turns == turns], ()):
            places = np.array([token.place for token in run.tokens])
            rect = bounds([Rect(*edges) for edges in content.frame.rects(places).tolist()])
            for n, figure in enumerate(figures):
                if figure.rect.grown(2 * run.size).holds(rect):
                    whole = bounds([figure.rect, rect])
                    figures[n] = replace(figure, rect=whole, labels=[*figure.labels, run])
                    break
            else:
                loose.append(run)
        rest.append(loose)
    return figures, rest


def _blocks(column: Sequence[Item], ruling: Ruling) -> Iterator[Block]:
    runs = [item for item in column if isinstance(item, Run)]
    fixed = sorted((item for item in column if not isinstance(item, Run)), key=lambda b: b.rect)
    fixed.sort(key=lambda block: block.rect.top)
    for block in fixed:
        # Text that flows round a figure is read first, so that its paragraph stays whole.
        above = [run for run in runs if run.bottom < block.rect.bottom]
        runs = [run for run in runs if run.bottom >= block.rect.bottom]
        yield from _text_blocks(above, ruling)
        yield block
    yield from _text_blocks(runs, ruling)


def _text_blocks(runs: Sequence[Run], ruling: Ruling) -> Iterator[Block]:
    parts = split_tables([cells_of(line) for line in find_lines(runs)], ruling)
    for _, group in groupby(parts, key=lambda part: isinstance(part, Table)):
        alike = list(group)
        yield from (part for part in alike if isinstance(part, Table))
        yield from find_paragraphs([joined(part) for part in alike if not isinstance(part, Table)])
