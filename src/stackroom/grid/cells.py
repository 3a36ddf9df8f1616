"""A checked answer as a cell: its status, and its value in the column's type."""

import datetime
from dataclasses import replace

from stackroom.checks.support import SUPPORTED
from stackroom.grid.columns import Column
from stackroom.grid.reading import CellReading, items_of
from stackroom.grid.values import AnswerType, GridCell
from stackroom.reader.amounts import Stated, ambiguities, read_amount, read_day, with_scale
from stackroom.reader.answers import is_verdict
from stackroom.reader.certainty import SURE
from stackroom.reader.checked import Checked
from stackroom.text.conventions import Conventions
from stackroom.text.dates import find_dates, parse_date
from stackroom.text.numbers import Number, find_numbers, parse_number
from stackroom.text.terms import words
from stackroom.text.units import Amount

_SILENT = "The passages closest to the question do not answer it."
_REVIEW = "Review it against its quotes."
_BY_CODE = Conventions(language="English", decimal_mark=".")


def as_cell(
    found: CellReading, column: Column, conventions: Conventions
) -> tuple[GridCell, AnswerType | None]:
    """With its type. In a column that has none, that is told by how the answer is written."""
    checked, question = found.checked, column.question
    if not checked.answer:
        return GridCell(question=question, status="not_found", reason=_SILENT), column.type
    worked = checked.calculation
    stated = Stated(
        text=checked.answer,
        quote=checked.deciding,
        conventions=_BY_CODE if worked else conventions,
        is_computed=bool(worked),
    )
    is_prose = column.intent.form in ("explain", "summary") and not worked
    answer = _in_sentences(checked) if is_prose else with_scale(stated)
    cell = GridCell(
        question=question,
        status="answered" if checked.certainty >= SURE else "doubtful",
        answer=answer,
        value=answer,
        certainty=round(checked.certainty, 3),
    )
    type = column.type or _as_written(stated)
    cell = _typed(cell, type, stated)
    notes = [
        _REVIEW * (cell.status == "doubtful"),
        cell.reason,
        worked.sentence if worked else "",
        *found.notes,
    ]
    return replace(cell, reason=" ".join(filter(None, notes)) or None), type


def with_amount(cell: GridCell, amount: Amount | Number) -> GridCell:
    figure = amount.figure
    value = int(figure) if figure == int(figure) else float(figure)
    return replace(cell, value=value, unit=amount.unit or None, scale=amount.scale)


def _in_sentences(checked: Checked) -> str:
    """A sentence that failed its checks gives way to its quotes."""
    said = (
        [fact.text] if fact.text and fact.support >= SUPPORTED else [q.body for q in fact.quotes]
        for fact in checked.facts
    )
    return " ".join(dict.fromkeys(text for texts in said for text in texts))


def _as_written(stated: Stated) -> AnswerType:
    """Bare digits may be a reference, whose leading zeros a number would lose."""
    if is_verdict(stated.text):
        return "yes/no"
    if (date := parse_date(stated.text, stated.conventions.date_order)) and date.date:
        return "date"
    amount = read_amount(stated) if parse_number(stated.text) else None
    return "number" if amount and (amount.unit or amount.scale) else "text"


def _typed(cell: GridCell, type: AnswerType, stated: Stated) -> GridCell:
    match type:
        case "yes/no":
            return _as_verdict(cell, stated.text)
        case "list":
            return replace(cell, value=items_of(stated.text))
        case "number":
            return _as_number(cell, stated)
        case "date":
            return _as_date(cell, stated)
    return cell


def _as_verdict(cell: GridCell, answer: str) -> GridCell:
    """Any text would count as true in a program, so what is neither has no value."""
    verdict = answer.partition(",")[0]
    if not is_verdict(verdict):
        return replace(cell, status="doubtful", value=None, reason="It is neither yes nor no.")
    (word,) = words(verdict)
    return replace(cell, answer=word + answer.removeprefix(verdict), value=word == "yes")


def _as_number(cell: GridCell, stated: Stated) -> GridCell:
    numbers, amount = _amounts(stated), read_amount(stated)
    # The year in "$5 million in 2019" only says when.
    figures = {n.figure for n in numbers if not n.may_be_a_year} or {n.figure for n in numbers}
    if not amount or len(figures) != 1:
        return replace(cell, reason="This is not one number, so it is kept as text.")
    cell, doubts = with_amount(cell, amount), ambiguities(numbers)
    return replace(cell, status="doubtful", reason=" ".join(doubts)) if doubts else cell


def _as_date(cell: GridCell, stated: Stated) -> GridCell:
    """The day in "30 days after 3 May 2021" is not the one that is meant."""
    day = None if _amounts(stated) else read_day(stated)
    if not (day and day.year and day.month and day.day):
        return replace(cell, reason="This is not one certain day, so it is kept as text.")
    return replace(cell, value=datetime.date(day.year, day.month, day.day))


def _amounts(stated: Stated) -> list[Number]:
    """Those of the answer, other than the figures of its dates."""
    dates = [date.span for date in find_dates(stated.text)]
    return [
        number
        for number in find_numbers(stated.text, stated.conventions.decimal_mark)
        if number.is_amount and not any(start <= number.span[0] < end for start, end in dates)
    ]
