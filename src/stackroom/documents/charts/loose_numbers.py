"""Takes a chart's ticks and tabulated values out of the text that layout made of its labels.

There they stand beside the wrong names, and a reader would take them for data.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from stackroom.documents.layout.blocks import Block, Figure, Paragraph
from stackroom.documents.layout.lines import Run, joined
from stackroom.documents.layout.page_content import Token
from stackroom.documents.layout.paragraphs import find_paragraphs
from stackroom.documents.layout.shapes import Rect
from stackroom.text.numbers import parse_number


def without_numbers(block: Block, places: Sequence[Rect]) -> Iterable[Block]:
    """`places` are fractions of the page."""

    def is_taken(token: Token) -> bool:
        is_there = any(place.holds(Rect(*token.place)) for place in places)
        return is_there and any(map(str.isdigit, token.text))

    def cleared(runs: Sequence[Run]) -> list[Run]:
        return [
            run._replace(tokens=[t._replace(struck=True) if is_taken(t) else t for t in run.tokens])
            for run in runs
        ]

    if isinstance(block, Figure):
        return [replace(block, labels=cleared(block.labels))]
    if isinstance(block, Paragraph):
        return [replace(block, lines=cleared(block.lines))]
    rows = [[run for cell in row for run in cell] for row in (*block.header_rows, *block.rows)]
    tokens = [token for row in rows for run in row for token in run.tokens]
    left = (parse_number(token.text) for token in tokens if not is_taken(token))
    if not any(map(is_taken, tokens)) or any(n and not n.may_be_a_year for n in left):
        return [block]  # It may be a real table, with bars in one column.
    return find_paragraphs(cleared([joined(row) for row in rows if row]))
