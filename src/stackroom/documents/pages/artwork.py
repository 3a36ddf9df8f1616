"""The rules, shapes and pictures that a PDF page draws."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from ctypes import byref, c_float, c_int, c_uint, c_ulong, c_void_p, create_string_buffer
from itertools import compress, pairwise, repeat

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from stackroom.documents.pages.pdf_file import address, by_address, display_matrix
from stackroom.documents.pages.shapes import Array, Frame, Rect, affine, on_page, transformed
from stackroom.documents.pages.sheet import Artwork

_P = c_void_p
_page_object = by_address(raw.FPDFPage_GetObject, _P, _P, c_int)
_form_count = by_address(raw.FPDFFormObj_CountObjects, c_int, _P)
_form_object = by_address(raw.FPDFFormObj_GetObject, _P, _P, c_int)
_type = by_address(raw.FPDFPageObj_GetType, c_int, _P)
_bounds = by_address(raw.FPDFPageObj_GetBounds, c_int, _P, _P, _P, _P, _P)
_matrix = by_address(raw.FPDFPageObj_GetMatrix, c_int, _P, _P)
_fill_colour = by_address(raw.FPDFPageObj_GetFillColor, c_int, _P, _P, _P, _P, _P)
_image_data = by_address(raw.FPDFImageObj_GetImageDataRaw, c_ulong, _P, _P, c_ulong)
_draw_mode = by_address(raw.FPDFPath_GetDrawMode, c_int, _P, _P, _P)
_segment_count = by_address(raw.FPDFPath_CountSegments, c_int, _P)
_segment = by_address(raw.FPDFPath_GetPathSegment, _P, _P, c_int)
_segment_type = by_address(raw.FPDFPathSegment_GetType, c_int, _P)
_segment_point = by_address(raw.FPDFPathSegment_GetPoint, c_int, _P, _P, _P)

_THICKEST_RULE = 2.3  # Points.
_MOST_SEGMENTS = 4_000  # A longer path is an illustration, not a table's grid.
_Mark = tuple[str, Rect]  # A kind of mark, and where it is.


def read_artwork(page: pdfium.PdfPage, frame: Frame) -> Artwork:
    count = raw.FPDFPage_CountObjects(page)
    objects = list(map(_page_object, repeat(address(page.raw)), range(count)))
    found: dict[str, list[Rect]] = defaultdict(list)
    checksums: dict[Rect, int] = {}
    for kind, places, items in _walk(objects, display_matrix(page)):
        shown = on_page(places)
        if kind == "rules":  # One that runs far off the page is hatching, clipped to some shape.
            shown &= (abs(places - 0.5) < 1).all(1)
        rects = list(map(Rect._make, frame.rects(places[shown].clip(0, 1)).tolist()))
        found[kind] += rects
        if kind == "pictures":
            checksums |= dict(zip(rects, map(_checksum, compress(items, shown)), strict=True))
    return Artwork(checksums=checksums, **found)


def _walk(objects: list[int], to_page: Array) -> Iterator[tuple[str, Array, list[int]]]:
    """For each kind of mark, where those lie on the page and the objects that draw them."""
    found: dict[str, list[tuple[Rect, int]]] = defaultdict(list)
    for item, kind in zip(objects, map(_type, objects), strict=True):
        if kind == raw.FPDF_PAGEOBJ_PATH:
            for name, rect in _path_marks(item):
                found[name].append((rect, item))
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            rect = _extent(item)
            found["rules" if _is_thin(rect) else "pictures"].append((rect, item))
        elif kind == raw.FPDF_PAGEOBJ_FORM:
            children = list(map(_form_object, repeat(item), range(_form_count(item))))
            yield from _walk(children, affine(*_own_matrix(item)) @ to_page)
    # A thin fill is a rule, unless it is the shading of a narrow cell.
    shades = {shade for _, item in found["panels"] if min(shade := _fill(item)) > 150}
    found["rules"] += [mark for mark in found.pop("slivers", ()) if _fill(mark[1]) not in shades]
    for name, marks in found.items():
        if marks:
            rects, items = zip(*marks, strict=True)
            yield name, transformed(np.array(rects), to_page), list(items)


def _checksum(image: int) -> int:
    data = create_string_buffer(_image_data(image, None, 0))
    _image_data(image, data, len(data))
    return zlib.crc32(data)


def _path_marks(path: int) -> Iterator[_Mark]:
    extent = _extent(path)
    filled, stroked = c_int(), c_int()
    _draw_mode(path, byref(filled), byref(stroked))
    if not stroked and (not filled or min(_fill(path)) > 252):
        return
    if stroked and min(extent.width, extent.height) < 2 * _THICKEST_RULE:
        yield "rules", extent
    elif _is_thin(extent):
        yield "slivers", extent
    elif (outlines := _straight_outlines(path)) is None:
        yield "curves", extent
    else:
        for outline in outlines:
            if filled:
                rect = _around(outline)
                yield "slivers" if _is_thin(rect) else "panels", rect
            if stroked:
                yield from (("rules", _around(list(ends))) for ends in pairwise(outline))


def _straight_outlines(path: int) -> list[list[tuple[float, float]]] | None:
    """The corners of each part of a path, or None unless all its lines are level or plumb."""
    count = _segment_count(path)
    if count > _MOST_SEGMENTS:
        return None
    a, b, c, d, e, f = _own_matrix(path)
    x, y = c_float(), c_float()
    outlines: list[list[tuple[float, float]]] = []
    for segment in map(_segment, repeat(path), range(count)):
        kind = _segment_type(segment)
        _segment_point(segment, byref(x), byref(y))
        point = (a * x.value + c * y.value + e, b * x.value + d * y.value + f)
        if kind == raw.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append([point])
            continue
        last = outlines[-1][-1]
        slant = min(abs(point[0] - last[0]), abs(point[1] - last[1]))
        if kind == raw.FPDF_SEGMENT_BEZIERTO or slant > 1:
            return None
        outlines[-1].append(point)
    return [outline for outline in outlines if len(outline) > 1]


def _around(points: list[tuple[float, float]]) -> Rect:
    xs, ys = zip(*points, strict=True)
    return Rect(min(xs), min(ys), max(xs), max(ys))


def _is_thin(rect: Rect) -> bool:
    return min(rect.width, rect.height) <= _THICKEST_RULE


def _fill(path: int) -> tuple[int, ...]:
    """Red, green and blue. A clear fill is as good as white."""
    colour = (c_uint * 4)(0, 0, 0, 255)
    _fill_colour(path, colour, byref(colour, 4), byref(colour, 8), byref(colour, 12))
    return tuple(colour[:3]) if colour[3] else (255, 255, 255)


def _extent(item: int) -> Rect:
    edges = (c_float * 4)()
    _bounds(item, edges, byref(edges, 4), byref(edges, 8), byref(edges, 12))
    return Rect(*edges)


def _own_matrix(item: int) -> list[float]:
    matrix = (c_float * 6)()
    _matrix(item, matrix)
    return list(matrix)
