"""The labels in a chart's picture.

A page's OCR takes lines of prose, in grey. It overlooks a lone digit, joins the values of
neighbouring bars, and cannot read labels that slant. So here the print is lifted off its fills,
parted at its own gaps, and each label recognised alone.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from statistics import median

import cv2
import numpy as np
from PIL import Image

from stackroom.documents.charts.drawing import Label, middle_y
from stackroom.documents.charts.tracing import Pixels, Traced, greatest, square
from stackroom.documents.layout.shapes import Rect, bounds, overlap_x, overlap_y
from stackroom.documents.ocr import rapid

_INK = 45  # From the ground's colour.
_SHORTEST_RULE = 45  # Pixels.
_LABEL_GAP = 0.75  # Of a capital's height.
_LEVEL = 12  # Degrees.
_LEAST_CONFIDENCE = 50
_MOST_LABELS = 250  # More is a page of print, and would take long.
_EM = 1.35  # Times a capital's height.


def read_labels(pixels: Pixels, traced: Traced) -> list[Label]:
    """In pixels."""
    strength = _print_on(pixels, traced)
    glyphs = _glyphs(strength > _INK)
    labels, lines = [], []
    for corners in rapid.find_lines(Image.fromarray(pixels))[:_MOST_LABELS]:
        own = [g for g in glyphs if cv2.pointPolygonTest(corners, _middle(g), False) >= 0]
        if not own:
            continue
        glyphs = [glyph for glyph in glyphs if glyph not in own]
        if _is_level(corners, own):
            lines += _parted(own)
        else:
            labels.append(_turned(strength, corners, bounds(own)))
    letter = median([line.height for line in lines] or [0])
    missed = _parted([glyph for glyph in glyphs if glyph.height < 1.3 * letter])
    lines += [rect for rect in missed if 0.65 * letter < rect.height < 1.3 * letter]
    labels += [_level(pixels, strength, rect, letter) for rect in lines[:_MOST_LABELS]]
    return [
        label
        for label in labels
        if label.confidence >= _LEAST_CONFIDENCE and any(map(str.isalnum, label.text))
    ]


def _middle(rect: Rect) -> tuple[float, float]:
    return (rect.left + rect.right) / 2, middle_y(rect)


def _print_on(pixels: Pixels, traced: Traced) -> Pixels:
    """How far each pixel is from the nearest ground. A blurred edge lies between two grounds."""
    _, nearest = cv2.distanceTransformWithLabels(
        (~traced.ground).astype(np.uint8), cv2.DIST_L1, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    ground = pixels[traced.ground][nearest - 1]
    darker = cv2.subtract(cv2.erode(ground, square(5)), pixels)
    lighter = cv2.subtract(pixels, cv2.dilate(ground, square(5)))
    strength = greatest(np.maximum(darker, lighter))
    return np.where(cv2.dilate(traced.strokes.astype(np.uint8), square(3)), 0, strength)


def _glyphs(ink: Pixels) -> list[Rect]:
    """Marks of ink, without rules and the ticks on them."""
    ink = ink.astype(np.uint8)
    level, plumb = (
        cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        for shape in ((1, _SHORTEST_RULE), (_SHORTEST_RULE, 1))
    )
    rest = ink & ~(level | plumb)
    # A rule that crosses a letter must not part it.
    rest |= cv2.morphologyEx(rest, cv2.MORPH_CLOSE, square(5)) & ink
    found = []
    for left, top, width, height, area in cv2.connectedComponentsWithStats(rest)[2][1:].tolist():
        around = np.s_[max(0, top - 1) : top + height + 1, max(0, left - 1) : left + width + 1]
        is_tick = (height <= 4 and plumb[around].any()) or (
            width <= 4 and height < 12 and level[around].any()
        )
        if area > 2 and height < len(ink) / 8 and not is_tick:
            found.append(Rect(left, top, left + width, top + height))
    return found


def _is_level(corners: Pixels, glyphs: list[Rect]) -> bool:
    along, across = _sides(corners)
    slant = abs(math.degrees(math.atan2(along[1], along[0])))
    is_long = np.hypot(*along) > 1.4 * np.hypot(*across)
    return not (is_long and _LEVEL < slant < 180 - _LEVEL and len(glyphs) > 1)


def _sides(corners: Pixels) -> tuple[Pixels, Pixels]:
    """The longer, pointing right or up, and the shorter."""
    across, along = sorted(np.diff(corners[:3], axis=0), key=lambda side: np.hypot(*side))
    is_plumb = abs(along[0]) < 0.1 * abs(along[1])
    return (-along if (along[1] > 0 if is_plumb else along[0] < 0) else along), across


def _parted(glyphs: list[Rect]) -> Iterator[Rect]:
    groups: list[Rect] = []
    tallest = max((glyph.height for glyph in glyphs), default=0)
    for glyph in sorted(glyphs):
        for n, group in enumerate(groups):
            is_level = overlap_y(group, glyph) > -0.25 * tallest
            if is_level and -overlap_x(group, glyph) < _LABEL_GAP * tallest:
                groups[n] = bounds([group, glyph])
                break
        else:
            groups.append(glyph)
    return (group for group in groups if group.height > 4)


def _level(pixels: Pixels, strength: Pixels, rect: Rect, letter: float) -> Label:
    left, top, right, bottom = map(int, rect)
    window = np.s_[max(0, top - 1) : bottom + 1, max(0, left - 1) : right + 1]
    own = strength[window]
    text, confidence = _recognised(own)
    colour = np.median(pixels[window][own >= 0.8 * own.max()], axis=0)
    # Heights vary with the letters, so only a clear difference counts as one of size.
    size = _EM * (letter if 0.65 < rect.height / letter < 1.45 else rect.height)
    spare = max(0, size - rect.height) / 2
    return Label(
        text=text,
        rect=Rect(left, top - spare, right, bottom + spare),
        size=size,
        colour=tuple(colour.astype(int).tolist()),
        confidence=confidence,
    )


def _turned(strength: Pixels, corners: Pixels, rect: Rect) -> Label:
    along, across = _sides(corners)
    length, height = round(np.hypot(*along)), round(np.hypot(*across))
    middle = corners.mean(0)
    turn = cv2.getRotationMatrix2D(middle.tolist(), math.degrees(math.atan2(*along[::-1])), 1)
    turn[:, 2] += (length / 2, height / 2) - middle
    level = cv2.warpAffine(strength, turn, (length, height), flags=cv2.INTER_CUBIC)
    label = Label(text="", rect=rect, size=0.8 * height, is_turned=True)
    readings = (_recognised(each) for each in (level, level[::-1, ::-1]))
    text, confidence = max(readings, key=lambda reading: reading[1])
    return replace(label, text=text, confidence=confidence)


def _recognised(strength: Pixels) -> tuple[str, int]:
    margin = len(strength) // 4 + 1
    grey = 255 - strength * (255 / max(1, int(strength.max())))
    line = np.pad(grey.astype(np.uint8), ((margin,), (2 * margin,)), constant_values=255)
    text, confidence = rapid.read_line(Image.fromarray(line))
    return " ".join(text.split()).rstrip("-–—_ "), min(99, confidence)
