"""Pages drawn from a document's original file, as long as that is unchanged."""

import io
import os
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path

from stackroom.core.errors import InputError, UnreadableError
from stackroom.core.results import RegisterLine
from stackroom.documents.originals import find_original
from stackroom.documents.source import ReadOptions
from stackroom.index.store import Store
from stackroom.retrieval.register import find_document
from stackroom.retrieval.stored_text import check_page

PDFIUM = threading.Lock()  # It must never run in two threads at once, even for two files.
_LEAST_PIXELS, _MOST_PIXELS = 100, 4_000
_QUALITY = 88  # JPEG, since WebP takes several times as long as drawing the page does.


def page_image(store: Store, doc: str, page: int, pixels: int) -> bytes:
    if not _LEAST_PIXELS <= pixels <= _MOST_PIXELS:
        raise InputError(f"pixels must be from {_LEAST_PIXELS} to {_MOST_PIXELS:,}.")
    name, line = find_document(store, doc)
    check_page(line, page)
    with ExitStack() as stack:
        scratch = store.scratch
        if name.doc != name.file:  # A member is drawn from a copy.
            scratch = Path(stack.enter_context(_private_folder(store)))
        try:
            sha256 = store.contents.sha256(name.content) or ""
            return _drawn(Path(name.path), line, sha256, page, pixels, scratch)
        except UnreadableError as error:
            raise InputError(f"The page of {line.doc} cannot be shown. {error}") from error


def _drawn(
    path: Path, line: RegisterLine, sha256: str, page: int, pixels: int, scratch: Path
) -> bytes:
    from stackroom.documents.pdf.render import page_images  # pdfium is slow to import.

    with PDFIUM:
        original = find_original(path, line.doc, sha256, ReadOptions(scratch=scratch))
        if original.sha256 != sha256:
            raise UnreadableError("The file has changed since it was read.")
        if original.format not in ("pdf", "picture"):
            raise UnreadableError("Only a PDF's pages and picture files are drawn.")
        (image,) = page_images(original.path, original.format, [page], pixels)
    data = io.BytesIO()
    image.convert("RGB").save(data, "JPEG", quality=_QUALITY, subsampling=0)
    return data.getvalue()


def _private_folder(store: Store) -> tempfile.TemporaryDirectory[str]:
    """In the library where that can be written, so that the next ingest clears what a kill left."""
    if not os.access(store.folder, os.W_OK):
        return tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    store.scratch.mkdir(0o700, exist_ok=True)
    return tempfile.TemporaryDirectory(dir=store.scratch, ignore_cleanup_errors=True)
