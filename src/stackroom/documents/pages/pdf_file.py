"""Opening a PDF, and the coordinates of its pages."""

from collections.abc import Callable, Iterator, Sequence
from ctypes import CFUNCTYPE, c_void_p, cast
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from stackroom.core.errors import UnreadableError
from stackroom.documents.pages.shapes import Array, affine


def open_pdf(path: Path, passwords: Sequence[str]) -> pdfium.PdfDocument:
    for password in (None, *passwords):
        try:
            return pdfium.PdfDocument(path, password=password)
        except pdfium.PdfiumError as error:
            if error.err_code == raw.FPDF_ERR_SECURITY:
                raise UnreadableError("The PDF is encrypted by an unsupported scheme.") from error
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                raise UnreadableError("The PDF is corrupt, cut short or has no pages.") from error
    advice = "supply its password with --passwords FILE"
    if passwords:
        advice = "none of the passwords given opens it"
    raise UnreadableError(f"The PDF is encrypted with a password: {advice}.")


def load_page(document: pdfium.PdfDocument, number: int) -> pdfium.PdfPage:
    return flattened(document, number, document[number - 1])


def flattened(document: pdfium.PdfDocument, number: int, page: pdfium.PdfPage) -> pdfium.PdfPage:
    """A page, counted from 1, with its form fields and typed notes made part of its text."""
    types = set(map(raw.FPDFAnnot_GetSubtype, annotations(page)))
    if types & {raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT}:
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)  # In memory only.
        page.close()
        page = document[number - 1]
    return page


def annotations(page: pdfium.PdfPage) -> Iterator[Any]:
    """Each is open only until the next is asked for."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            yield annotation
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def display_matrix(page: pdfium.PdfPage) -> Array:
    """From the page's own coordinates to fractions of it as displayed, cropped and rotated."""
    left, bottom, right, top = page.get_bbox()
    width, height = right - left, top - bottom
    matrix = affine(1 / width, 0, 0, -1 / height, -left / width, top / height)
    for _ in range(page.get_rotation() // 90):
        matrix = matrix @ affine(0, 1, -1, 0, 1, 0)
    return matrix


def by_address(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """A pdfium function that takes plain addresses, so that `map` can fill an array through it.

    That is several times as fast as a Python loop over the typed binding.
    """
    return CFUNCTYPE(result, *arguments)(address(function))


def address(pointer: Any) -> int:
    return cast(pointer, c_void_p).value or 0


def row_addresses(array: Any) -> range:
    start = array.ctypes.data
    return range(start, start + array.nbytes, array.itemsize * array.shape[1])
