"""Finds the lines that are drawn through a PDF's words."""

from collections.abc import Sequence

import numpy as np

from stackroom.documents.layout.page_content import PageContent
from stackroom.documents.layout.ruling import Ruling
from stackroom.documents.layout.shapes import Array, Rect
from stackroom.documents.pdf.glyphs import Mask

_HEIGHTS = 0.32, 0.73  # Down from the top of a word. An underline is at about 0.9.
_OVERHANG = 1.5  # Ems. A line that runs further past the words is a chart's or a frame's.
_ROW_OVERHANG = 0.15  # As a share of the line.


def strike_bands(content: PageContent) -> list[Rect]:
    """For each such line, the band around it that holds the middles of the words it crosses."""
    rules = Ruling.of(content.artwork).across
    words = (
        [token for token in content.tokens if any(map(str.isalnum, token.text))] if rules else []
    )
    if not words:
        return []
    left, top, right, bottom, size = np.array([word[1:6] for word in words]).T
    high, low = (top + share * (bottom - top) for share in _HEIGHTS)
    found = []
    for rule in rules:
        shared = np.minimum(right, rule.right) - np.maximum(left, rule.left)
        crossed = (high < rule.top) & (rule.top < low) & (shared > 0.3 * size)
        if crossed.any():
            overhang = max(left[crossed].min() - rule.left, rule.right - right[crossed].max())
            is_fitted = overhang < min(_OVERHANG * size[crossed].max(), shared[crossed].sum())
            # A table's row is struck from edge to edge, through its label and its values.
            is_row = (
                crossed.sum() > 1
                and np.ptp(bottom[crossed]) < 1
                and words[crossed.argmax()].text[0].isalpha()
            )
            if is_fitted or (is_row and overhang < _ROW_OVERHANG * rule.width):
                reach = 0.26 * (bottom - top)[crossed].max()
                found.append(rule._replace(top=rule.top - reach, bottom=rule.top + reach))
    return found


def struck_by(strikes: Sequence[Rect], places: Array) -> Mask:
    """Which characters have their middle in one of these bands, all in fractions of the page."""
    middles = (places[:, :2] + places[:, 2:]) / 2
    struck = np.zeros(len(places), bool)
    for strike in strikes:
        struck |= (middles >= strike[:2]).all(1) & (middles <= strike[2:]).all(1)
    return struck
