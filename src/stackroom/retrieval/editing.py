"""Giving a document the user's own title or date."""

import datetime

from stackroom.core.errors import InputError
from stackroom.core.results import RegisterLine
from stackroom.index.store import Store
from stackroom.retrieval.periods import When
from stackroom.retrieval.register import find_document
from stackroom.text.dates import parse_date

_LONGEST_TITLE = 300
_UNDATED = "none"


def edit_document(store: Store, doc: str, title: str | None, date: When) -> RegisterLine:
    changes = {} if title is None else {"title": _title(title)}
    changes |= {} if date is None else {"date": _date(date)}
    if not changes:
        raise InputError("Give a title or a date. An empty one brings back the document's own.")
    name, _ = find_document(store, doc)
    if (sha256 := store.contents.sha256(name.content)) is None:
        reason = store.contents.outcome(name.content).reason or ""
        raise InputError(f"{name.doc} was never opened, so it has no title or date: {reason}")
    store.edits.save(name, sha256, changes)
    store.commit()
    line = store.register.line(name)
    assert line is not None
    return line


def _title(text: str) -> str | None:
    title = " ".join(text.encode("utf-8", "replace").decode().replace("\0", " ").split())
    if len(title) > _LONGEST_TITLE:
        raise InputError(f"The title has {len(title):,} characters; the limit is {_LONGEST_TITLE}.")
    return title or None


def _date(when: datetime.date | str) -> str | None:
    """As it is stored: None for the document's own, and "" for none at all."""
    if isinstance(when, datetime.date):
        return datetime.date(when.year, when.month, when.day).isoformat()
    if not when.strip():
        return None
    if when.strip().lower() == _UNDATED:
        return ""
    if (found := parse_date(when)) and found.date:
        return found.date.isoformat()
    raise InputError(
        f"{when!r} is not a day, or could be read in two ways. "
        f"Write it as 2024-03-01, or {_UNDATED} for a document that has no date."
    )
