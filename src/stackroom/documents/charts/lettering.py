"""The labels in a chart's picture.

A page's OCR takes lines of prose, in grey. It overlooks a lone digit, joins the values of
neighbouring bars, and cannot read labels that slant. So here the print is lifted off its fills,
parted at its own gaps, and each label recognised alone.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from statistics import median

import cv2
import numpy as np
from PIL import Image

from stackroom.documents.charts.drawing import Label, middle_y
from stackroom.documents.charts.labels import is_amount
from stackroom.documents.charts.tracing import Pixels, Traced, square
from stackroom.documents.layout.shapes import Rect, bounds, overlap_x, overlap_y
from stackroom.documents.ocr import rapid

_INK = 45  # From the ground's colour.
_SHORTEST_RULE = 45  # Pixels.
_TALLEST = 110  # Of a line of print.
_TICK = 6  # Its greatest thickness.
_LABEL_GAP = 0.75  # Of a capital's height.
_LEVEL = 12  # Degrees.
_LEAST_CONFIDENCE = 50
_MOST_LABELS = 250  # More is a page of print, and would take long.
_CUT_NUMBER = re.compile(r"\d+[.,]|[.,]\d+")
_WIDEST_LETTER = 2.5  # Ems.
_EM = 1.35  # Times a capital's height.


def read_labels(pixels: Pixels, traced: Traced) -> list[Label]:
    """In pixels."""
    ink = _without_rules((traced.print > _INK).astype(np.uint8))
    strength = traced.print * cv2.dilate(np.maximum(ink, _pale_points(traced.print)), square(3))
    boxes = cv2.connectedComponentsWithStats(ink)[2][1:, :4].tolist()
    glyphs = [Rect(left, top, left + width, top + height) for left, top, width, height in boxes]
    labels, lines = list[Label](), list[Rect]()
    # A slice or a bar may be detected as a line, and would take letters from the labels beside it.
    detected = rapid.find_lines(Image.fromarray(pixels))
    for corners in [c for c in detected if np.hypot(*_sides(c)[1]) < _TALLEST][:_MOST_LABELS]:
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
        if label.confidence >= _LEAST_CONFIDENCE
        and any(map(str.isalnum, label.text))
        and label.rect.width < _WIDEST_LETTER * label.size * len(label.text)  # Or it is a leader.
        and not _CUT_NUMBER.fullmatch(label.text)
        and not (is_amount(label) and any(_is_part_of(label, other) for other in labels))
    ]


def _pale_points(print_: Pixels) -> Pixels:
    """In grey type, a decimal point is too small to be as dark as the digits."""
    _, numbers, boxes, _ = cv2.connectedComponentsWithStats((print_ > _INK / 2).astype(np.uint8))
    is_point = boxes[:, 2:4].max(1) <= _TICK
    return np.asarray(is_point[numbers.astype(np.intp)], np.uint8)


def _is_part_of(label: Label, other: Label) -> bool:
    """A number that touches more print on its line may have lost digits to it."""
    is_level = overlap_y(label.rect, other.rect) > 0.6 * label.size
    return (
        other is not label and is_level and overlap_x(label.rect, other.rect) > -0.25 * label.size
    )


def _middle(rect: Rect) -> tuple[float, float]:
    return (rect.left + rect.right) / 2, middle_y(rect)


def _without_rules(ink: Pixels) -> Pixels:
    """Nor the ticks on them, which would be read as a 1 or a minus."""
    level, plumb = _level_rules(ink), _level_rules(np.ascontiguousarray(ink.T)).T
    rest: Pixels = ink & ~(level | plumb)
    _, numbers, boxes, _ = cv2.connectedComponentsWithStats(rest)
    for n, (left, top, width, height, area) in enumerate(boxes.tolist()):
        around = np.s_[max(0, top - 1) : top + height + 1, max(0, left - 1) : left + width + 1]
        is_level_tick = height <= _TICK and width > height and plumb[around].any()
        is_plumb_tick = width <= _TICK and level[around][:1].any() and _is_alone(rest, around)
        if n and (area < 3 or height > len(ink) / 6 or is_level_tick or is_plumb_tick):
            rest[around][numbers[around] == n] = 0
    # A rule that crosses a letter must not part it.
    return np.asarray(rest | cv2.morphologyEx(rest, cv2.MORPH_CLOSE, square(7)) & ink)


def _level_rules(ink: Pixels) -> Pixels:
    """Long runs of ink. One that is mostly within taller ink runs through a word in heavy type."""
    long, tall = (
        cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        for shape in ((1, _SHORTEST_RULE), (2 * _TICK, 1))
    )
    count, numbers = cv2.connectedComponents(long)
    own = numbers[long > 0]
    is_rule = np.bincount(own, tall[long > 0], count) < 0.45 * np.bincount(own, minlength=count)
    return cv2.dilate(is_rule[numbers.astype(np.intp)].astype(np.uint8), square(3))


def _is_alone(ink: Pixels, part: tuple[slice, slice]) -> bool:
    """Whether it hangs from a rule with nothing over that, unlike the foot of a letter."""
    rows, columns = part
    return not ink[max(0, rows.start - 2 * _TICK) : rows.start, columns].any()


def _is_level(corners: Pixels, glyphs: list[Rect]) -> bool:
    along, across = _sides(corners)
    slant = abs(math.degrees(math.atan2(along[1], along[0])))
    is_long = np.hypot(*along) > 1.4 * np.hypot(*across)
    is_askew = _LEVEL < slant % 90 < 90 - _LEVEL
    return not (slant > _LEVEL and (is_long or is_askew) and len(glyphs) > 1)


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
