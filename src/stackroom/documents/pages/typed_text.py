"""The words of a PDF page's text layer."""

import re
import unicodedata
from collections import deque
from ctypes import c_double, c_int, c_uint, c_void_p, create_string_buffer
from itertools import compress, repeat

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from stackroom.documents.pages.pdf_file import address, by_address, display_matrix, row_addresses
from stackroom.documents.pages.scripts import UNSPACED_RANGES
from stackroom.documents.pages.shapes import Array, Frame, on_page, transformed
from stackroom.documents.pages.sheet import Token

_unicode = by_address(raw.FPDFText_GetUnicode, c_uint, c_void_p, c_int)
_box = by_address(raw.FPDFText_GetLooseCharBox, c_int, c_void_p, c_int, c_void_p)
_matrix = by_address(raw.FPDFText_GetMatrix, c_int, c_void_p, c_int, c_void_p)
_size = by_address(raw.FPDFText_GetFontSize, c_double, c_void_p, c_int)
_object = by_address(raw.FPDFText_GetTextObject, c_void_p, c_void_p, c_int)
_font = by_address(raw.FPDFTextObj_GetFont, c_void_p, c_void_p)
_font_name = by_address(raw.FPDFFont_GetBaseFontName, c_int, c_void_p, c_void_p, c_int)

_BLANKS = (9, 10, 13, 32, 0xA0, *range(0x2000, 0x200C), 0x2028, 0x2029, 0x202F, 0x3000, 0xFEFF)
_LINE_END_HYPHEN = 2  # What pdfium puts in its place.
_LEADER = re.compile(rb"\.(?: ?\.){4,}|_{8,}")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi(?!um)|cmbx|sfbx|[-,.]bd?\b", re.IGNORECASE)
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fdf]+")
_Codes = NDArray[np.uint32]
_Indices = NDArray[np.intp]


def read_tokens(page: pdfium.PdfPage, number: int) -> list[Token]:
    """The page's visible words, in drawing order."""
    layer = page.get_textpage()
    try:
        return _tokens(page, address(layer.raw), layer.count_chars(), number)
    finally:
        layer.close()


