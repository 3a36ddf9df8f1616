"""The values in which the archive's content is written."""

from dataclasses import dataclass
from datetime import date, datetime
from textwrap import dedent

FICTION_NOTICE = "Fictional sample document"


@dataclass(frozen=True, slots=True)
class Heading:
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Table:
    caption: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    widths: tuple[int, ...]  # Relative.
    text_columns: int = 1  # The columns after these hold numbers and align right.
    groups: tuple[str, ...] = ()  # An upper header row, shared evenly by the number columns.
    scale_note: str = ""
    ruled: bool = True
    ends_in_total: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Chart:
    caption: str
    unit: str
    values: dict[str, float]
    raster: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Diagram:
    """Several sources feeding a chain of stages, drawn from left to right."""

    caption: str
    sources: tuple[str, ...]
    stages: tuple[str, ...]
    links: tuple[str, ...]  # One label between each stage and the next.


Block = str | Heading | Table | Chart | Diagram


@dataclass(frozen=True, slots=True, kw_only=True)
class Paper:
    title: str
    subtitle: str
    author: str
    dated: date
    blocks: tuple[Block, ...]
    columns: int = 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Letter:
    sender: str
    address: str
    dated: date
    recipient: tuple[str, ...]
    paragraphs: tuple[str, ...]
    signatory: str
    role: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Mail:
    sender: str
    to: str
    cc: str
    sent: datetime
    subject: str
    body: str
    attachment_name: str
    attachment: Paper


@dataclass(frozen=True, slots=True, kw_only=True)
class Sheet:
    name: str
    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str | int | date, ...], ...]
    totalled: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Workbook:
    title: str
    author: str
    dated: date
    sheets: tuple[Sheet, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Slide:
    title: str
    body: tuple[str, ...] | Chart
    notes: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Deck:
    title: str
    subtitle: str
    author: str
    dated: date
    slides: tuple[Slide, ...]


def paragraphs(text: str) -> tuple[str, ...]:
    """Split at blank lines and undo the source code's line wrapping."""
    return tuple(" ".join(part.split()) for part in dedent(text).strip().split("\n\n"))


def prose(text: str) -> tuple[str | Heading, ...]:
    """Like `paragraphs`, where one that starts with "# " is a heading."""
    return tuple(Heading(p[2:]) if p.startswith("# ") else p for p in paragraphs(text))


def long_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
