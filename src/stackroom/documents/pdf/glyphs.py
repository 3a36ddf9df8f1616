"""The inked characters of a PDF page's text layer, as arrays."""

import re
from collections import deque
from collections.abc import Sequence
from ctypes import c_double, c_int, c_uint, c_void_p, create_string_buffer
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Self

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

from stackroom.documents.layout.shapes import Array
from stackroom.documents.pdf.pdf_file import by_address, row_addresses

_unicode = by_address(raw.FPDFText_GetUnicode, c_uint, c_void_p, c_int)
_box = by_address(raw.FPDFText_GetLooseCharBox, c_int, c_void_p, c_int, c_void_p)
_matrix = by_address(raw.FPDFText_GetMatrix, c_int, c_void_p, c_int, c_void_p)
_size = by_address(raw.FPDFText_GetFontSize, c_double, c_void_p, c_int)
_origin = by_address(raw.FPDFText_GetCharOrigin, c_int, c_void_p, c_int, c_void_p, c_void_p)
_object = by_address(raw.FPDFText_GetTextObject, c_void_p, c_void_p, c_int)
_font = by_address(raw.FPDFTextObj_GetFont, c_void_p, c_void_p)
_font_name = by_address(raw.FPDFFont_GetBaseFontName, c_int, c_void_p, c_void_p, c_int)

_BLANKS = (
    9,
    10,
    13,
    32,
    0xA0,
    *range(0x2000, 0x200C),
    0x200E,
    0x200F,
    0x2028,
    0x2029,
    0x202F,
    0x3000,
    0xF020,
    0xFEFF,
)
_LEADER = re.compile(rb"\.(?: ?\.){4,}|_{8,}")
Codes = NDArray[np.uint32]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Glyphs:
    layer: int  # The address of pdfium's text page.
    codes: Codes
    indices: Indices  # Each one's position in the layer.
    edges: Array  # Least and greatest x and y, in the page's own coordinates.
    starts: Mask  # Whether it starts a word.

    @classmethod
    def of(cls, layer: int, count: int) -> Self:
        codes = np.fromiter(map(_unicode, repeat(layer), range(count)), np.uint32, count)
        # The dots that lead the eye from a label to its number are a gap, not a word.
        for leader in _LEADER.finditer(codes.clip(max=255).astype(np.uint8).tobytes()):
            codes[leader.start() : leader.end()] = ord(" ")
        inked = np.flatnonzero(~np.isin(codes, _BLANKS))
        return cls(layer, codes[inked], inked, boxes(layer, inked), np.zeros(len(inked), bool))

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, chosen: Indices | Mask) -> Self:
        return replace(
            self,
            codes=self.codes[chosen],
            indices=self.indices[chosen],
            edges=self.edges[chosen],
            starts=self.starts[chosen],
        )

    def text(self, start: int, end: int) -> str:
        return "".join(map(chr, self.codes[start:end].clip(max=0x10FFFF).tolist()))

    def gaps(self) -> tuple[Array, Array]:
        """The distance from each to the next as a share of the larger, and each one's extent."""
        edges = self.edges
        gaps = np.maximum(edges[1:, :2] - edges[:-1, 2:], edges[:-1, :2] - edges[1:, 2:]).max(1)
        extents = (edges[:, 2:] - edges[:, :2]).max(1).clip(min=0.01)
        return gaps / np.maximum(extents[1:], extents[:-1]), extents

    def axes(self, chosen: Indices) -> tuple[Array, Array]:
        """An em along the line and an em upwards, as vectors."""
        indices = self.indices[chosen].tolist()
        matrices = np.zeros((len(indices), 6), np.float32)
        deque(map(_matrix, repeat(self.layer), indices, row_addresses(matrices)), 0)
        sizes = np.fromiter(map(_size, repeat(self.layer), indices), np.float64, len(indices))
        return matrices[:, :2] * sizes[:, None], matrices[:, 2:4] * sizes[:, None]

    def origins(self, chosen: Indices) -> Array:
        """Where each stands on its baseline."""
        points = np.zeros((len(chosen), 2))
        for index, row in zip(self.indices[chosen].tolist(), row_addresses(points), strict=True):
            _origin(self.layer, index, row, row + points.itemsize)
        return points

    def objects(self, chosen: Indices) -> Sequence[int]:
        """The addresses of the page objects that draw them."""
        return list(map(_object, repeat(self.layer), self.indices[chosen].tolist()))

    def fonts(self, chosen: Indices) -> list[str]:
        fonts = list(map(_font, self.objects(chosen)))
        names = {}
        for font in set(fonts):
            name = create_string_buffer(256)
            _font_name(font, name, len(name))
            names[font] = name.value.decode("latin-1")
        return [names[font] for font in fonts]


def boxes(layer: int, indices: Indices) -> Array:
    found = np.zeros((len(indices), 4), np.float32)
    deque(map(_box, repeat(layer), indices.tolist(), row_addresses(found)), 0)
    return found[:, (0, 3, 2, 1)].astype(np.float64)
