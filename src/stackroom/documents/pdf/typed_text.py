"""The words of a PDF page's text layer."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, repeat

import numpy as np
import pypdfium2 as pdfium

from stackroom.documents.layout.page_content import Token
from stackroom.documents.layout.right_to_left import in_logical_order
from stackroom.documents.layout.scripts import UNSPACED_RANGES
from stackroom.documents.layout.shapes import Array, Frame, Rect, on_page, transformed
from stackroom.documents.pdf.glyphs import Codes, Glyphs, Indices, boxes
from stackroom.documents.pdf.hidden_text import shown
from stackroom.documents.pdf.pdf_file import address, display_matrix
from stackroom.documents.pdf.raised_text import with_scripts_marked
from stackroom.documents.pdf.struck_text import struck_by
from stackroom.documents.symbols import as_printed, is_symbol_font

_LINE_END_HYPHEN = 2  # What pdfium puts in its place.
_BOLD = re.compile(r"bold|black|heavy|demi|-medi(?!um)|cmbx|sfbx|[-,.]bd?\b", re.IGNORECASE)
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fdf]+")


def read_tokens(page: pdfium.PdfPage, number: int, strikes: Sequence[Rect] = ()) -> list[Token]:
    """The page's visible words, in drawing order. `strikes` are the places that are struck."""
    layer = page.get_textpage()
    try:
        glyphs = Glyphs.of(address(layer.raw), layer.count_chars())
        if len(glyphs):
            glyphs = glyphs.take(shown(page, glyphs))
        if not len(glyphs):
            return []
        glyphs = _with_symbols(_in_words(glyphs))
        return _tokens(page, with_scripts_marked(in_logical_order(glyphs)), number, strikes)
    finally:
        layer.close()


def _tokens(
    page: pdfium.PdfPage, glyphs: Glyphs, number: int, strikes: Sequence[Rect]
) -> list[Token]:
    struck = np.zeros(len(glyphs), bool)
    if strikes:
        struck = struck_by(strikes, transformed(glyphs.edges, display_matrix(page)))
    starts = np.flatnonzero(glyphs.starts | np.diff(struck, prepend=False))
    texts = _texts(glyphs.codes, starts)
    edges = glyphs.edges
    edges = np.hstack(
        (np.minimum.reduceat(edges[:, :2], starts), np.maximum.reduceat(edges[:, 2:], starts))
    )
    places = transformed(edges, display_matrix(page))

    along, up = glyphs.axes(starts)
    sizes = np.hypot(*up.T)
    turns = np.rint(np.arctan2(along[:, 1], along[:, 0]) / (np.pi / 2)).astype(np.intp)
    fonts = glyphs.fonts(starts)
    bold = {font: bool(_BOLD.search(font)) for font in set(fonts)}
    turns = (turns - page.get_rotation() // 90) % 4
    rects, sizes = _upright(places, sizes, turns, Frame.displayed(*page.get_size()))
    fields = zip(
        texts,
        *rects.T.tolist(),
        sizes.tolist(),
        map(bold.get, fonts),
        turns.tolist(),
        range(len(texts)),
        repeat(number),
        repeat(100),
        places.tolist(),
        struck[starts].tolist(),
        strict=False,
    )
    # Text drawn twice in one spot, for a shadow or a bold effect, is read once.
    spots = zip(texts, *rects[:, :2].round().T.tolist(), strict=True)
    distinct = dict(compress(zip(spots, fields, strict=True), on_page(places).tolist()))
    return list(map(Token._make, distinct.values()))


def _with_symbols(glyphs: Glyphs) -> Glyphs:
    """A font of symbols often gives its glyphs the codes of letters, or private ones."""
    # The font can have changed only where the height of the boxes does.
    heights = glyphs.edges[:, 3] - glyphs.edges[:, 1]
    firsts = np.flatnonzero(glyphs.starts | (abs(np.diff(heights, prepend=0)) > 0.01))
    fonts = glyphs.fonts(firsts)
    symbolic = {font for font in set(fonts) if is_symbol_font(font)}
    codes = glyphs.codes.copy()
    for font, start, end in (
        zip(fonts, firsts, [*firsts[1:], len(codes)], strict=True) if symbolic else ()
    ):
        own = np.arange(start, end)
        for index, name in zip(own, glyphs.fonts(own), strict=True) if font in symbolic else ():
            codes[index] = ord(as_printed(glyphs.text(index, index + 1), name))
    return replace(glyphs, codes=codes)


def _in_words(glyphs: Glyphs) -> Glyphs:
    """A word ends at a blank, at a jump on the page, and on either side of an ideograph."""
    codes, positions = glyphs.codes, glyphs.indices
    gaps, extents = glyphs.gaps()
    blanks = np.diff(positions) > 1
    # pdfium also reports blanks that take no room, where a word is drawn in several pieces.
    overhangs = np.isin(codes, (ord("f"), ord("j")))
    same_word = (abs(np.diff(extents)) < 0.1 * extents[1:]) | (codes[1:] >= ord("a"))
    abutting = (abs(gaps) < 0.06) & same_word
    suspects = np.flatnonzero(blanks & abutting & ~overhangs[1:] & ~overhangs[:-1])
    own = boxes(glyphs.layer, positions[suspects] + 1)
    blanks[suspects] = (own[:, 2:] - own[:, :2]).min(1) > 0.06 * extents[suspects]

    alone = np.logical_or.reduce([(codes >= a) & (codes <= b) for a, b in UNSPACED_RANGES])
    breaks = blanks | (gaps > 0.4) | alone[1:] | alone[:-1] | (codes[:-1] == _LINE_END_HYPHEN)
    return replace(glyphs, starts=np.concatenate(([True], breaks)))


def _texts(codes: Codes, starts: Indices) -> list[str]:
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


def _upright(places: Array, sizes: Array, turns: Indices, shown: Frame) -> tuple[Array, Array]:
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
