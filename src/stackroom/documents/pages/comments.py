"""What readers have written on a PDF's page in sticky notes and on highlights."""

from collections.abc import Iterator
from ctypes import POINTER, c_ushort, cast, create_string_buffer
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from stackroom.core.elements import Element
from stackroom.core.geometry import Word, WordBoxes
from stackroom.documents.pages.pdf_file import annotations, display_matrix
from stackroom.documents.pages.shapes import transformed

# The first two are read as part of the page. The others' text describes or repeats something.
_NOT_COMMENTS = {
    raw.FPDF_ANNOT_WIDGET,
    raw.FPDF_ANNOT_FREETEXT,
    raw.FPDF_ANNOT_LINK,
    raw.FPDF_ANNOT_POPUP,
}


def read_comments(page: pdfium.PdfPage, number: int) -> Iterator[Element]:
    """A comment's words are not drawn, so their box is that of the mark they belong to."""
    for annotation in annotations(page):
        if raw.FPDFAnnot_GetSubtype(annotation) in _NOT_COMMENTS:
            continue
        if text := " ".join(_contents(annotation).split()):
            rect = raw.FS_RECTF()
            raw.FPDFAnnot_GetRect(annotation, rect)
            edges = np.array([[rect.left, rect.bottom, rect.right, rect.top]])
            place = transformed(edges, display_matrix(page))[0].tolist()
            words = WordBoxes.of([Word(0, len(text), 0, number, 100, *place)])
            yield Element(kind="text", text=text, section=("Comments",), page=number, words=words)


def _contents(annotation: Any) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, b"Contents", None, 0)
    buffer = create_string_buffer(size)
    raw.FPDFAnnot_GetStringValue(annotation, b"Contents", cast(buffer, POINTER(c_ushort)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace")
