"""The flat shapes and the coloured lines in a picture, and the print that is left over."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from stackroom.documents.charts.drawing import Colour, Shape, difference
from stackroom.documents.layout.shapes import Rect

Pixels = NDArray[Any]

# Lengths are in pixels of a picture about 1,200 across.
_FLAT = 10  # The most that a channel varies around a pixel of a fill. JPEG is not quite even.
_LEAST_FLAT = 0.55  # Of the picture. A photo has less.
_SAME_FILL = 13
_NEAR_FILL, _NEAR_PAPER = 40, 24
_WIDEST_MARKER = 36
_HEAVIEST_STROKE = 13
_TALLEST_WORD = 60
_MOST_GREYS = 2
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
    print: Pixels  # How far each pixel is from the paper, fill or line that it lies on.


def trace(pixels: Pixels) -> Traced | None:
    """None for a photo."""
    flat = greatest(cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, square(3))) <= _FLAT
    palette = _palette(pixels[::2, ::2][_opened(flat, 5)[::2, ::2] > 0])
    if flat.mean() < _LEAST_FLAT or not palette:
        return None
    errors = np.stack([greatest(cv2.absdiff(pixels, _plain(pixels, c))) for c, _ in palette])
    least = errors.min(0)
    masks = {
        c: (own == least) & (own <= _NEAR_FILL) for (c, _), own in zip(palette, errors, strict=True)
    }
    paper = palette[0][0]
    backdrops = [c for c, n in palette if n > _BACKDROP[0] and difference(c, paper) < _BACKDROP[1]]
    bare = np.logical_or.reduce([masks.pop(c) for c in backdrops or [paper]]) & (
        least <= _NEAR_PAPER
    )
    fills = [shape for colour, mask in masks.items() for shape in _fills(mask, bare, colour)]

    ground, known, broad = pixels.copy(), _opened(bare, 7), np.zeros(flat.shape, np.uint8)
    for shape in sorted(fills, key=lambda shape: -shape.area):
        outline = [shape.points.astype(np.int32)]
        cv2.fillPoly(ground, outline, shape.colour)
        cv2.fillPoly(known, outline, (1,))
        if max(shape.rect.width, shape.rect.height) > _WIDEST_MARKER:
            cv2.fillPoly(broad, outline, (1,))
    ground = _spread(ground, known > 0)
    darkest, lightest = cv2.erode(ground, square(7)), cv2.dilate(ground, square(7))
    lines = []
    rest = ~bare & (cv2.dilate(broad, square(11)) == 0)
    for colour, mask in (*_hues(pixels, rest), *_greys(pixels, rest)):
        courses, inked = _courses(mask)
        lines += [Shape(course, colour, False) for course in courses]
        on = cv2.dilate(inked, square(5)) > 0
        darkest[on], lightest[on] = (
            np.minimum(darkest[on], colour),
            np.maximum(lightest[on], colour),
        )
    # A blurred edge lies between the colours on its two sides, and so is no print.
    beyond = np.maximum(cv2.subtract(darkest, pixels), cv2.subtract(pixels, lightest))
    return Traced([*fills, *lines], greatest(beyond))


def square(side: int) -> Pixels:
    return np.ones((side, side), np.uint8)


def greatest(channels: Pixels) -> Pixels:
    return np.asarray(np.maximum(np.maximum(channels[..., 0], channels[..., 1]), channels[..., 2]))


def _opened(mask: Pixels, side: int) -> Pixels:
    return cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, square(side))


def _plain(like: Pixels, colour: Colour) -> Pixels:
    return np.tile(np.array(colour, np.uint8), like.shape[1]).reshape(1, -1, 3).repeat(len(like), 0)


def _spread(colours: Pixels, known: Pixels) -> Pixels:
    """Each pixel takes the colour of the nearest that is known."""
    _, nearest = cv2.distanceTransformWithLabels(
        (~known).astype(np.uint8), cv2.DIST_L1, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    return np.take(colours[known], nearest.astype(np.intp) - 1, axis=0) if known.any() else colours


def _palette(colours: Pixels) -> list[tuple[Colour, float]]:
    """Each fill's colour and share, the commonest first."""
    codes = (colours >> 2).astype(np.int32) @ np.array([4096, 64, 1], np.int32)
    counts = np.bincount(codes)
    found: dict[Colour, float] = {}
    for code in sorted(np.flatnonzero(counts >= 4).tolist(), key=lambda code: -counts[code]):
        colour = (code >> 12 << 2) + 2, (code >> 6 & 63) * 4 + 2, (code & 63) * 4 + 2
        alike = (c for c in found if difference(c, colour) <= _SAME_FILL)
        if (first := next(alike, None)) or len(found) < _MOST_FILLS:
            found[first or colour] = found.get(first or colour, 0) + counts[code] / len(codes)
    return list(found.items())


