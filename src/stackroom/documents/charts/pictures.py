"""A picture of a chart as a drawing."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from stackroom.documents.charts.drawing import Drawing, Label, Shape
from stackroom.documents.charts.finding import has_marks
from stackroom.documents.charts.lettering import read_labels
from stackroom.documents.charts.pies import find_pies
from stackroom.documents.charts.tracing import trace
from stackroom.documents.layout.shapes import Rect
from stackroom.documents.ocr import rapid

PIXELS = 1_200  # The long side at which a picture is traced.
_GLANCE_PIXELS = 300
_SLACK_PIXELS = 1.6


def shows_a_pie(image: Image.Image) -> bool:
    """At a glance. It is the one kind of chart that needs no numbers."""
    traced = trace(_resized(image, _GLANCE_PIXELS))
    return bool(traced and find_pies(traced.shapes))


def drawing_in(
    image: Image.Image, rect: Rect, known: Sequence[Label], language: str
) -> Drawing | None:
    """`image` fills `rect`. Typed labels among the `known` are kept in place of their OCR."""
    pixels = _resized(image, PIXELS)
    if not (traced := trace(pixels)):
        return None
    scale = rect.width / pixels.shape[1]
    shapes = [Shape(s.points * scale + rect[:2], s.colour, s.filled) for s in traced.shapes]
    if not has_marks(shapes, slack := _SLACK_PIXELS * scale):
        return None
    labels = list(known)
    if rapid.knows(language):
        labels = [each for each in known if each.confidence == 100 or not rect.holds(each.rect)]
        for label in read_labels(pixels, traced):
            place = Rect(*(np.array(label.rect) * scale + 2 * rect[:2]).tolist())
            if not any(other.confidence == 100 and other.rect.holds(place) for other in labels):
                labels.append(replace(label, rect=place, size=label.size * scale))
    # Heavy letters are fills too.
    shapes = [s for s in shapes if not any(_covers(label.rect, s.rect) for label in labels)]
    return Drawing(shapes=shapes, labels=labels, slack=slack, is_traced=True)


def _resized(image: Image.Image, side: int) -> np.ndarray:
    scale = side / max(image.size)
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return np.asarray(image.convert("RGB").resize(size, Image.Resampling.BICUBIC, reducing_gap=2))


def _covers(label: Rect, shape: Rect) -> bool:
    return label.holds(shape) and shape.width < 1.1 * label.width and shape.height < label.height
