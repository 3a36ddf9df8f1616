"""A PDF page's paths with their colours, and how its text is drawn: what charts are read from."""

import math
from collections.abc import Iterator
from ctypes import byref, c_float, c_int, c_uint, c_void_p

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from stackroom.documents.charts.drawing import WHITE, Colour, Drawing, Shape, difference
from stackroom.documents.charts.stacks import find_bars
from stackroom.documents.charts.typed import Print, labels_of
from stackroom.documents.layout.page_content import Artwork, PageContent
from stackroom.documents.layout.shapes import Array, Rect, affine, transformed
from stackroom.documents.pdf.page_objects import (
    children,
    draw_mode,
    extents,
    fills,
    kind_of,
    own_matrix,
    segment_point,
    segments,
    top_objects,
)
from stackroom.documents.pdf.pdf_file import by_address, display_matrix

_P = c_void_p
_stroke_colour = by_address(raw.FPDFPageObj_GetStrokeColor, c_int, _P, _P, _P, _P, _P)
_clip_of = by_address(raw.FPDFPageObj_GetClipPath, _P, _P)
_clip_count = by_address(raw.FPDFClipPath_CountPaths, c_int, _P)
_clip_length = by_address(raw.FPDFClipPath_CountPathSegments, c_int, _P, c_int)
_clip_segment = by_address(raw.FPDFClipPath_GetPathSegment, _P, _P, c_int, c_int)

_SLACK = 0.5  # Points.
_LEAST_CURVE = 20
_MOST_MARKS = 5_000  # More is a map or an illustration.
_T = np.linspace(0, 1, 9)[1:, None]
_BEZIER = np.hstack(((1 - _T) ** 3, 3 * (1 - _T) ** 2 * _T, 3 * (1 - _T) * _T**2, _T**3))


def may_hold_a_chart(art: Artwork) -> bool:
    """By the extents alone, which spares most pages a second pass over their paths."""
    if len(art.curves) + len(art.panels) > _MOST_MARKS:
        return False
    if any(max(curve.width, curve.height) > _LEAST_CURVE for curve in art.curves):
        return True
    return bool(find_bars([Shape.box(panel, WHITE) for panel in art.panels], _SLACK))


def read_drawing(page: pdfium.PdfPage, content: PageContent) -> Drawing:
    to_frame = display_matrix(page) @ np.linalg.inv(content.frame.to_page)
    found = list(_walk(top_objects(page), to_frame))
    prints = [each for each in found if isinstance(each, Print)]
    shapes = _joined([each for each in found if isinstance(each, Shape)])
    labels = labels_of([*content.tokens, *content.sideways], content.frame, prints)
    return Drawing(shapes=_with_hollow_boxes(shapes), labels=labels, slack=_SLACK)


def _walk(objects: list[int], to_frame: Array) -> Iterator[Shape | Print]:
    rects = transformed(extents(objects), to_frame).tolist()
    for item, rect, fill in zip(objects, rects, fills(objects).tolist(), strict=True):
        kind = kind_of(item)
        if kind not in (raw.FPDF_PAGEOBJ_FORM, raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_PATH):
            continue
        matrix = affine(*own_matrix(item)) @ to_frame
        if kind == raw.FPDF_PAGEOBJ_FORM:
            yield from _walk(children(item), matrix)
        elif kind == raw.FPDF_PAGEOBJ_TEXT:
            yield Print(Rect(*rect), _on_paper(fill), math.atan2(-matrix[0, 1], matrix[0, 0]))
        else:
            yield from _shapes(item, _on_paper(fill), matrix, _clip(item, to_frame))


def _shapes(path: int, fill: Colour, matrix: Array, clip: Rect | None) -> Iterator[Shape]:
    filled, stroked = draw_mode(path)
    filled = filled and difference(fill, WHITE) > 2
    stroke = [c_uint(), c_uint(), c_uint(), c_uint()]
    stroked = stroked and not filled and _stroke_colour(path, *map(byref, stroke))
    colour = fill if filled else _on_paper([each.value for each in stroke])
    if not (filled or stroked) or colour == WHITE:
        return
    for outline in _outlines(path):
        points = outline @ matrix[:2, :2] + matrix[2, :2]
        if clip and filled:  # A bar on an axis that leaves zero out is drawn whole, and clipped.
            points = points.clip(clip[:2], clip[2:])
        elif clip:
            points = points[
                ((points > np.subtract(clip[:2], 1)) & (points < np.add(clip[2:], 1))).all(1)
            ]
        if len(points) > 1:
            yield Shape(points, colour, filled)


def _outlines(path: int) -> Iterator[Array]:
    points: list[Array] = []
    controls: list[tuple[float, float]] = []
    for kind, point in segments(path):
        if kind == raw.FPDF_SEGMENT_MOVETO and points:
            yield np.array(points)
            points = []
        if kind != raw.FPDF_SEGMENT_BEZIERTO or not points:
            points.append(np.array(point))
        elif len(controls := [*controls, point]) == 3:
            points.extend(_BEZIER @ np.array([points[-1], *controls]))
            controls = []
    if points:
        yield np.array(points)


def _clip(item: int, to_frame: Array) -> Rect | None:
    clip, x, y = _clip_of(item), c_float(), c_float()
    rects = []
    for n in range(_clip_count(clip) if clip else 0):
        points = []
        for index in range(length if (length := _clip_length(clip, n)) <= 5 else 0):
            segment_point(_clip_segment(clip, n, index), byref(x), byref(y))
            points.append((x.value, y.value))
        rects += [[*np.min(points, 0), *np.max(points, 0)]] if points else []
    if not rects:
        return None
    edges = transformed(np.array(rects), to_frame)
    return Rect(*edges[:, :2].max(0).tolist(), *edges[:, 2:].min(0).tolist())


def _on_paper(colour: list[int]) -> Colour:
    *channels, opacity = colour
    return tuple(round(255 + (channel - 255) * opacity / 255) for channel in channels)


def _joined(shapes: list[Shape]) -> list[Shape]:
    """Some programs draw a line a stretch at a time."""
    found: list[Shape] = []
    for shape in shapes:
        last = found[-1] if found else None
        is_alike = last and not (last.filled or shape.filled) and last.colour == shape.colour
        if last and is_alike and abs(last.points[-1] - shape.points[0]).max() < 0.1:
            found[-1] = Shape(np.vstack((last.points, shape.points[1:])), shape.colour, False)
        else:
            found.append(shape)
    return found


def _with_hollow_boxes(shapes: list[Shape]) -> list[Shape]:
    """An outline with nothing in it is a white bar."""
    edges = np.array([shape.rect for shape in shapes if shape.filled]).reshape(-1, 4)
    return [
        Shape.box(shape.rect, WHITE)
        if not shape.filled
        and len(shape.points) <= 6
        and shape.area > 0.95 * shape.rect.area > 0
        and not (abs(edges - shape.rect) < 2 * _SLACK).all(1).any()
        else shape
        for shape in shapes
    ]
