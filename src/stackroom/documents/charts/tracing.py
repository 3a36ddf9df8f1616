"""The flat shapes and the coloured lines in a picture, and the print that is left over."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from stackroom.documents.charts.drawing import Colour, Shape
from stackroom.documents.layout.shapes import Rect

Pixels = NDArray[Any]

# Lengths are in pixels of a picture about 1,200 across.
_FLAT = 10  # The most that a channel varies around a pixel of a fill. JPEG is not quite even.
_LEAST_FLAT = 0.55  # Of the picture. A photo has less.
_SAME_FILL = 13
_NEAR_FILL = 26
_MOST_FILLS = 24
_LEAST_FILL = 24  # Pixels.
_BACKDROP = 0.06, 40  # A plot's panel: its least share, and how far from the paper's colour.
_LEAST_CHROMA = 40
_HUE_REACH = 7  # Of 180.
_DASH_GAP = 13
_SHORTEST_STROKE = 14

cv2.setNumThreads(1)  # Files are read in parallel already.


@dataclass(frozen=True, slots=True)
class Traced:
    shapes: list[Shape]  # In pixels.
    ground: Pixels  # Where there is paper or a fill, and no print.
    strokes: Pixels  # Where the lines are.


def trace(pixels: Pixels) -> Traced | None:
    """None for a photo."""
    flat = greatest(cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, square(3))) <= _FLAT
    if flat.mean() < _LEAST_FLAT:
        return None
    palette = _palette(pixels[::2, ::2][_opened(flat, 2)[::2, ::2] > 0])
    if not palette:
        return None
    errors = np.stack([greatest(cv2.absdiff(pixels, (*colour, 0))) for colour, _ in palette])  # type: ignore[call-overload]
    least = errors.min(0)
    paper = np.array(palette[0][0])
    masks = {c: (own == least) & (own <= _NEAR_FILL) for (c, _), own in zip(palette, errors, strict=True)}
    backdrops = [c for c, n in palette if n > _BACKDROP[0] and abs(paper - c).max() < _BACKDROP[1]]
    bare = np.logical_or.reduce([masks.pop(c) for c in backdrops or [palette[0][0]]])
    shapes = [shape for colour, mask in masks.items() for shape in _fills(mask, bare, colour)]

    thick = np.zeros(flat.shape, np.uint8)
    for mask in masks.values():
        thick |= _opened(mask, 7)
    lines, strokes = _lines(pixels, _broad(thick), bare)
    return Traced([*shapes, *lines], (thick | _opened(bare, 7)) > 0, strokes)


def square(side: int) -> Pixels:
    return np.ones((side, side), np.uint8)


def greatest(channels: Pixels) -> Pixels:
    return np.asarray(np.maximum(np.maximum(channels[..., 0], channels[..., 1]), channels[..., 2]))


def _opened(mask: Pixels, side: int) -> Pixels:
    return cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, square(side))


def _broad(thick: Pixels) -> Pixels:
    """Fills that are too large to be a line's markers, with their blurred edges."""
    return cv2.dilate(_opened(thick, 23), square(9)) > 0


def _palette(colours: Pixels) -> list[tuple[Colour, float]]:
    """Each fill's colour and share, the commonest first."""
    codes = (colours >> 2).astype(np.int32) @ np.array([4096, 64, 1], np.int32)
    counts = np.bincount(codes)
    found: dict[Colour, float] = {}
    for code in sorted(np.flatnonzero(counts >= 4).tolist(), key=lambda code: -counts[code]):
        colour = (code >> 12 << 2) + 2, (code >> 6 & 63) * 4 + 2, (code & 63) * 4 + 2
        alike = (c for c in found if max(map(abs, np.subtract(c, colour))) <= _SAME_FILL)
        if (first := next(alike, None)) or len(found) < _MOST_FILLS:
            found[first or colour] = found.get(first or colour, 0) + counts[code] / len(codes)
    return list(found.items())


