"""Text that a PDF holds but does not show: white on white, painted over, or on a layer that is off.

The order and colours of a page's objects give the suspects. The page is then drawn with and
without them, which settles it whatever clipping and blending apply.
"""

from collections.abc import Iterator, Sequence
from ctypes import byref, c_int, c_ulong, c_void_p, create_string_buffer
from itertools import compress, repeat

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from stackroom.documents.layout.shapes import Array, Rect, affine, transformed
from stackroom.documents.pdf.glyphs import Glyphs, Mask
from stackroom.documents.pdf.page_objects import (
    children,
    draw_mode,
    extents,
    fills,
    kind_of,
    own_matrix,
    top_objects,
)
from stackroom.documents.pdf.pdf_file import by_address, display_matrix
from stackroom.documents.pdf.render import render_part

_P = c_void_p
_render_mode = by_address(raw.FPDFTextObj_GetTextRenderMode, c_int, _P)
_set_active = by_address(raw.FPDFPageObj_SetIsActive, c_int, _P, c_int)
_mark_count = by_address(raw.FPDFPageObj_CountMarks, c_int, _P)
_mark = by_address(raw.FPDFPageObj_GetMark, _P, _P, c_ulong)
_mark_name = by_address(raw.FPDFPageObjMark_GetName, c_int, _P, _P, c_ulong, _P)

_PIXELS = 1_400  # The long side of the drawings that are compared.
_SAME_COLOUR = 8  # Of 255.
_LEAST_COVER = 3  # Points each way.
_MOST_COVERS = 2_000  # The last ones drawn. A map has more.
_LAYER = "OC\0".encode("utf-16-le")


def shown(page: pdfium.PdfPage, glyphs: Glyphs) -> Mask:
    suspects, inkless = _suspects(page)
    if not (suspects or inkless):
        return np.ones(len(glyphs), bool)
    owners = np.array([owner or 0 for owner in glyphs.objects(np.arange(len(glyphs)))])
    is_shown = ~np.isin(owners, inkless)
    doubtful = np.flatnonzero(np.isin(owners, suspects))
    if len(doubtful):
        places = transformed(glyphs.edges[doubtful], display_matrix(page)).clip(0, 1)
        least, greatest = (
            (places[:, :2].min(0) - 0.01).clip(0),
            (places[:, 2:].max(0) + 0.01).clip(max=1),
        )
        changed = _ink_of(page, suspects, Rect(*least, *greatest))
        pixels = (places - np.tile(least, 2)) * np.tile(changed.shape[::-1] / (greatest - least), 2)
        inset = (pixels[:, 2:] - pixels[:, :2]) * 0.15  # Clear of its neighbours' ink.
        corners = np.hstack((np.floor(pixels[:, :2] + inset), np.ceil(pixels[:, 2:] - inset)))
        is_shown[doubtful] = [
            changed[top:bottom, left:right].any() or left == right or top == bottom
            for left, top, right, bottom in corners.astype(int).tolist()
        ]
    return is_shown


def _ink_of(page: pdfium.PdfPage, objects: Sequence[int], place: Rect) -> Mask:
    """The pixels that these objects change in a part of the page."""

    def drawn() -> Array:
        return np.array(render_part(page, place, _PIXELS / max(page.get_size())), np.int16)

    whole = drawn()
    list(map(_set_active, objects, repeat(False)))
    try:
        return np.asarray(abs(whole - drawn()).max(2) > _SAME_COLOUR / 2)
    finally:
        list(map(_set_active, objects, repeat(True)))


def _suspects(page: pdfium.PdfPage) -> tuple[list[int], list[int]]:
    """The text objects that may not show, and those that are drawn with no ink over nothing."""
    found = list(_flattened(top_objects(page), np.eye(3)))
    objects = [item for items, _ in found for item in items]
    edges = np.vstack([np.empty((0, 4)), *(rects for _, rects in found)])
    kinds = np.fromiter(map(kind_of, objects), int, len(objects))
    texts = np.flatnonzero(kinds == raw.FPDF_PAGEOBJ_TEXT)
    items, rects = [objects[n] for n in texts], edges[texts]
    colours = fills(items)
    modes = np.fromiter(map(_render_mode, items), int, len(items))
    is_inkless = (modes == raw.FPDF_TEXTRENDERMODE_INVISIBLE) | (colours[:, 3] == 0)

    ground = np.full((len(items), 3), 255)
    is_covered, is_on_artwork = np.zeros((2, len(items)), bool)
    is_sizeable = (edges[:, 2:] - edges[:, :2]).min(1) > _LEAST_COVER
    for n in np.flatnonzero(is_sizeable & (kinds != raw.FPDF_PAGEOBJ_TEXT))[-_MOST_COVERS:]:
        is_path = kinds[n] == raw.FPDF_PAGEOBJ_PATH
        if is_path and not draw_mode(objects[n])[0]:
            continue
        shared = np.minimum(rects[:, 2:], edges[n, 2:]) - np.maximum(rects[:, :2], edges[n, :2])
        least = (rects[:, 2:] - rects[:, :2]).min(1, keepdims=True) / 3
        meets = (shared > least).all(1)
        colour = fills([objects[n]])[0, :3]
        # A picture or outlines with unseen text on them are a scan with its recognised words.
        is_on_artwork |= meets & (not is_path or colour.min() < 255 - _SAME_COLOUR)
        if is_path:
            is_covered |= meets & (texts < n)
            holds = (shared > 0.9 * (rects[:, 2:] - rects[:, :2])).all(1)
            ground[holds & (texts > n)] = colour
    is_unseen = abs(colours[:, :3] - ground).max(1) <= _SAME_COLOUR
    is_suspect = ~is_inkless & (is_covered | is_unseen | _are_on_layers(items))
    return list(compress(items, is_suspect)), list(compress(items, is_inkless & ~is_on_artwork))


def _flattened(objects: list[int], to_page: Array) -> Iterator[tuple[list[int], Array]]:
    """Objects in drawing order, with those of each form in its place, and their extents."""
    forms = [n for n, kind in enumerate(map(kind_of, objects)) if kind == raw.FPDF_PAGEOBJ_FORM]
    for before, end in zip([-1, *forms], [*forms, len(objects)], strict=True):
        if plain := objects[before + 1 : end]:
            yield plain, transformed(extents(plain), to_page)
        for form in objects[end : end + 1]:
            yield from _flattened(children(form), affine(*own_matrix(form)) @ to_page)


def _are_on_layers(items: Sequence[int]) -> Mask:
    name, length = create_string_buffer(len(_LAYER)), c_ulong()

    def is_layer(mark: int) -> bool:
        _mark_name(mark, name, len(name), byref(length))
        return length.value == len(_LAYER) and name.raw == _LAYER

    counts = zip(items, map(_mark_count, items), strict=True)
    return np.array(
        [count and any(is_layer(_mark(item, n)) for n in range(count)) for item, count in counts],
        bool,
    )
