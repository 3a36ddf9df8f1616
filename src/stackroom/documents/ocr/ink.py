"""Prepares a scan for OCR: straightened, scaled to suit its type, with its rules lifted off."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from stackroom.documents.layout.shapes import Array, Frame, Rect
from stackroom.documents.ocr.recognition import Recognition, Scan

_Pixels = NDArray[np.uint8]
_LETTER_PIXELS = 20  # The height of a small letter at which Tesseract reads well.
_MOST_PIXELS = 16_000_000
_MOST_SKEW = 12  # Degrees.

cv2.setNumThreads(1)  # Files are read in parallel already.


def straighten(image: Image.Image, frame: Frame, turns: int) -> Scan:
    """`image` fills `frame`, and is upright after `turns` clockwise quarter turns."""
    scale = min(image.width / frame.width, (_MOST_PIXELS / frame.width / frame.height) ** 0.5)
    image = image.convert("L").resize(_size(frame, scale), reducing_gap=2)
    marks = _letter_marks(_ink(image.rotate(-90 * turns, expand=True)))
    letter = float(np.median(marks[:, 3])) if len(marks) else _LETTER_PIXELS
    degrees = 90 * turns + _skew(marks, letter)
    zoom = 1.0 if len(marks) < 40 else min(3, max(0.5, _LETTER_PIXELS / letter))
    zoom = min(zoom, (_MOST_PIXELS / image.width / image.height) ** 0.5)
    if not 0.7 < zoom < 1.2:
        image = image.resize(_size(frame, scale * zoom), Image.Resampling.LANCZOS)
        letter *= zoom
    if zoom > 2:  # Enlarged letters run together, and Tesseract then skips whole words.
        image = image.filter(ImageFilter.UnsharpMask(radius=zoom, percent=100, threshold=0))
    paper = int(np.argmax(image.histogram()))
    image = image.rotate(-degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=paper)
    frame = frame.turned(degrees)
    scan = Scan(image=image, frame=frame, turns=turns, letter=letter, letters=len(marks), rules=[])
    return _without_rules(scan) if paper > 160 else scan


def remainder(scan: Scan, reading: Recognition) -> tuple[Image.Image, float]:
    """The image without the words that were read, and the width of the print that is left."""
    rest = scan.image.copy()
    paper = int(np.argmax(rest.histogram()))
    for word in reading.words:
        ImageDraw.Draw(rest).rectangle(word.rect.grown(0.15 * word.size), fill=paper)
    ink = (abs(np.asarray(rest, np.int16) - paper) > 80).astype(np.uint8)
    marks = [Rect(x, y, x + width, y + height) for x, y, width, height in _marks(ink).tolist()]
    return rest, sum(
        mark.width
        for mark in marks
        if 0.7 < mark.height / scan.letter < 2.2
        and not any(picture.holds(mark) for picture in reading.pictures)
    )


def _size(frame: Frame, scale: float) -> tuple[int, int]:
    return max(1, round(frame.width * scale)), max(1, round(frame.height * scale))


def _ink(image: Image.Image) -> _Pixels:
    """Whichever of the dark and the light tones there is less of."""
    _, dark = cv2.threshold(np.asarray(image), 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    return np.asarray(dark if dark.mean() < 0.5 else 1 - dark, np.uint8)


def _marks(ink: _Pixels) -> Array:
    """The left, top, width and height of each connected mark."""
    return np.asarray(cv2.connectedComponentsWithStats(ink)[2][1:, :4], np.float64)


def _letter_marks(ink: _Pixels) -> Array:
    marks = _marks(ink)
    width, height = marks[:, 2], marks[:, 3]
    return marks[(height >= 4) & (height < len(ink) / 4) & (width >= 3) & (width < 6 * height)]


def _skew(marks: Array, letter: float) -> float:
    """The clockwise turn, in degrees, that best lines up the letters' feet."""
    if len(marks) < 25:
        return 0
    x, y = marks[:, 0] + marks[:, 2] / 2, marks[:, 1] + marks[:, 3]

    def sharpness(degrees: float) -> float:
        feet = y * np.cos(np.radians(degrees)) + x * np.sin(np.radians(degrees))
        counts = np.bincount(((feet - feet.min()) / max(1, letter / 8)).astype(np.intp))
        return float(np.square(np.convolve(counts, (1, 2, 1))).sum())

    best = max(np.arange(-_MOST_SKEW, _MOST_SKEW + 0.05, 0.1).round(1).tolist(), key=sharpness)
    return best if abs(best) > 0.15 and sharpness(best) > 1.1 * sharpness(0) else 0


def _without_rules(scan: Scan) -> Scan:
    """Tesseract takes a table's lines for letters, or skips the cells that they enclose."""
    pixels = np.array(scan.image)
    letter = max(4, round(scan.letter))
    paper = cv2.morphologyEx(pixels, cv2.MORPH_CLOSE, np.ones((letter // 2 | 1,) * 2, np.uint8))
    ink = (pixels < 0.86 * paper).astype(np.uint8)
    rules = []
    for shape in ((1, 6 * letter + 1), (4 * letter + 1, 1)):
        opened = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        strokes = cv2.dilate(opened, np.ones((3, 3), np.uint8)).astype(np.uint8)
        for left, top, width, height in _marks(strokes).astype(np.intp).tolist():
            rows = slice(max(0, top - letter // 3), top + height + letter // 3)
            part = rows, slice(max(0, left - letter // 3), left + width + letter // 3)
            on_it = strokes[part] > 0
            # Blurred small print also runs together, but has ink all along its sides.
            if min(width, height) < letter and ink[part][~on_it].sum() < 0.15 * (~on_it).sum():
                rules.append(Rect(left, top, left + width, top + height))
                pixels[part][on_it] = paper[part][on_it]
    return replace(scan, image=Image.fromarray(pixels), rules=rules)
