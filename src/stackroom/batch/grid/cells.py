"""The unit of work: one question, put to one document."""

import time
from dataclasses import dataclass

from stackroom.batch.grid.clauses import sought_by
from stackroom.batch.grid.dossier import Dossier, Result
from stackroom.batch.grid.facts import find_fact
from stackroom.batch.grid.phrasing import as_question
from stackroom.batch.grid.presence import find_clause
from stackroom.batch.grid.questions import as_asked
from stackroom.batch.grid.values import GridCell, GridQuestion
from stackroom.batch.grid.verdicts import decide
from stackroom.core.errors import InputError
from stackroom.library import Library
from stackroom.reader.answers import is_polar


@dataclass(frozen=True, slots=True, kw_only=True)
class Unit:
    key: str  # Of all that the answer depends on.
    sha256: str
    content: int
    first_passage: int  # Ids are never used again, so this tells whether the content is the same.
    question: GridQuestion


@dataclass(frozen=True, slots=True)
class Place:
    passage: int  # From 0 within the document, so that it holds in any library.
    start: int
    end: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Worked:
    """A cell that points to its quotes. Each copy of the document cites them under its own name."""

    cell: GridCell
    places: tuple[Place, ...]
    rests_on_silence: bool
    seconds: float


def work_out(library: Library, unit: Unit) -> Worked:
    started = time.monotonic()
    with library._retriever() as retriever:
        dossier = Dossier(retriever.view, library._models, unit.content)
        if dossier.ids[:1] != [unit.first_passage]:
            raise InputError("The document changed in the library while the grid was running.")
        result = _ask(dossier, unit.question)
    cell = GridCell(
        question=unit.question.question,
        status=result.status,
        answer=result.answer,
        value=result.value,
        unit=result.unit,
        scale=result.scale,
        reason=result.reason,
    )
    places = (Place(dossier.ids.index(quote.passage.id), *quote.span) for quote in result.quotes)
    return Worked(
        cell=cell,
        places=tuple(places),
        rests_on_silence=result.rests_on_silence,
        seconds=time.monotonic() - started,
    )


def _ask(dossier: Dossier, column: GridQuestion) -> Result:
    question = as_asked(column.question)
    if column.type != "yes/no":
        return find_fact(dossier, as_question(question), column.type or "text")
    if sought := sought_by(question):
        asked = question if is_polar(question) else f"Does the text provide for this: {question}?"
        return find_clause(dossier, asked, sought)
    return decide(dossier, question)
