"""A page's words as a chart's labels, which end at narrower gaps than its lines of prose do."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stackroom.documents.charts.drawing import Colour, Label, middle_x, middle_y
from stackroom.documents.layout.lines import run_of
from stackroom.documents.layout.logical_text import plain_text
from stackroom.documents.layout.page_content import Token
from stackroom.documents.layout.shapes import Frame, Rect, bounds, overlap_x, overlap_y
from stackroom.text.numbers import parse_number

_LABEL_GAP = 0.55  # Ems.
_LEVEL = 0.1  # Radians.


@dataclass(frozen=True, slots=True)
class Print:
    """How a stretch of a page's text is drawn."""

    rect: Rect
    colour: Colour
    slant: float  # Anticlockwise, in radians.


@dataclass(frozen=True, slots=True)
class _Word:
    token: Token
    rect: Rect
    colour: Colour
    slant: float


def labels_of(tokens: Sequence[Token], frame: Frame, prints: Sequence[Print] = ()) -> list[Label]:
    tokens = [token for token in tokens if not token.struck]
    if not tokens:
        return []
    rects = frame.rects(np.array([token.place for token in tokens])).tolist()
    edges = np.array([each.rect for each in prints]).reshape(-1, 4)
    main = max({t.turns for t in tokens}, key=[t.turns for t in tokens].count)
    groups: list[list[_Word]] = []
    for token, rect in zip(tokens, map(Rect._make, rects), strict=True):
        word = _Word(token, rect, (0, 0, 0), (token.turns - main) * math.pi / 2)
        if prints:
            shared = np.minimum(edges[:, 2:], rect[2:]) - np.maximum(edges[:, :2], rect[:2])
            drawn = prints[shared.clip(0).prod(1).argmax()]
            word = _Word(token, rect, drawn.colour, drawn.slant)
        if not groups or not _goes_on(groups[-1][-1], word):
            groups.append([])
        groups[-1].append(word)
    return list(map(_label, groups))


def _goes_on(last: _Word, word: _Word) -> bool:
    size = last.token.size
    if last.colour != word.colour or abs(last.slant - word.slant) > _LEVEL:
        return False
    if abs(word.slant) > _LEVEL:
        x, y = middle_x(word.rect) - middle_x(last.rect), middle_y(last.rect) - middle_y(word.rect)
        aside = y * math.cos(word.slant) - x * math.sin(word.slant)
        gap = -min(overlap_x(last.rect, word.rect), overlap_y(last.rect, word.rect))
        return abs(aside) < 0.4 * size and gap < _LABEL_GAP * size
    gap = -overlap_x(last.rect, word.rect) / size
    # In monospaced type, a space is as wide as any letter.
    widths = (each.rect.width / len(each.token.text) / size for each in (last, word))
    is_space = -0.4 < gap < _LABEL_GAP or all(abs(width - gap) < 0.02 for width in widths)
    if overlap_y(last.rect, word.rect) < 0.5 * size or not is_space:
        return False
    if not (parse_number(last.token.text) and parse_number(word.token.text)):
        return True
    is_thousands = last.token.text[-1].isdigit() and word.token.text[:3].isdigit()
    return is_thousands and len(word.token.text) == 3 and gap < 0.35


def _label(words: Sequence[_Word]) -> Label:
    tokens = [word.token for word in words]
    is_turned = abs(words[0].slant) > _LEVEL
    if is_turned:
        text = " ".join(token.text for token in tokens)
    else:
        text = plain_text([run_of(sorted(tokens, key=lambda token: token.left))])
    return Label(
        text=text,
        rect=bounds([word.rect for word in words]),
        size=max(token.size for token in tokens),
        colour=words[0].colour,
        bold=all(token.bold for token in tokens),
        is_turned=is_turned,
        confidence=min(token.confidence for token in tokens),
    )
