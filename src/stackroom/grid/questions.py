"""The grid's columns: read, checked, and each given a name."""

import os
from collections import Counter
from collections.abc import Sequence

from stackroom.batch.input_files import read_rows
from stackroom.core.errors import InputError
from stackroom.core.settings import PathLike
from stackroom.grid.values import AnswerType, GridQuestion
from stackroom.retrieval.query import checked
from stackroom.text.terms import words

MAX_QUESTIONS = 1_000
_SHOWN = 40  # Characters of a question, to say which one is refused.

Questions = PathLike | Sequence[str | GridQuestion]

_SPELLINGS: dict[AnswerType, tuple[str, ...]] = {
    "text": ("text", "string"),
    "number": ("number", "numeric", "integer", "amount", "currency", "percent", "percentage"),
    "date": ("date",),
    "yes/no": ("yes no", "yesno", "yes or no", "y n", "bool", "boolean", "true false"),
    "list": ("list",),
}


def load_questions(given: Questions) -> tuple[GridQuestion, ...]:
    if isinstance(given, str | os.PathLike):
        rows = read_rows(given, "question", ("name", "type"))
        columns = [_column(row["question"], row["name"], row["type"]) for row in rows]
    else:
        listed = (GridQuestion(each) if isinstance(each, str) else each for each in given)
        columns = [_column(each.question, each.name, each.type) for each in listed]
    if not 0 < len(columns) <= MAX_QUESTIONS:
        raise InputError(f"A grid takes 1 to {MAX_QUESTIONS:,} questions, not {len(columns):,}.")
    name, uses = Counter(["doc", *(column.name for column in columns)]).most_common(1)[0]
    if uses > 1:
        raise InputError(f"Two columns would be headed {name!r}. Drop one, or give it a name.")
    return tuple(columns)


def _column(question: str, name: str, spelling: str | None) -> GridQuestion:
    question = checked(question, f"question {question[:_SHOWN]!r}" if question else "question")
    spelt = " ".join(words(spelling or ""))
    given = next((type for type, known in _SPELLINGS.items() if spelt in known), None)
    if spelt and not given:
        raise InputError(
            f"The question {question!r} has the unknown type {spelling!r}. "
            f"Use one of: {', '.join(_SPELLINGS)}."
        )
    return GridQuestion(question, name.strip() or question, given)
