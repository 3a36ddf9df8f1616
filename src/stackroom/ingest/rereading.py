"""When a file is worth parsing again although it has not changed."""

from stackroom.documents.pages.ocr import check_language, ocr_engines
from stackroom.documents.readers.legacy_office import find_libreoffice
from stackroom.index.store import Store

_DEFAULT_LANGUAGE = "eng"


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
    return language
