"""A document's stored text: all of it, a page, or the part around an element."""

from stackroom.core.errors import InputError
from stackroom.core.results import RegisterLine, StoredText
from stackroom.index.store import Store
from stackroom.retrieval.ranked import Ranked
from stackroom.retrieval.register import find_document
from stackroom.retrieval.view import Filters, View


def stored_text(
    store: Store, doc: str, page: int | None, element: int | None, around: int
) -> StoredText:
    if around < 0:
        raise InputError("around must not be negative.")
    name, line = find_document(store, doc)
    reason = store.contents.outcome(name.content).reason
    if not (count := store.contents.count_elements(name.content)):
        raise InputError(f"The library has no text of {line.doc}: {(reason or '').rstrip('.')}.")
    check_page(line, page)
    if element is not None and not 0 <= element < count:
        raise InputError(f"{line.doc} has no element {element}: they run from 0 to {count - 1}.")
    first, last = (0, count) if element is None else (element - around, element + around)
    passages = store.passages.between(name.content, first, last, page)
    view = View(store, Filters(exactly=[(name.root, name.file, name.doc)]))
    return StoredText(
        document=line,
        passages=tuple(view.hit(Ranked(passage=each, score=0.0, ranks={})) for each in passages),
        warnings=(f"{line.doc} was not read in full: {reason}",) * bool(reason),
        elements=count,
    )


def stored_picture(store: Store, doc: str, element: int) -> bytes:
    name, line = find_document(store, doc)
    exists = 0 <= element < store.contents.count_elements(name.content)
    if not (picture := exists and store.contents.element(name.content, element).picture):
        raise InputError(f"{line.doc} has no picture at element {element}.")
    return picture


def check_page(line: RegisterLine, page: int | None) -> None:
    if page is None:
        return
    if line.pages is None:
        raise InputError(f"{line.doc} has no fixed pages. Leave the page out, or name an element.")
    if not 1 <= page <= line.pages:
        raise InputError(f"{line.doc} has no page {page}: they run from 1 to {line.pages}.")