def _tokens(page: pdfium.PdfPage, layer: int, count: int, number: int) -> list[Token]:
    codes = np.fromiter(map(_unicode, repeat(layer), range(count)), np.uint32, count)
    _blank_leaders(codes)
    inked = np.flatnonzero(~np.isin(codes, _BLANKS))
    if not len(inked):
        return []
    edges = _boxes(layer, inked)
    starts = _word_starts(layer, codes[inked], inked, edges)
    texts = _texts(_ligatures_in_order(codes[inked], edges), starts)
    edges = np.hstack(
        (np.minimum.reduceat(edges[:, :2], starts), np.maximum.reduceat(edges[:, 2:], starts))
    )
    places = transformed(edges, display_matrix(page))

    firsts = inked[starts].tolist()
    sizes, turns = _sizes_and_turns(layer, firsts)
    turns = (turns - page.get_rotation() // 90) % 4
    rects, sizes = _upright(places, sizes, turns, Frame.displayed(*page.get_size()))
    fields = zip(
        texts,
        *rects.T.tolist(),
        sizes.tolist(),
        _boldness(layer, firsts),
        turns.tolist(),
        range(len(texts)),
        repeat(number),
        repeat(100),
        places.tolist(),
        strict=False,
    )
    # Text drawn twice in one spot, for a shadow or a bold effect, is read once.
    spots = zip(texts, *rects[:, :2].round().T.tolist(), strict=True)
    distinct = dict(compress(zip(spots, fields, strict=True), on_page(places).tolist()))
    return list(map(Token._make, distinct.values()))


def _blank_leaders(codes: _Codes) -> None:
    """The dots that lead the eye from a label to its number are a gap, not a word."""
    for leader in _LEADER.finditer(codes.clip(max=255).astype(np.uint8).tobytes()):
        codes[leader.start() : leader.end()] = ord(" ")


def _ligatures_in_order(codes: _Codes, edges: Array) -> _Codes:
    """pdfium turns right-to-left text round letter by letter, even within a ligature."""
    arabic = (codes >= 0x621) & (codes <= 0x64A)
    tied = arabic[1:] & arabic[:-1] & (edges[1:] == edges[:-1]).all(1)
    for start, end in np.flatnonzero(np.diff(tied, prepend=False, append=False)).reshape(-1, 2):
        codes[start : end + 1] = codes[start : end + 1][::-1]
    return codes


def _word_starts(layer: int, codes: _Codes, positions: _Indices, edges: Array) -> _Indices:
    """A word ends at a blank, at a jump on the page, and on either side of an ideograph."""
    gaps = np.maximum(edges[1:, :2] - edges[:-1, 2:], edges[:-1, :2] - edges[1:, 2:]).max(1)
    extents = (edges[:, 2:] - edges[:, :2]).max(1).clip(min=0.01)
    gaps /= np.maximum(extents[1:], extents[:-1])
    blanks = np.diff(positions) > 1
    # pdfium also reports blanks that take no room, where a word is drawn in several pieces.
    overhangs = np.isin(codes, (ord("f"), ord("j")))
    same_word = (abs(np.diff(extents)) < 0.1 * extents[1:]) | (codes[1:] >= ord("a"))
    abutting = (abs(gaps) < 0.06) & same_word
    suspects = np.flatnonzero(blanks & abutting & ~overhangs[1:] & ~overhangs[:-1])
    own = _boxes(layer, positions[suspects] + 1)
    blanks[suspects] = (own[:, 2:] - own[:, :2]).min(1) > 0.06 * extents[suspects]

    alone = np.logical_or.reduce([(codes >= a) & (codes <= b) for a, b in UNSPACED_RANGES])
    breaks = blanks | (gaps > 0.4) | alone[1:] | alone[:-1] | (codes[:-1] == _LINE_END_HYPHEN)
    return np.flatnonzero(np.concatenate(([True], breaks)))


def _boxes(layer: int, indices: _Indices) -> Array:
    """Each character's least and greatest x and y, in the page's own coordinates."""
    boxes = np.zeros((len(indices), 4), np.float32)
    deque(map(_box, repeat(layer), indices.tolist(), row_addresses(boxes)), 0)
    return boxes[:, (0, 3, 2, 1)].astype(np.float64)


def _texts(codes: _Codes, starts: _Indices) -> list[str]:
    codes[codes == _LINE_END_HYPHEN] = ord("-")
    codes[(codes < 32) | (codes > 0x10FFFF) | ((codes >= 0x7F) & (codes < 0xA0))] = 0xFFFD
    text = (
        np.insert(codes, starts[1:], 10)
        .astype("<u4")
        .tobytes()
        .decode("utf-32-le", "surrogatepass")
    )
    # pdfium gives a character beyond the basic plane as two surrogates.
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    text = _PRESENTATION_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)
    return text.split("\n")


def _sizes_and_turns(layer: int, indices: list[int]) -> tuple[Array, _Indices]:
    matrices = np.zeros((len(indices), 6), np.float32)
    deque(map(_matrix, repeat(layer), indices, row_addresses(matrices)), 0)
    sizes = np.fromiter(map(_size, repeat(layer), indices), np.float64, len(indices))
    a, b, c, d = matrices[:, :4].T * sizes
    return np.hypot(c, d), np.rint(np.arctan2(b, a) / (np.pi / 2)).astype(np.intp)


def _upright(places: Array, sizes: Array, turns: _Indices, shown: Frame) -> tuple[Array, Array]:
    """Each word's edges in its own frame, and its type size."""
    rects = np.empty_like(places)
    for turn in np.unique(turns):
        rects[turns == turn] = shown.turned(90 * turn).rects(places[turns == turn])
    heights = (rects[:, 3] - rects[:, 1]).clip(min=0.5)
    # Bitmap fonts state a size that has nothing to do with their glyphs.
    sizes = np.where((heights > 4 * sizes) | (heights < sizes / 3), heights, sizes)
    # Symbol and mathematics fonts claim room that reaches into the lines around them.
    excess = (heights - 1.3 * sizes).clip(min=0)
    rects[:, 1] += excess * 0.6
    rects[:, 3] -= excess * 0.4
    return rects, sizes.round(1)


def _boldness(layer: int, indices: list[int]) -> list[bool]:
    fonts = list(map(_font, map(_object, repeat(layer), indices)))
    bold = {}
    for font in set(fonts):
        name = create_string_buffer(256)
        _font_name(font, name, len(name))
        bold[font] = bool(_BOLD.search(name.value))
    return [bold[font] for font in fonts]
