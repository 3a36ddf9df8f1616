"""PDF."""

import datetime
import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium

from stackroom.core.elements import Description, Gap, Member, Part
from stackroom.documents.layout.document import read_pages
from stackroom.documents.pdf.annotations import attached_file
from stackroom.documents.pdf.pdf_pages import PdfPages
from stackroom.documents.source import ReadOptions
from stackroom.text.dates import find_date


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    with closing(PdfPages(path, options)) as pages:
        yield from read_pages(pages, _metadata(pages.document))
        added = [part for page in pages.additions.values() for part in page.parts]
        yield from added
        if pages.document.get_formtype() == pdfium.raw.FORMTYPE_XFA_FULL:
            yield Gap(reason="Its XFA form is not read. Print it to a new PDF from Adobe Reader.")
        for index in range(pages.document.count_attachments()):
            # The file's own list may repeat what is attached to a page.
            if (member := _attachment(pages.document, index)) not in added:
                yield member


def _attachment(document: pdfium.PdfDocument, index: int) -> Member:
    handle = pdfium.raw.FPDFDoc_GetAttachment(document, index)
    return attached_file(pdfium.PdfAttachment(handle, document), str(index + 1))


def _metadata(document: pdfium.PdfDocument) -> Description:
    labels = {n + 1: document.get_page_label(n) for n in range(len(document))}
    return Description(
        title=document.get_metadata_value("Title"),
        file_date=_date(document.get_metadata_value("CreationDate")),
        pages=len(document),
        page_labels={n: label for n, label in labels.items() if label and label != str(n)},
    )


def _date(stamp: str) -> datetime.date | None:
    return find_date(re.sub(r"^(?:D:)?(\d{4})(\d\d)(\d\d).*", r"\1-\2-\3", stamp))
