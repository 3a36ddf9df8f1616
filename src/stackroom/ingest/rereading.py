"""When a file is worth parsing again although it has not changed."""

from stackroom.documents.formats import FORMATS
from stackroom.documents.ocr.engines import check_language, ocr_engines
from stackroom.documents.readers.legacy_office import find_libreoffice
from stackroom.index.store import Store

_DEFAULT_LANGUAGE = "eng"
# For each revision of the readers, the formats that it reads differently. The first, 0, kept no
# record of itself. Add one whenever a change would give a stored document other text.
_REVISIONS = (
    FORMATS,
    FORMATS - {"collection", "picture"},
    FORMATS - {"collection", "delimited", "text"},  # Whatever can hold a chart.
)


def expire(store: Store, language: str | None, *, retry: bool) -> str:
    """Mark what could now be read better, and return the library's OCR language."""
    if language is not None:
        check_language(language)
    language = language or store.fact("ocr_language") or _DEFAULT_LANGUAGE
    new_language = store.record("ocr_language", language)
    new_tools = store.record("tools", f"{ocr_engines()}; LibreOffice: {bool(find_libreoffice())}")
    if new_language:
        store.contents.expire_ocr()
    if retry or new_language or new_tools:
        store.contents.expire_unread()
    revision = int(store.fact("readers") or 0)
    store.contents.expire_formats(
        {format for formats in _REVISIONS[revision:] for format in formats}
    )
    store.record("readers", str(max(revision, len(_REVISIONS))))
    return language


def unrevised(store: Store) -> tuple[str, ...]:
    """A warning about documents that are due to be read again, and could not be."""
    if not (count := store.contents.count_stale()):
        return ()
    return (
        f"Documents that are due to be read again keep their earlier text ({count:,}). Ingest "
        "them with their drive connected, and with the --passwords or programs that they need.",
    )
