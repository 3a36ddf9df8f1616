"""What OCR adds: a picture of a chart as a drawing, and labels that a PDF has only as outlines."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from stackroom.documents.charts.drawing import Drawing, Label, Shape
from stackroom.documents.charts.find_charts import find_plots
from stackroom.documents.charts.lettering import read_labels
from stackroom.documents.charts.pies import find_pies
from stackroom.documents.charts.tracing import Pixels, Traced, trace
from stackroom.documents.layout.shapes import Rect
from stackroom.documents.ocr import rapid

PIXELS = 1_200  # The long side at which a picture is traced.
_GLANCE_PIXELS = 300
_SLACK_PIXELS = 1.6
_A_POINT = 3  # Pixels. Larger letters would be taken for fills.


def shows_a_pie(image: Image.Image) -> bool:
    """At a glance. It is the one kind of chart that needs no numbers."""
    traced = trace(_resized(image, _GLANCE_PIXELS))
    return bool(traced and find_pies(traced.shapes))


def drawing_in(
    image: Image.Image, rect: Rect, known: Sequence[Label], language: str
) -> Drawing | None:
    """`image` fills `rect`. The `known` labels are the page's, whether typed or recognised."""
    pixels = _resized(image, PIXELS)
    if not (traced := trace(pixels)):
        return None
    scale = rect.width / pixels.shape[1]
    shapes = [Shape(s.points * scale + rect[:2], s.colour, s.filled) for s in traced.shapes]
    drawing = Drawing(shapes=shapes, labels=known, slack=_SLACK_PIXELS * scale, is_traced=True)
    if not find_plots(shapes, drawing.slack):
        return None
    return _labelled(drawing, pixels, traced, rect) if rapid.knows(language) else drawing


def with_labels_in(drawing: Drawing, image: Image.Image, rect: Rect, language: str) -> Drawing:
    pixels = _resized(image, min(PIXELS, round(_A_POINT * max(rect.width, rect.height))))
    traced = rapid.knows(language) and trace(pixels)
    return _labelled(drawing, pixels, traced, rect) if traced else drawing


def _labelled(drawing: Drawing, pixels: Pixels, traced: Traced, rect: Rect) -> Drawing:
    """Typed labels are kept in place of their OCR."""
    kept = [each for each in drawing.labels if each.confidence == 100 or not rect.holds(each.rect)]
    scale = rect.width / pixels.shape[1]
    found = []
    for label in read_labels(pixels, traced):
        place = Rect(*(np.array(label.rect) * scale + 2 * rect[:2]).tolist())
        if not any(other.rect.holds(place) or place.holds(other.rect) for other in kept):
            found.append(replace(label, rect=place, size=label.size * scale))
    # Outlined letters are shapes too, and so are heavy ones in a picture.
    shapes = [s for s in drawing.shapes if not any(_covers(label.rect, s.rect) for label in found)]
    return replace(drawing, shapes=shapes, labels=[*kept, *found])


def _resized(image: Image.Image, side: int) -> Pixels:
    scale = side / max(image.size)
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return np.asarray(image.convert("RGB").resize(size, Image.Resampling.BICUBIC, reducing_gap=2))


def _covers(label: Rect, shape: Rect) -> bool:
    return label.holds(shape) and shape.width < 1.1 * label.width and shape.height < label.height
