"""What has been added to a PDF's page: comments, attached files and marks that strike text."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from stackroom.core.elements import Element, Gap, Member
from stackroom.core.geometry import Word, WordBoxes
from stackroom.documents.layout.shapes import Rect, transformed
from stackroom.documents.pdf.pdf_file import (
    annotation_text,
    display_matrix,
    has_appearance,
    place_of,
    shown_annotations,
    text_value,
)

# The first two are read as part of the page. The others' text describes or repeats something.
_NOT_COMMENTS = {
    raw.FPDF_ANNOT_WIDGET,
    raw.FPDF_ANNOT_FREETEXT,
    raw.FPDF_ANNOT_LINK,
    raw.FPDF_ANNOT_POPUP,
}
_MEDIA = {
    raw.FPDF_ANNOT_SOUND,
    raw.FPDF_ANNOT_MOVIE,
    raw.FPDF_ANNOT_SCREEN,
    raw.FPDF_ANNOT_THREED,
    raw.FPDF_ANNOT_RICHMEDIA,
}


def read_annotations(page: pdfium.PdfPage, number: int) -> Iterator[Element | Member | Gap]:
    """A comment's words are not drawn, so their box is that of the mark they belong to."""
    for annotation in shown_annotations(page):
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind == raw.FPDF_ANNOT_FILEATTACHMENT:
            attached = raw.FPDFAnnot_GetFileAttachment(annotation)
            yield attached_file(pdfium.PdfAttachment(attached, page.pdf), f"page {number}")
        elif kind in _MEDIA:
            yield Gap(reason=f"A recording or a 3D model on page {number} was not read.")
        if kind not in _NOT_COMMENTS and (text := _comment(annotation)):
            words = WordBoxes.of([Word(0, len(text), 0, number, 100, *place_of(page, annotation))])
            yield Element(kind="text", text=text, section=("Comments",), page=number, words=words)


def attached_file(attachment: pdfium.PdfAttachment, label: str) -> Member:
    """`label` tells it apart if it has no name."""
    name = f"attachment {label}"
    try:
        name = attachment.get_name() or name
        return Member(name=name, data=bytes(attachment.get_data()))
    except pdfium.PdfiumError:
        return Member(name=name, problem="The attachment is empty or corrupt.")


def strike_marks(page: pdfium.PdfPage) -> Iterator[Rect]:
    """The parts of the page that they cover."""
    for annotation in shown_annotations(page):
        if raw.FPDFAnnot_GetSubtype(annotation) != raw.FPDF_ANNOT_STRIKEOUT:
            continue
        count, quad = raw.FPDFAnnot_CountAttachmentPoints(annotation), raw.FS_QUADPOINTSF()
        if not count:
            yield place_of(page, annotation)
        for index in range(count):
            raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
            xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
            edges = np.array([[min(xs), min(ys), max(xs), max(ys)]])
            yield Rect(*transformed(edges, display_matrix(page))[0].tolist())


def _comment(annotation: Any) -> str:
    """A stamp that has no drawing of its own is shown by its name, such as "Approved"."""
    is_stamp = raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_STAMP
    name = text_value(annotation, "Name") if is_stamp and not has_appearance(annotation) else ""
    return " ".join(f"{name} {annotation_text(annotation)}".split())
