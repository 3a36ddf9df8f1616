"""The values that callers get back. Their fields mirror the command line's JSON."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from stackroom.core.geometry import Box

Kind = Literal["text", "table", "figure"]
Mode = Literal["hybrid", "lexical", "dense", "image"]
State = Literal["read", "partial", "failed", "skipped"]
DateFrom = Literal["text", "header", "user"]
Backend = Literal["tantivy", "lucene"]
Outcome = Literal["answered", "partial", "not_found"]
Effort = Literal["quick", "standard", "deep"]
Length = Literal["short", "medium", "long"]
SentenceOrigin = Literal["written", "quoted", "computed", "inferred"]
ExhibitOrigin = Literal["quoted", "comparison", "timeline"]
Planner = Literal["mcts", "sequential", "parallel", "none"]
Origin = Literal[
    "question",
    "split",
    "name",
    "bridge",
    "memory",
    "model",
    "reword",
    "read on",
]


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    """The exact place of some words."""

    root: str  # The ingested folder's name, which stays the same when the folder moves.
    doc: str
    path: str  # The file on disk that holds it; for an attachment, its mail.
    sha256: str
    date: datetime.date | None
    copies: tuple[str, ...]
    page: int | None
    page_label: str | None
    anchor: str | None
    element: int
    span: tuple[int, int]  # Characters within the element.
    ocr: bool
    ocr_confidence: float | None
    boxes: tuple[Box, ...]
    file: str = ""  # `path`, below the root's folder.
    date_from: DateFrom | None = None
    file_date: datetime.date | None = None  # From the file's properties. It decides nothing.


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit:
    text: str  # The source's exact words. Tabs part a table row's cells.
    kind: Kind
    score: float
    ranks: Mapping[str, int]  # From 1, in each list that found it.
    source: Source
    title: str
    section: tuple[str, ...]
    caption: str
    columns: tuple[str, ...]  # The header over each cell of `text`.
    similar: tuple[Source, ...]  # Where other documents say the same.


@dataclass(frozen=True, slots=True, kw_only=True)
class SearchResult:
    hits: tuple[Hit, ...]
    pending_vectors: int
    warnings: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Citation:
    id: int
    quote: str
    source: Source
    caption: str = ""  # For a table row, as in Hit.
    columns: tuple[str, ...] = ()
    kind: Kind = "text"
    before: str = ""  # The words around the quote; for a cell, the rest of its row.
    after: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Operand:
    text: str  # As the source states it.
    value: str  # As the formula has it, with any scale applied.
    citation: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Sentence:
    text: str
    citations: tuple[int, ...]
    support: float
    origin: SentenceOrigin
    formula: str | None = None
    operands: tuple[Operand, ...] = ()
    ocr: bool = False  # It states a number that was read by OCR.
    paragraph: int = 0  # Within its section.
    rows: int = 0  # How many rows of a table its query used.
    result: tuple[str, ...] = ()  # The values that the query gave, which `verify` computes again.


@dataclass(frozen=True, slots=True, kw_only=True)
class Conflict:
    """Sources that disagree, oldest first."""

    about: str
    citations: tuple[int, ...]
    values: tuple[str, ...] = ()  # What each citation says, in its own words.
    later: int | None = None  # The citation from the latest source, where the dates tell.


@dataclass(frozen=True, slots=True, kw_only=True)
class Unread:
    root: str
    doc: str
    reason: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Usage:
    seconds: float
    searches: int
    prompt_tokens: int  # Of the chat model, cached prefixes included.
    output_tokens: int
    memory_hits: int = 0
    work: int = 0  # Counted against the effort's budget.
    proposals: int = 0  # Sub-questions asked of the chat model.


@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    """A node of the planner's search. The first is the question itself."""

    id: int
    parents: tuple[int, ...]  # More than one where different routes reached the same evidence.
    origin: Origin
    query: str
    found: str | None  # The most telling sentence of the passage that it added.
    visits: int
    reward: float
    value: float  # The mean reward here and below.
    chosen: bool  # On the path that the answer was read from.


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    question: str
    status: Outcome
    answer: str | None
    certainty: float  # The estimated chance that the answer is right.
    missing: tuple[str, ...]  # Unless answered: the words or sub-questions that found no support.
    sentences: tuple[Sentence, ...]
    citations: tuple[Citation, ...]
    evidence: tuple[Hit, ...]
    conflicts: tuple[Conflict, ...] = ()
    unread: tuple[Unread, ...]
    usage: Usage
    tree: tuple[Step, ...]
    models: Mapping[str, str] = field(default_factory=dict)  # As in Report.
    settings: Mapping[str, str] = field(default_factory=dict)
    pending_vectors: int
    warnings: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Exhibit:
    """A table or a figure as its source has it, or a table that the report has put together."""

    kind: Literal["table", "figure"]
    caption: str
    citations: tuple[int, ...]  # Of a quoted one: one for each row, or the figure's.
    columns: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    rows_left_out: int = 0
    picture: bytes | None = field(default=None, repr=False)  # PNG or JPEG; base64 in JSON.
    origin: ExhibitOrigin = "quoted"
    # Unless it is quoted: the citations of each cell, row by row. `citations` has them all.
    cell_citations: tuple[tuple[tuple[int, ...], ...], ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Section:
    heading: str
    sentences: tuple[Sentence, ...]  # None where the library has nothing for a given heading.
    exhibits: tuple[Exhibit, ...] = ()
    tree: tuple[Step, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    title: str
    topic: str
    created: datetime.date
    sections: tuple[Section, ...]  # The summary is first. None where nothing was found.
    citations: tuple[Citation, ...]
    conflicts: tuple[Conflict, ...]
    open_questions: tuple[str, ...]
    unread: tuple[Unread, ...]
    usage: Usage
    models: Mapping[str, str]  # The name and checksum of the model in each role.
    settings: Mapping[str, str]
    pending_vectors: int
    warnings: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """One line of the ledger."""

    root: str
    doc: str
    path: str
    state: State
    reason: str | None
    pages: int | None
    unread_pages: tuple[int, ...]
    sha256: str | None
    left_out: bool  # On purpose: hidden, or removed by the user.


@dataclass(frozen=True, slots=True, kw_only=True)
class RegisterLine:
    """What one document is."""

    root: str
    doc: str
    title: str  # Empty if it has none.
    date: datetime.date | None
    date_from: DateFrom | None
    file_date: datetime.date | None
    pages: int | None
    language: str | None  # Its name in English.
    state: State


@dataclass(frozen=True, slots=True, kw_only=True)
class Register:
    documents: tuple[RegisterLine, ...]
    warnings: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredText:
    document: RegisterLine
    passages: tuple[Hit, ...]  # In the document's order, with no scores or ranks.
    warnings: tuple[str, ...]
    elements: int = 0  # In the whole document.


@dataclass(frozen=True, slots=True, kw_only=True)
class Status:
    documents: tuple[Document, ...]
    pending_vectors: int
    passages: int
    roots: Mapping[str, str]  # Name to folder.
    format: int
    lexical: str  # The back end.
    models: Mapping[str, str | None]  # What made the text and image vectors.
    warnings: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class IngestResult:
    """Counts of files on disk, and the ledger's lines for the paths that were ingested."""

    added: int
    changed: int
    unchanged: int
    removed: int
    parsed: int  # Documents that went through a parser, attachments included.
    embedded: int
    pending_vectors: int
    documents: tuple[Document, ...] = field(repr=False)
    warnings: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class RemoveResult:
    removed: tuple[str, ...]  # The documents' names.
    warnings: tuple[str, ...]
