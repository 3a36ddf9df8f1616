"""PDF."""

import datetime
import re
from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

import pypdfium2 as pdfium

from stackroom.core.elements import Description, Gap, Member, Part
from stackroom.documents.dates import find_date
from stackroom.documents.pages.document import read_pages
from stackroom.documents.pages.pdf_pages import PdfPages
from stackroom.documents.source import ReadOptions


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    with closing(PdfPages(path, options)) as pages:
        yield from read_pages(pages, _metadata(pages.document))
        yield from chain.from_iterable(pages.comments.values())
        if pages.document.get_formtype() == pdfium.raw.FORMTYPE_XFA_FULL:
            yield Gap(reason="Its XFA form is not read. Print it to a new PDF from Adobe Reader.")
        yield from _attachments(pages.document)


def _attachments(document: pdfium.PdfDocument) -> Iterator[Member]:
    for index in range(document.count_attachments()):
        name = f"attachment {index + 1}"
        try:
            attachment = document.get_attachment(index)
            name = attachment.get_name() or name
            yield Member(name=name, data=bytes(attachment.get_data()))
        except pdfium.PdfiumError:
            yield Member(name=name, problem="The attachment is empty or corrupt.")


def _metadata(document: pdfium.PdfDocument) -> Description:
    labels = {n + 1: document.get_page_label(n) for n in range(len(document))}
    return Description(
        title=document.get_metadata_value("Title"),
        date=_date(document.get_metadata_value("CreationDate")),
        pages=len(document),
        page_labels={n: label for n, label in labels.items() if label and label != str(n)},
    )


def _date(stamp: str) -> datetime.date | None:
    return find_date(re.sub(r"^(?:D:)?(\d{4})(\d\d)(\d\d).*", r"\1-\2-\3", stamp))
