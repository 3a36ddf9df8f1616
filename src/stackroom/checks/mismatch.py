"""Evidence that is about another year or identifier than the question is.

It matches in every other word, so it scores well, and a model answers from it.
"""

import re
from collections.abc import Sequence

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.retrieval.view import View
from stackroom.text.dates import years_in
from stackroom.text.names import find_names
from stackroom.text.terms import holds_phrase, words

_OPEN_ENDED = re.compile(
    r"\b(?i:since|from|until|before|after|by|effective)(?: [A-Z\d]\w*,?){0,2} \d{4}\b"
    r"|\b(?:present|onwards?|thereafter|(?:later|subsequent) years?)\b"
)
_SHORT = 5  # Words.
_CODE = re.compile(r"\b(?!FY)[A-Z]+-?\d[\dA-Z]*(?:-[\dA-Z]+)*\b")


def answers_another_question(
    question: str, answer: str, quotes: Sequence[Quote], view: View
) -> bool:
    """What was asked is nowhere near, and the answer stands beside something else of its kind."""
    if not re.search(r"\d", question):
        return False
    holding = [quote for quote in quotes if set(words(answer)) <= set(words(quote.body))]
    holding = holding or list(quotes)  # As for a yes, or an answer in other words.
    beside = "\n".join(quote.in_context for quote in holding)
    if len(answer.split()) <= _SHORT:  # The year or code that is the answer sets no scene.
        beside = beside.replace(answer, "")
    cited = (quote.passage for quote in quotes)
    bearing = [p for p in cited if any(_speaks_for(p, quote.passage) for quote in holding)]
    near = "\n".join(_setting(passage, view) for passage in bearing)
    return _other_code(question, beside, near) or _other_year(question, beside, near)


def _speaks_for(passage: Passage, holding: Passage) -> bool:
    """A row says for itself what it is about. Prose may lean on prose that shares a name."""
    if "table" in (passage.kind, holding.kind):
        return passage == holding
    names = find_names(passage.indexed)
    return passage.content == holding.content or any(
        holds_phrase(holding.indexed, n) for n in names
    )


def _setting(passage: Passage, view: View) -> str:
    date = view.store.contents.description(passage.content).date
    names = (name.doc for name in view.names(passage.content))
    return "\n".join([passage.indexed, str(date or ""), *names])


def _other_code(question: str, beside: str, near: str) -> bool:
    others = {_shape(code) for code in _CODE.findall(beside) if not holds_phrase(question, code)}
    return any(_shape(c) in others and not holds_phrase(near, c) for c in _CODE.findall(question))


def _other_year(question: str, beside: str, near: str) -> bool:
    given = years_in(beside)
    if not given or _OPEN_ENDED.search(f"{question}\n{beside}"):
        return False
    unmet = (
        year for year in years_in(question) - years_in(near) if not holds_phrase(near, str(year))
    )
    return any(not min(given) <= year <= max(given) for year in unmet)


def _shape(code: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[A-Z]+", "A", code))
