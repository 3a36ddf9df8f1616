"""Opening a PDF and its pages, and the plumbing of pdfium."""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from ctypes import CFUNCTYPE, POINTER, c_ushort, c_void_p, cast, create_string_buffer
from html import unescape
from pathlib import Path
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from stackroom.core.errors import UnreadableError
from stackroom.documents.layout.shapes import Array, Rect, affine, transformed

_WITH_TEXT = {
    raw.FPDF_ANNOT_WIDGET,
    raw.FPDF_ANNOT_FREETEXT,
    raw.FPDF_ANNOT_STAMP,
    raw.FPDF_ANNOT_WATERMARK,
}
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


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
    """To be drawn as a viewer draws it, with the fields and notes that store no appearance."""
    page = document[number - 1]
    with form_environment(page):
        for note in shown_annotations(page):
            if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_FREETEXT:
                _give_appearance(note)
    return flattened(document, number, page)


def _give_appearance(note: Any) -> None:
    if has_appearance(note):
        return
    rect = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(note, rect)
    lines = textwrap.wrap(annotation_text(note), max(1, int((rect.right - rect.left) / 5)))
    shown = " ".join(f"<{line.encode('cp1252', 'replace').hex()}> '" for line in lines)
    stream = f"BT /Helv 10 Tf 12 TL {rect.left + 2:f} {rect.top:f} Td {shown} ET\0"
    text = create_string_buffer(stream.encode("utf-16-le"))
    raw.FPDFAnnot_SetAP(note, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL, cast(text, POINTER(c_ushort)))


def flattened(document: pdfium.PdfDocument, number: int, page: pdfium.PdfPage) -> pdfium.PdfPage:
    """A page, counted from 1, with its fields, typed notes and stamps made part of its text."""
    if _WITH_TEXT.isdisjoint(map(raw.FPDFAnnot_GetSubtype, annotations(page))):
        return page
    for annotation in annotations(page):
        if raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)  # In memory only.
    page.close()
    return document[number - 1]


@contextmanager
def form_environment(page: pdfium.PdfPage) -> Iterator[Any]:
    """Within it pdfium knows a page's fields, and gives those without an appearance one."""
    if raw.FPDF_ANNOT_WIDGET not in set(map(raw.FPDFAnnot_GetSubtype, annotations(page))):
        yield None
        return
    # Not `init_forms`, which passes over a file that lost its list of fields in a merge.
    settings = raw.FPDF_FORMFILLINFO(version=2)
    form = raw.FPDFDOC_InitFormFillEnvironment(page.pdf, settings)
    raw.FORM_OnAfterLoadPage(page, form)
    try:
        yield form
    finally:
        raw.FORM_OnBeforeClosePage(page, form)
        raw.FPDFDOC_ExitFormFillEnvironment(form)


def shown_annotations(page: pdfium.PdfPage) -> Iterator[Any]:
    return (each for each in annotations(page) if not raw.FPDFAnnot_GetFlags(each) & _UNSEEN)


def place_of(page: pdfium.PdfPage, annotation: Any) -> Rect:
    rect = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, rect)
    edges = np.array([[rect.left, rect.bottom, rect.right, rect.top]])
    return Rect(*transformed(edges, display_matrix(page))[0].tolist())


def has_appearance(annotation: Any) -> bool:
    mode = raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL
    return bool(wide_string(raw.FPDFAnnot_GetAP, annotation, mode).strip())


def annotation_text(annotation: Any) -> str:
    """Some programs store only the rich text, which is XHTML."""
    rich = re.sub(r"<[^>]*>", "", re.sub(r"</p>|<br\b", r" \g<0>", text_value(annotation, "RC")))
    return text_value(annotation, "Contents") or unescape(rich)


def text_value(annotation: Any, key: str) -> str:
    return wide_string(raw.FPDFAnnot_GetStringValue, annotation, key.encode())


def wide_string(function: Any, *arguments: Any) -> str:
    """From a pdfium function that ends its arguments with a buffer and its size."""
    size = function(*arguments, None, 0)
    buffer = create_string_buffer(size)
    function(*arguments, cast(buffer, POINTER(c_ushort)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace")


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
