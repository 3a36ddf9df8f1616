"""What every format shows, as plain text in a few kinds of block."""

import dataclasses
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, TypeVar

from stackroom.core.results import Source
from stackroom.export.direction import is_rtl

T = TypeVar("T")

_DIRECTION = re.compile("[\u202a-\u202e\u2066-\u2069\ufeff]")
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Run:
    text: str
    style: Literal["plain", "strong", "quote", "aside", "inference", "warning", "code"] = "plain"
    cites: tuple[int, ...] = ()  # Marked after the text.
    link: str = ""  # The anchor of the paragraph that it leads to.

    @property
    def rtl(self) -> bool:
        return is_rtl(self.text)


Line = tuple[Run, ...]  # A space parts each run from the next.


def plain_lines(texts: Iterable[str]) -> list[Line]:
    return [(Run(text),) for text in texts]


def runs_rtl(runs: Iterable[Run]) -> bool:
    """Remarks are in English whatever the language, so they have no say."""
    return is_rtl(" ".join(run.text for run in runs if run.style in ("plain", "strong", "quote")))


@dataclass(frozen=True, slots=True)
class Heading:
    kind: ClassVar[str] = "heading"
    text: str

    @property
    def rtl(self) -> bool:
        return is_rtl(self.text)


@dataclass(frozen=True, slots=True)
class Paragraph:
    kind: ClassVar[str] = "paragraph"
    line: Line
    role: Literal["body", "lead", "notice", "caption", "small"] = "body"
    anchor: str = ""

    @property
    def rtl(self) -> bool:
        return runs_rtl(self.line)


@dataclass(frozen=True, slots=True)
class Item:
    line: Line
    children: tuple["Item", ...] = ()


@dataclass(frozen=True, slots=True)
class Items:
    kind: ClassVar[str] = "items"
    items: tuple[Item, ...]
    title: str = ""  # With one, the list is detail that a format may fold away.

    @property
    def rtl(self) -> bool:
        return runs_rtl(run for item in self.items for run in item.line)


@dataclass(frozen=True, slots=True, kw_only=True)
class Table:
    """Every row has one cell for each of `numeric`."""

    kind: ClassVar[str] = "table"
    header: tuple[str, ...]  # Empty where it has none.
    rows: tuple[tuple[Line, ...], ...]
    numeric: tuple[bool, ...]
    form: Literal["quoted", "comparison", "timeline", "sides"] = "quoted"  # Sides of a conflict.

    @property
    def header_row(self) -> tuple[Line, ...]:
        return tuple((Run(text, "strong"),) for text in self.header)

    @property
    def all_rows(self) -> tuple[tuple[Line, ...], ...]:
        return (self.header_row, *self.rows) if self.header else self.rows

    @property
    def runs(self) -> list[Run]:
        return [run for row in self.rows for cell in row for run in cell]

    @property
    def rtl(self) -> bool:
        return runs_rtl([*map(Run, self.header), *self.runs])

    @property
    def shares(self) -> tuple[float, ...]:
        """Of its width: by each column's longest cell, within limits that keep all readable."""
        texts = ([" ".join(run.text for run in cell) for cell in row] for row in self.rows)
        columns = zip(self.header or [""] * len(self.numeric), *texts, strict=True)
        most = 56 if self.form == "timeline" else 30
        wants = [min(max(*map(len, column), 8), most) + 4 for column in columns]
        if self.form == "sides":
            wants = [1] * len(wants)
        elif self.form == "comparison":  # No option is to look the weightier.
            wants = [min(wants[0], 22), *[max(wants[1:], default=0)] * (len(wants) - 1)]
        return tuple(want / sum(wants) for want in wants)


@dataclass(frozen=True, slots=True, kw_only=True)
class Picture:
    kind: ClassVar[str] = "picture"
    data: bytes = field(repr=False)
    format: Literal["png", "jpeg"]
    width: int  # In pixels.
    height: int
    description: str


@dataclass(frozen=True, slots=True)
class Contents:
    """Stands where a format that is read from the top lists its headings."""

    kind: ClassVar[str] = "contents"


@dataclass(frozen=True, slots=True, kw_only=True)
class Note:
    """A citation, as the list of sources gives it."""

    id: int
    doc: str
    place: str
    remarks: str  # The document's date, and whether OCR read it.
    caption: str
    quote: str  # Ready to show: in quotation marks, or a row's cells after their headers.
    before: str  # With `exact` and `after`, the quote in its surroundings.
    exact: str
    after: str
    source: Source = field(metadata={"shown": False})

    @property
    def reference(self) -> str:
        remarks = f" ({self.remarks})" if self.remarks else ""
        return ", ".join(filter(None, [self.doc, self.place])) + remarks

    @property
    def captioned(self) -> str:
        return f"{self.caption}: {self.quote}" if self.caption else self.quote

    @property
    def rtl(self) -> bool:
        return is_rtl(self.quote)


Block = Heading | Paragraph | Items | Table | Picture | Contents


@dataclass(frozen=True, slots=True, kw_only=True)
class Paper:
    title: str
    byline: str
    blocks: tuple[Block, ...]  # Where there are notes, the last is their heading.
    notes: tuple[Note, ...]

    @property
    def rtl(self) -> bool:
        """Of its title."""
        return is_rtl(self.title)

    @property
    def headings(self) -> dict[int, str]:
        """By their index among the blocks."""
        return {at: b.text for at, b in enumerate(self.blocks) if isinstance(b, Heading)}


def legible(text: str) -> str:
    """On one line, with nothing that XML forbids or that makes text read other than it is."""
    return _CONTROL.sub("\ufffd", " ".join(_DIRECTION.sub("", text).split()))


def with_text(value: T, change: Callable[[str], str]) -> T:
    """A paper, or any part of one, with `change` applied to all its text."""
    changed: Any = value
    if isinstance(value, str):
        changed = change(value)
    elif isinstance(value, tuple):
        changed = tuple(with_text(part, change) for part in value)
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        shown = (f.name for f in dataclasses.fields(value) if f.metadata.get("shown", True))
        parts = {name: with_text(getattr(value, name), change) for name in shown}
        changed = dataclasses.replace(value, **parts)
    result: T = changed
    return result
