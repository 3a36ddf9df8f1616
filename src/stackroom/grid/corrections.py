"""A person's own answers, laid over a grid's."""

from collections.abc import Iterable
from dataclasses import replace

from stackroom.grid.cells import with_amount
from stackroom.grid.reading import items_of
from stackroom.grid.values import AnswerType, Correction, Grid, GridCell, GridRow
from stackroom.reader.answers import is_verdict
from stackroom.text.dates import parse_date
from stackroom.text.numbers import parse_number
from stackroom.text.terms import words


def correct_grid(grid: Grid, corrections: Iterable[Correction]) -> Grid:
    """The grid with these answers in place of its own, each marked as a person's.

    A correction goes by its document's hash and its question, so it fits any later run too.
    """
    given = {(each.sha256, each.question): each for each in corrections}

    def corrected(row: GridRow) -> GridRow:
        cells = (
            _corrected(cell, correction, column.type)
            if (correction := given.get((row.sha256 or "", cell.question)))
            else cell
            for cell, column in zip(row.cells, grid.questions, strict=False)
        )
        return replace(row, cells=tuple(cells))

    return replace(grid, rows=tuple(map(corrected, grid.rows)))


def _corrected(cell: GridCell, correction: Correction, type: AnswerType | None) -> GridCell:
    answer = " ".join((correction.answer or "").split()) or None
    found = cell.model_answer if cell.review else cell.answer
    is_same = answer == (" ".join((found or "").split()) or None)
    said = f"The model's answer was: {found}." if found else "The model gave no answer."
    notes = ["A person checked this." if is_same else f"A person gave this answer. {said}"]
    marked = replace(
        cell,
        status="answered" if answer else "not_found",
        review="confirmed" if is_same else "corrected",
        model_answer=found,
        reason=" ".join([*notes, correction.note.strip()]).strip(),
    )
    if is_same and cell.review != "corrected":
        return marked
    blank = replace(marked, answer=answer, value=answer, unit=None, scale=None, certainty=None)
    return _typed(blank, answer, type) if answer else blank


def _typed(cell: GridCell, answer: str, type: AnswerType | None) -> GridCell:
    """What does not fit the column's type stays text, as the model's answers do."""
    if type == "list":
        return replace(cell, value=items_of(answer))
    if type == "yes/no":
        verdict = answer.partition(",")[0]
        return replace(cell, value=words(verdict) == ["yes"] if is_verdict(verdict) else None)
    if type == "date" and (date := parse_date(answer)) and date.date:
        return replace(cell, value=date.date)
    if type == "number" and (number := parse_number(answer)) and not number.is_ambiguous:
        return with_amount(cell, number)
    return cell
