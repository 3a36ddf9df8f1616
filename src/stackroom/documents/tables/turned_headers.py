"""Column headers that are printed sideways, set upright so that they head their columns."""

from dataclasses import replace

import numpy as np

from stackroom.documents.layout.lines import find_runs
from stackroom.documents.layout.page_content import PageContent, Token
from stackroom.documents.layout.shapes import Rect, bounds, overlap_x

_REACH = 5  # Ems below a header, within which its column has two cells.


def with_headers_upright(content: PageContent) -> PageContent:
    if not (content.sideways and content.tokens):
        return content
    headers: list[tuple[Token, Token]] = []  # Each with the first cell under it.
    taken: list[Token] = []
    for turns in {token.turns for token in content.sideways}:
        for run in find_runs([token for token in content.sideways if token.turns == turns], ()):
            place = bounds([Rect(*token.place) for token in run.tokens])
            rect = Rect(*content.frame.rects(np.array([place]))[0].tolist())
            under = [
                token
                for token in content.tokens
                if overlap_x(token, rect) > 0 and -1 < token.top - rect.bottom < _REACH * run.size
            ]
            if (
                len(under) > 1
                and rect.height > rect.width
                and not any(t.struck for t in run.tokens)
            ):
                cell = min(under, key=lambda token: token.top)
                own = run.tokens[0]._replace(text=run.text, turns=cell.turns, place=place)
                headers.append(
                    (own._replace(left=rect.left, right=rect.right, bottom=rect.bottom), cell)
                )
                taken += run.tokens
    # A lone one is an axis title or a stamp.
    if len({cell.left for _, cell in headers}) < 2 or np.ptp([c.top for _, c in headers]) > 3:
        return content
    floor = max(header.bottom for header, _ in headers)
    upright = sorted(
        (header._replace(top=floor - header.size, bottom=floor) for header, _ in headers),
        key=lambda header: header.left,
    )
    index = next(n for n, token in enumerate(content.tokens) if token.top > floor - 1)
    tokens = [*content.tokens[:index], *upright, *content.tokens[index:]]
    return replace(
        content,
        tokens=[token._replace(order=order) for order, token in enumerate(tokens)],
        sideways=[token for token in content.sideways if token not in taken],
    )