def _fills(mask: Pixels, bare: Pixels, colour: Colour) -> Iterator[Shape]:
    core = _opened(mask, 3)
    if core.sum() < _LEAST_FILL:
        return
    # Grid lines and lines of data cross a bar. Bare paper parts one bar from the next.
    crossed = cv2.morphologyEx(core, cv2.MORPH_CLOSE, square(7)) & ~bare
    outlines, _ = cv2.findContours(
        _opened(core | crossed, 3), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    for outline in outlines:
        left, top, width, height = cv2.boundingRect(outline)
        if width * height < _LEAST_FILL:
            continue
        hull = cv2.contourArea(cv2.convexHull(outline))
        # A label that overlaps a bar's edge takes a bite out of it.
        if hull > 0.93 * (width - 1) * (height - 1) and cv2.contourArea(outline) > 0.7 * hull:
            yield Shape.box(Rect(left - 0.5, top - 0.5, left + width + 0.5, top + height + 0.5), colour)
        else:
            yield Shape(outline[:, 0] + 0.5, colour, True)


def _lines(pixels: Pixels, fills: Pixels, bare: Pixels) -> tuple[list[Shape], Pixels]:
    """By hue, which a thin line keeps as it blends into the paper."""
    chroma = greatest(pixels) - (255 - greatest(255 - pixels))
    hues = cv2.cvtColor(pixels, cv2.COLOR_RGB2HSV)[..., 0]
    left = (chroma > _LEAST_CHROMA) & ~fills & ~bare
    shapes, strokes = [], np.zeros(left.shape, bool)
    for _ in range(_MOST_FILLS // 2):
        counts = np.bincount(hues[left], minlength=180)
        if counts.sum() < 10 * _SHORTEST_STROKE:
            break
        off = abs((np.arange(180) - counts.argmax() + 90) % 180 - 90)
        own = left & (off <= _HUE_REACH)[hues]
        left &= ~own
        purest = own & (chroma >= np.percentile(chroma[own], 80))
        colour = tuple(np.median(pixels[purest], axis=0).astype(int).tolist())
        for course in _courses(own, strokes):
            shapes.append(Shape(course, colour, False))
    return shapes, strokes


def _courses(mask: Pixels, strokes: Pixels) -> list[Pixels]:
    """The middle of each stroke, column by column. Marks them in `strokes`."""
    joined = cv2.dilate(mask.astype(np.uint8), square(_DASH_GAP))
    _, numbers, boxes, _ = cv2.connectedComponentsWithStats(joined)
    pieces = []
    for n, (left, top, width, height, _) in enumerate(boxes.tolist()):
        if n == 0 or width < _SHORTEST_STROKE + _DASH_GAP:
            continue
        window = np.s_[top : top + height, left : left + width]
        own = mask[window] & (numbers[window] == n)
        counts = own.sum(0)
        extent = height - own.argmax(0) - own[::-1].argmax(0)
        # Print crosses a column several times, and so do two lines of one hue.
        single = (counts > 0) & (extent <= counts + 1)
        if single.sum() < max(0.7 * (counts > 0).sum(), 0.6 * _SHORTEST_STROKE):
            continue
        xs = np.flatnonzero(single)
        ys = (np.arange(height) @ own)[xs] / counts[xs]
        pieces.append(np.column_stack((xs + left + 0.5, ys + top + 0.5)))
        strokes[window] |= own
    return _chained(pieces, 0.06 * mask.shape[1])


def _chained(pieces: list[Pixels], reach: float) -> list[Pixels]:
    """Another line, or a label, may hide a stretch. A legend's sample is short and level."""
    courses: list[Pixels] = []
    for piece in sorted(pieces, key=lambda piece: piece[0, 0]):
        for n, course in enumerate(courses):
            step = piece[0] - course[-1]
            is_sample = any(np.ptp(p[:, 1]) < 2 and len(p) < reach for p in (piece, course))
            if step[0] > 0 and np.hypot(*step) < reach and not (is_sample and abs(step[1]) > 4):
                courses[n] = course if is_sample and step[0] > reach / 2 else np.vstack((course, piece))
                if courses[n] is not course:
                    break
        else:
            courses.append(piece)
    return courses
