"""The grid's columns: read, checked, and each given a name and a type."""

import os
import re
from collections import Counter
from collections.abc import Sequence

from stackroom.batch.grid.values import AnswerType, GridQuestion
from stackroom.batch.tables import read_rows
from stackroom.core.errors import InputError
from stackroom.core.settings import PathLike
from stackroom.core.terms import words
from stackroom.reader.answers import is_polar
from stackroom.research.typed_lists import unmarked
from stackroom.retrieval.query import checked

MAX_QUESTIONS = 1_000
_SHOWN = 40  # Characters of a question, to say which one is refused.

Questions = PathLike | Sequence[str | GridQuestion]

_SPELLINGS: dict[AnswerType, tuple[str, ...]] = {
    "text": ("text", "string"),
    "number": ("number", "numeric", "integer", "amount", "currency", "percent", "percentage"),
    "date": ("date",),
    "yes/no": ("yes no", "yesno", "yes or no", "y n", "bool", "boolean", "true false"),
}
_YES_OR_NO = re.compile(r" ?[(\[]y(?:es)? ?(?:/|or) ?no?[)\]]", re.IGNORECASE)
_A_CLAUSE = re.compile(r"(?!wh|how\b)[\w -]+ (?:clause|provision)\??", re.IGNORECASE)
_DATE = re.compile(r"dates?|deadline|when")
_NUMBER = re.compile(
    r"(?:amount|sum|total|price|cost|fee|rent|hire|salary|rate|ratio|margin|percent(?:age)?"
    r"|value|revenue|sale|income|profit|loss|earning|asset|debt|cash|expense|expenditure|dividend"
    r"|turnover|balance|deposit|count|headcount|cap|year)s?|liabilities|ebitda|eps|capex"
)
_MEASURE = re.compile(r"\bhow (?:many|much|long|old|big|large|tall|high|deep|far)\b", re.I)
_NOT_A_THING = re.compile(r"(?:who|whom|whose|where|why|how)\b", re.IGNORECASE)
# What is asked for is the last word of the first phrase: "the price" in "the price of the lease".
_OPENING = re.compile(r"^(?:(?:on|by|in|at|from|until) )?(?:what|which)(?: is| was| are| were)? ")
_PHRASE_END = re.compile(
    r" (?:of|for|in|on|at|to|per|under|from|that|which|as|is|was|are|were|does|do|did|will|shall"
    r"|must|payable|due|paid|attributable)\b"
)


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


def as_asked(question: str) -> str:
    """Without the number and the "(Y/N)" that it has on a checklist."""
    bare = _YES_OR_NO.sub("", unmarked(question))
    return bare if words(bare) else question


def _column(question: str, name: str, spelling: str | None) -> GridQuestion:
    question = checked(question, f"question {question[:_SHOWN]!r}" if question else "question")
    spelt = " ".join(words(spelling or ""))
    given = next((type for type, known in _SPELLINGS.items() if spelt in known), None)
    if spelt and not given:
        raise InputError(
            f"The question {question!r} has the unknown type {spelling!r}. "
            f"Use one of: {', '.join(_SPELLINGS)}."
        )
    return GridQuestion(question, name.strip() or question, given or _inferred(question))


def _inferred(typed: str) -> AnswerType:
    question = as_asked(typed)
    if _YES_OR_NO.search(typed) or is_polar(question) or _A_CLAUSE.fullmatch(question):
        return "yes/no"
    if _MEASURE.search(question):
        return "number"
    if _NOT_A_THING.match(question):
        return "text"
    said = " ".join(words(re.sub(r"\(.*?\)", "", question))) or question
    if re.match(r"(?:\w+ )?when\b", said):
        return "date"
    if re.search(r"\bnumber of\b", said):  # Whereas an invoice's number is only its name.
        return "number"
    said = re.sub(r"(?: fy)? \d+$", "", said)
    head = _PHRASE_END.split(_OPENING.sub("", said))[0].split()[-1]
    return "date" if _DATE.fullmatch(head) else "number" if _NUMBER.fullmatch(head) else "text"
