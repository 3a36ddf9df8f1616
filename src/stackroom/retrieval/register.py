"""The register: what each document in a library is."""

import glob
import re
from collections.abc import Callable, Iterator
from unicodedata import normalize

from stackroom.core.errors import InputError
from stackroom.core.results import Register, RegisterLine
from stackroom.index.ledger import Name
from stackroom.index.store import Store
from stackroom.retrieval.view import View
from stackroom.text.terms import UNSPACED, fold, stem, words

_MOST_NAMED = 5
_LIST = "`stackroom list` gives their names."


def register_lines(view: View) -> Iterator[tuple[int, RegisterLine]]:
    """The content and line of each document in view, by name. Copies share a content.

    Hidden and removed files have no line. Nor has an archive, whose members stand for it.
    """
    for name, line in view.store.register.lines():
        if view.allows(name.content) and view.is_wanted(name):
            yield name.content, line


def register(view: View, match: str | None) -> Register:
    """`match` has words that must each be in a document's name, title or first page."""
    lines = list(register_lines(view))
    for word in words(match or ""):
        on_first_page = {mark.content for mark in view.store.marks.find([stem(word)], ["opening"])}
        starts_a_word = re.compile(rf"(?<![^\W\d_{UNSPACED}]){re.escape(word)}")
        lines = [
            (content, line)
            for content, line in lines
            if content in on_first_page or starts_a_word.search(fold(f"{line.doc} {line.title}"))
        ]
    return Register(documents=tuple(line for _, line in lines), warnings=view.warnings())


def find_document(store: Store, doc: str) -> tuple[Name, RegisterLine]:
    """The one that is meant: by its hash or path, else by its last name, else by a glob."""
    doc = doc.encode("utf-8", "replace").decode()
    wanted = normalize("NFC", doc).removeprefix("./")
    ledger, content = store.ledger, store.holdings.content_of(doc)
    names = ledger.names(content) if content else ledger.names_like(glob.escape(doc))
    names = names or ledger.names_like(doc)
    spellings: tuple[Callable[[Name], tuple[str, ...]], ...] = (
        lambda name: (name.doc, f"{name.root}/{name.doc}", f"{name.folder}/{name.doc}"),
        lambda name: (name.doc.rpartition("/")[2],),
    )
    for spelt in spellings:
        if exact := [n for n in names if wanted in (normalize("NFC", s) for s in spelt(n))]:
            names = exact
            break
    if not names:
        raise InputError(f"No document matches {doc!r}. {_LIST}")
    if len({name.content for name in names}) > 1:
        listed = ", ".join(f"{name.root}/{name.doc}" for name in names[:_MOST_NAMED])
        more = f" and {len(names) - _MOST_NAMED:,} more" * (len(names) > _MOST_NAMED)
        raise InputError(f"{doc!r} matches several documents: {listed}{more}. Name one of them.")
    name = names[0]
    if line := store.register.line(name):
        return name, line
    reason = store.contents.outcome(name.content).reason or f"it only holds others. {_LIST}"
    raise InputError(f"{name.doc} is not a document of the library: {reason.rstrip('.')}.")
