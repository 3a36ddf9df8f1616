"""The rules, shapes and pictures that a PDF page draws."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from ctypes import c_ulong, c_void_p, create_string_buffer
from itertools import compress, pairwise

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from stackroom.documents.layout.page_content import Artwork
from stackroom.documents.layout.shapes import Array, Frame, Rect, affine, on_page, transformed
from stackroom.documents.pdf.page_objects import (
    children,
    draw_mode,
    extents,
    fills,
    kind_of,
    own_matrix,
    segments,
    top_objects,
)
from stackroom.documents.pdf.pdf_file import by_address, display_matrix

_P = c_void_p
_image_data = by_address(raw.FPDFImageObj_GetImageDataRaw, c_ulong, _P, _P, c_ulong)

_THICKEST_RULE = 2.3  # Points.
_TICK_BOX = 6.5, 18  # The least and the greatest side, in points.
_Mark = tuple[str, Rect]  # A kind of mark, and where it is.


def read_artwork(page: pdfium.PdfPage, frame: Frame) -> Artwork:
    found: dict[str, list[Rect]] = defaultdict(list)
    checksums: dict[Rect, int] = {}
    for kind, places, items in _walk(top_objects(page), display_matrix(page)):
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
    colours: dict[int, tuple[int, ...]] = {}
    drawn = [item for item in objects if kind_of(item) != raw.FPDF_PAGEOBJ_TEXT]
    for item, edges, fill in zip(
        drawn, extents(drawn).tolist(), fills(drawn).tolist(), strict=True
    ):
        kind, extent = kind_of(item), Rect(*edges)
        colours[item] = (
            tuple(fill[:3]) if fill[3] else (255, 255, 255)
        )  # Clear is as good as white.
        if kind == raw.FPDF_PAGEOBJ_PATH:
            for name, rect in _path_marks(item, extent, is_white=min(colours[item]) > 252):
                found[name].append((rect, item))
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            found["rules" if _is_thin(extent) else "pictures"].append((extent, item))
        elif kind == raw.FPDF_PAGEOBJ_FORM:
            yield from _walk(children(item), affine(*own_matrix(item)) @ to_page)
    # A thin fill is a rule, unless it is the shading of a narrow cell.
    shades = {shade for _, item in found["panels"] if min(shade := colours[item]) > 150}
    found["rules"] += [mark for mark in found.pop("slivers", ()) if colours[mark[1]] not in shades]
    for name, marks in found.items():
        if marks:
            rects, items = zip(*marks, strict=True)
            yield name, transformed(np.array(rects), to_page), list(items)


def _checksum(image: int) -> int:
    data = create_string_buffer(_image_data(image, None, 0))
    _image_data(image, data, len(data))
    return zlib.crc32(data)


def _path_marks(path: int, extent: Rect, *, is_white: bool) -> Iterator[_Mark]:
    filled, stroked = draw_mode(path)
    if not stroked and (not filled or is_white):
        return
    if stroked and min(extent.width, extent.height) < 2 * _THICKEST_RULE:
        yield "rules", extent
    elif _is_thin(extent):
        yield "slivers", extent
    elif (outlines := _straight_outlines(path)) is None:
        yield "curves", extent
    else:
        for outline in outlines:
            rect = _around(outline)
            if stroked and (is_white or not filled) and len(outline) > 3 and _is_tick_box(rect):
                yield "squares", rect
            if filled:
                yield "slivers" if _is_thin(rect) else "panels", rect
            if stroked:
                yield from (("rules", _around(list(ends))) for ends in pairwise(outline))


def _straight_outlines(path: int) -> list[list[tuple[float, float]]] | None:
    """The corners of each part of a path, or None unless all its lines are level or plumb."""
    a, b, c, d, e, f = own_matrix(path)
    outlines: list[list[tuple[float, float]]] = []
    for kind, (x, y) in segments(path):
        point = (a * x + c * y + e, b * x + d * y + f)
        if kind == raw.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append([point])
            continue
        last = outlines[-1][-1]
        slant = min(abs(point[0] - last[0]), abs(point[1] - last[1]))
        if kind == raw.FPDF_SEGMENT_BEZIERTO or slant > 1:
            return None
        outlines[-1].append(point)
    return [outline for outline in outlines if len(outline) > 1] if outlines else None


def _around(points: list[tuple[float, float]]) -> Rect:
    xs, ys = zip(*points, strict=True)
    return Rect(min(xs), min(ys), max(xs), max(ys))


def _is_thin(rect: Rect) -> bool:
    return min(rect.width, rect.height) <= _THICKEST_RULE


def _is_tick_box(rect: Rect) -> bool:
    return _TICK_BOX[0] <= rect.width <= _TICK_BOX[1] and abs(rect.width - rect.height) < 1
