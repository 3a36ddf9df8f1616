"""The things that a PDF page draws, by their addresses in pdfium."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from ctypes import byref, c_float, c_int, c_void_p
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from stackroom.documents.layout.shapes import Array
from stackroom.documents.pdf.pdf_file import address, by_address

_P = c_void_p
kind_of = by_address(raw.FPDFPageObj_GetType, c_int, _P)
_page_object = by_address(raw.FPDFPage_GetObject, _P, _P, c_int)
_form_count = by_address(raw.FPDFFormObj_CountObjects, c_int, _P)
_form_object = by_address(raw.FPDFFormObj_GetObject, _P, _P, c_int)
_bounds = by_address(raw.FPDFPageObj_GetBounds, c_int, _P, _P, _P, _P, _P)
_matrix = by_address(raw.FPDFPageObj_GetMatrix, c_int, _P, _P)
_fill_colour = by_address(raw.FPDFPageObj_GetFillColor, c_int, _P, _P, _P, _P, _P)
_draw_mode = by_address(raw.FPDFPath_GetDrawMode, c_int, _P, _P, _P)
_segment_count = by_address(raw.FPDFPath_CountSegments, c_int, _P)
_segment = by_address(raw.FPDFPath_GetPathSegment, _P, _P, c_int)
_segment_type = by_address(raw.FPDFPathSegment_GetType, c_int, _P)
segment_point = by_address(raw.FPDFPathSegment_GetPoint, c_int, _P, _P, _P)

_MOST_SEGMENTS = 4_000  # A longer path is an illustration, not a table's grid or a chart's mark.


def top_objects(page: pdfium.PdfPage) -> list[int]:
    count = raw.FPDFPage_CountObjects(page)
    return list(map(_page_object, repeat(address(page.raw)), range(count)))


def children(form: int) -> list[int]:
    return list(map(_form_object, repeat(form), range(_form_count(form))))


def extents(items: Sequence[int]) -> Array:
    """Least and greatest x and y, in the coordinates of the page or form that holds each."""
    return _filled(np.zeros((len(items), 4), np.float32), _bounds, items).astype(np.float64)


def fills(items: Sequence[int]) -> NDArray[np.int32]:
    """Red, green, blue and opacity, to 255."""
    return _filled(np.full((len(items), 4), (0, 0, 0, 255), np.int32), _fill_colour, items)


def draw_mode(path: int) -> tuple[bool, bool]:
    """Whether it is filled, and whether it is stroked."""
    filled, stroked = c_int(), c_int()
    _draw_mode(path, byref(filled), byref(stroked))
    return bool(filled), bool(stroked)


def segments(path: int) -> Iterator[tuple[int, tuple[float, float]]]:
    """The kind and the end of each, before the path's matrix. None of a very long path."""
    x, y = c_float(), c_float()
    count = _segment_count(path)
    for segment in map(_segment, repeat(path), range(count if count <= _MOST_SEGMENTS else 0)):
        segment_point(segment, byref(x), byref(y))
        yield _segment_type(segment), (x.value, y.value)


def own_matrix(item: int) -> list[float]:
    matrix = (c_float * 6)()
    _matrix(item, matrix)
    return list(matrix)


def _filled(rows: NDArray[Any], function: Callable[..., Any], items: Sequence[int]) -> NDArray[Any]:
    """`function` writes four numbers about an item, each through its own pointer."""
    start, step = rows.ctypes.data, rows.itemsize
    columns = (range(start + n * step, start + rows.nbytes, 4 * step) for n in range(4))
    deque(map(function, items, *columns), 0)
    return rows
