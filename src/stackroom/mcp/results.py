"""What the tools return: small, of a bounded size, and without this machine's paths."""

import datetime
from collections.abc import Iterable
from itertools import islice

from pydantic import BaseModel, Field

from stackroom import Answer, Citation, Hit, RegisterLine, Source
from stackroom.core.passages import labelled
from stackroom.export.references import without_folders

PASSAGE_CHARACTERS = 2_000
_LABEL_CHARACTERS = 300
_MOST_ITEMS = 40  # Of an answer's sentences, and of its citations.
_MOST_NOTES = 10
_CLOSEST = 3


class Place(BaseModel):
    doc: str = Field(description="The document's name, as `read` takes it")
    date: datetime.date | None
    page: int | None
    anchor: str | None = Field(description="A cell, line or heading, where there are no pages")
    element: int = Field(description="Give it to `read` as `start`, to read on from here")
    ocr: bool


class Passage(BaseModel):
    text: str
    title: str
    heading: str
    source: Place


class Found(BaseModel):
    hits: list[Passage]
    warnings: list[str]


class Quote(BaseModel):
    id: int
    quote: str
    source: Place


class Statement(BaseModel):
    text: str
    citations: list[int]
    origin: str = Field(description="written, quoted, computed or inferred")
    formula: str | None


class Disagreement(BaseModel):
    about: str
    citations: list[int]
    later: int | None = Field(description="The citation from the latest source")


class Reply(BaseModel):
    status: str = Field(description="answered, partial (not sure) or not_found")
    answer: str | None
    certainty: float
    sentences: list[Statement]
    citations: list[Quote]
    conflicts: list[Disagreement]
    closest: list[Passage] = Field(description="The closest passages, unless it was answered")
    unread_documents: int = Field(description="How many could not be read in full")
    warnings: list[str]


class Listed(BaseModel):
    doc: str
    title: str
    date: datetime.date | None
    pages: int | None
    state: str = Field(description="read, partial, failed or skipped")


class Listing(BaseModel):
    documents: list[Listed]
    total: int
    next_start: int | None


class Text(BaseModel):
    document: Listed
    text: str
    next_start: int | None = Field(description="Give it as `start`, to read on")
    warnings: list[str]


def place(source: Source) -> Place:
    return Place(
        doc=f"{source.root}/{source.doc}",
        date=source.date,
        page=source.page,
        anchor=source.anchor and cut(source.anchor, _LABEL_CHARACTERS),
        element=source.element,
        ocr=source.ocr,
    )


def words_of(hit: Hit) -> str:
    return labelled(hit.text, hit.columns, " | ")


def passage(hit: Hit) -> Passage:
    heading = " > ".join(dict.fromkeys(filter(None, [*hit.section[-2:], hit.caption])))
    return Passage(
        text=cut(words_of(hit), PASSAGE_CHARACTERS),
        title=cut(hit.title, _LABEL_CHARACTERS),
        heading=cut(heading, _LABEL_CHARACTERS),
        source=place(hit.source),
    )


def listed(line: RegisterLine) -> Listed:
    return Listed(
        doc=f"{line.root}/{line.doc}",
        title=cut(line.title, _LABEL_CHARACTERS),
        date=line.date,
        pages=line.pages,
        state=line.state,
    )


def reply(answer: Answer) -> Reply:
    citations = answer.citations[:_MOST_ITEMS]
    kept = {each.id for each in citations}
    is_cut = max(len(answer.citations), len(answer.sentences)) > _MOST_ITEMS
    note = f"Only the first {_MOST_ITEMS} sentences and citations are given."
    found = None if answer.status == "not_found" else answer.answer
    return Reply(
        status=answer.status,
        answer=found and cut(found, PASSAGE_CHARACTERS),
        certainty=answer.certainty,
        sentences=[
            Statement(
                text=cut(each.text, PASSAGE_CHARACTERS),
                citations=[id for id in each.citations if id in kept],
                origin=each.origin,
                formula=each.formula and cut(each.formula, PASSAGE_CHARACTERS),
            )
            for each in answer.sentences[:_MOST_ITEMS]
        ],
        citations=list(map(_quote, citations)),
        conflicts=[
            Disagreement(about=each.about, citations=list(each.citations), later=each.later)
            for each in answer.conflicts
        ],
        closest=[passage(hit) for hit in answer.evidence[:_CLOSEST] if answer.status != "answered"],
        unread_documents=len(answer.unread),
        warnings=notes([*[note] * is_cut, *answer.warnings]),
    )


def notes(warnings: Iterable[str]) -> list[str]:
    first = islice(warnings, _MOST_NOTES)
    return [cut(without_folders(each), PASSAGE_CHARACTERS) for each in first]


def cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def _quote(citation: Citation) -> Quote:
    """A cell means little without the name of its row."""
    row = citation.before.partition("\t")[0] if citation.kind == "table" else ""
    quote = " | ".join(filter(None, [row, labelled(citation.quote, citation.columns, " | ")]))
    return Quote(
        id=citation.id, quote=cut(quote, PASSAGE_CHARACTERS), source=place(citation.source)
    )