def _fills(mask: Pixels, bare: Pixels, colour: Colour) -> Iterator[Shape]:
    """Bars, slices and swatches, but not thick lines or the strokes of heavy letters."""
    core = _opened(mask, 3)
    if core.sum() < _LEAST_FILL:
        return
    # Grid lines and lines of data cross a bar. Bare paper parts one bar from the next.
    whole = _opened(core | cv2.morphologyEx(core, cv2.MORPH_CLOSE, square(7)) & ~bare, 5)
    thick = cv2.erode(core, square(_HEAVIEST_STROKE))
    for outline in cv2.findContours(whole, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        window = np.s_[top : top + height, left : left + width]
        hull, filled = cv2.contourArea(cv2.convexHull(outline)), core[window].mean()
        # A label that overlaps a bar's edge takes a bite out of it.
        is_box = hull > 0.93 * (width - 1) * (height - 1) and cv2.contourArea(outline) > 0.7 * hull
        is_convex = cv2.contourArea(outline) > 0.93 * hull
        is_bar = is_box and max(width, height) > _WIDEST_MARKER and filled > 0.6 - 0.25 * is_convex
        is_swatch = is_convex and filled > 0.72 and width > 0.7 * height and height > 6
        if not (is_bar or is_swatch or thick[window].any()):
            continue
        rect = Rect(left, top, left + width, top + height).grown(0.5)
        yield (
            Shape.box(rect, colour)
            if is_box
            else Shape(outline[:, 0].astype(float) + 0.5, colour, True)
        )


def _greys(pixels: Pixels, within: Pixels) -> Iterator[tuple[Colour, Pixels]]:
    """Where each is, but for axes and grids. Only a line some pixels thick has its own tone."""
    tones = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    left = (within & (_chroma(pixels) < _LEAST_CHROMA / 2)).astype(np.uint8)
    for shape in (1, len(left) // 4), (len(left) // 4, 1):
        left[cv2.morphologyEx(left, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) > 0] = 0
    for _ in range(_MOST_GREYS):
        cores = tones[cv2.erode(left, square(3)) > 0]
        if len(cores) < 20 * _SHORTEST_STROKE:
            return
        tone = int(np.convolve(np.bincount(cores, minlength=256), np.ones(9), "same").argmax())
        yield (tone,) * 3, _opened(left & (abs(tones.astype(np.int16) - tone) < _NEAR_PAPER), 2) > 0
        left &= abs(tones.astype(np.int16) - tone) > _NEAR_FILL


def _chroma(pixels: Pixels) -> Pixels:
    return np.asarray(greatest(pixels) - (255 - greatest(255 - pixels)))


def _hues(pixels: Pixels, within: Pixels) -> Iterator[tuple[Colour, Pixels]]:
    """Where each is, with its purest colour. A thin line keeps its hue as it blends into paper."""
    chroma = _chroma(pixels)
    places = np.flatnonzero((chroma > _LEAST_CHROMA) & within)
    hues = cv2.cvtColor(pixels, cv2.COLOR_RGB2HSV)[..., 0].ravel()
    for _ in range(_MOST_FILLS // 2):
        if len(places) < 10 * _SHORTEST_STROKE:
            return
        off = abs((hues[places].astype(int) - np.bincount(hues[places]).argmax() + 90) % 180 - 90)
        own, places = places[off <= _HUE_REACH], places[off > _HUE_REACH]
        purest = own[chroma.flat[own] >= np.percentile(chroma.flat[own], 80)]
        mask = np.zeros(within.shape, bool)
        mask.flat[own] = True
        yield tuple(np.median(pixels.reshape(-1, 3)[purest], axis=0).astype(int).tolist()), mask


def _courses(mask: Pixels) -> tuple[list[Pixels], Pixels]:
    """The middle of each stroke, column by column; and the pixels of them all."""
    strokes = np.zeros(mask.shape, np.uint8)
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
        is_clean = single.sum() > 0.9 * (counts > 0).sum() and _is_smooth(ys)
        if height < _TALLEST_WORD and not is_clean:
            continue
        pieces.append(np.column_stack((xs + left + 0.5, ys + top + 0.5)))
        strokes[window] |= own
    return _chained(pieces, 0.06 * mask.shape[1]), strokes


def _is_smooth(ys: Pixels) -> bool:
    """Unlike a word, whose strokes start and stop."""
    return bool((abs(np.diff(ys, 2)) > 1.6).mean() < 0.06 or np.ptp(ys) < 2.5)


def _chained(pieces: list[Pixels], reach: float) -> list[Pixels]:
    """Another line, or a label, may hide a stretch. A legend's sample is short and level."""
    courses: list[Pixels] = []
    for piece in sorted(pieces, key=lambda piece: piece[0, 0]):
        steps = [piece[0] - course[-1] for course in courses]
        fits = [
            n
            for n, step in enumerate(steps)
            if step[0] > 0
            and np.hypot(*step) < reach
            and not (_is_sample(piece, reach) or _is_sample(courses[n], reach))
        ]
        if fits:
            courses[fits[0]] = np.vstack((courses[fits[0]], piece))
        else:
            courses.append(piece)
    return courses


def _is_sample(piece: Pixels, longest: float) -> bool:
    return bool(np.ptp(piece[:, 1]) < 2.5 and len(piece) < 1.5 * longest)
