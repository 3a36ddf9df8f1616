"""Exactly the documents of one report. A `doc` filter is too loose: it also takes namesakes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal
from unicodedata import normalize

from stackroom.core.errors import InputError
from stackroom.core.results import Document
from stackroom.index.ledger import Name
from stackroom.retrieval.view import View

Per = Literal["folder", "document"]


@dataclass(frozen=True, slots=True)
class JobDocument:
    name: Name
    document: Document
    label: str  # With its root, where the library has several.
    has_text: bool


def job_documents(view: View) -> list[JobDocument]:
    """All but what was left out on purpose, and archives, whose members stand for them."""
    store = view.store
    several_roots = len(store.ledger.roots()) > 1
    found = []
    for name, document in store.ledger.documents():
        has_text = bool(store.passages.ranges_in([name.content]))
        if not document.left_out and (has_text or document.state != "read"):
            label = f"{name.root}/{name.doc}" if several_roots else name.doc
            found.append(JobDocument(name, document, label, has_text))
    return found


def select(among: Sequence[JobDocument], pattern: str) -> list[JobDocument]:
    """A document's own path is not taken as a glob, nor as the last name of others."""
    path = normalize("NFC", pattern)
    found = (
        [e for e in among if _is_within(path, e.name.doc, f"{e.name.root}/{e.name.doc}")]
        or [e for e in among if _is_within(path, e.name.doc.rpartition("/")[2])]
        or [e for e in among if e.name.is_like(pattern)]
    )
    if not found:
        raise InputError(f"No document matches {pattern!r}. `stackroom status --all` lists them.")
    return found


def groups(among: Sequence[JobDocument], per: Per) -> dict[str, list[JobDocument]]:
    """By label. The folders are those at the level where the documents' paths first part."""
    folders = [(entry.name.root, *entry.name.file.split("/")[:-1]) for entry in among]
    levels = zip(*folders, strict=False)
    depth = len(list(takewhile(lambda names: len(set(names)) == 1, levels))) + 1
    grouped = defaultdict(list)
    for entry, folder in zip(among, folders, strict=True):
        grouped[entry.label if per == "document" else _label(entry, folder[:depth])].append(entry)
    return grouped


def _is_within(path: str, *spellings: str) -> bool:
    return any(f"{normalize('NFC', each)}/".startswith(f"{path}/") for each in spellings)


def _label(entry: JobDocument, folder: tuple[str, ...]) -> str:
    """As "contracts/", or "./" for the files at the top of the only root."""
    with_root = entry.label != entry.name.doc
    return f"{'/'.join(folder if with_root else folder[1:]) or '.'}/"
