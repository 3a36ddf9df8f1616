"""What a reader makes of a document."""

import datetime
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from stackroom.core.geometry import Box, WordBoxes
from stackroom.core.results import DateFrom, Kind

UNREAD_CHART = "Chart, not fully read"  # The caption of such a figure.


@dataclass(frozen=True, slots=True, kw_only=True)
class Element:
    """A run of prose, one row of a table, or a figure. Every quote is a span of one element.

    In `text` a newline ends a paragraph and a tab ends a cell; wrapped lines are joined by spaces.
    """

    kind: Kind
    text: str  # A figure's caption and the words inside it, which may be nothing.
    section: tuple[str, ...] = ()  # The headings above it, outermost first; a heading's own too.
    page: int | None = None  # Where it starts. None in a format without fixed pages.
    anchors: tuple[tuple[int, str], ...] = ()  # Without pages: (offset, place), as (0, "line 18").
    words: WordBoxes = field(default_factory=WordBoxes)
    ocr: bool = False
    continues: bool = False  # Carries on the previous paragraph, after a column or page break.
    caption: str = (
        ""  # A row's table caption and scale note. A figure's is UNREAD_CHART or nothing.
    )
    columns: tuple[str, ...] = ()  # The header over each of a row's cells; none for a header row.
    picture: bytes | None = None  # A figure's crop, as PNG or JPEG.
    region: Box | None = None  # A figure's extent.


@dataclass(frozen=True, slots=True, kw_only=True)
class Description:
    """What a document says of itself. Taken from its bytes alone, so a rename changes nothing."""

    title: str = ""
    date: datetime.date | None = None  # Its own, never one from the file's properties.
    date_from: DateFrom | None = None
    file_date: datetime.date | None = None
    language: str | None = None
    pages: int | None = None
    page_labels: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True)
class Member:
    """An attachment, an archive's file or a mailbox's message: a document in its own right."""

    name: str  # Only ever a label, never a path on disk.
    data: bytes = b""
    problem: str | None = None  # Why it could not be taken out; it is then listed as failed.


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    """One line of a collection: a document that goes by its own id."""

    id: str
    title: str
    text: str

    @property
    def sha256(self) -> str:
        return hashlib.sha256(json.dumps([self.title, self.text]).encode()).hexdigest()

    @property
    def element(self) -> Element:
        return Element(kind="text", text=self.text.strip() or self.title, anchors=((0, "text"),))


@dataclass(frozen=True, slots=True, kw_only=True)
class Gap:
    """Something in a document that was not read, which makes the document partial."""

    reason: str
    pages: tuple[int, ...] = ()
    is_hidden: bool = False  # It was left out because it does not show.


@dataclass(frozen=True, slots=True)
class Tick:
    """A sign of life from a reader that has finished a slow step and has nothing else to yield."""


Part = Description | Element | Member | Record | Gap | Tick
