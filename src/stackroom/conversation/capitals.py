"""Giving names their capitals back, since that is how follow-ups tell them from other words."""

import re

from stackroom.index.lexical import LexicalQuery
from stackroom.memory.graph import names_in
from stackroom.retrieval.query import parse_query
from stackroom.retrieval.view import View

_PASSAGES = 10


def capitalised(question: str, view: View) -> str:
    """As the library's closest passages spell it, if it was typed in lower case."""
    if not question[1:].islower():
        return question
    found = view.store.lexical.search(
        LexicalQuery(optional=parse_query(question).phrases), _PASSAGES
    )
    passages = view.store.passages.get(id for id, _ in found).values()
    text = "\n".join(passage.text for passage in passages)
    for name in sorted(names_in(text), key=len):
        spelled, lower = (rf"\b{re.escape(form)}\b" for form in (name, name.lower()))
        # One word may owe its capital to opening a sentence or a cell.
        certain = not name.isalpha() or re.search(rf"[a-z,] {spelled}", text)
        if certain and not re.search(lower, text):
            question = re.sub(lower, name, question, flags=re.IGNORECASE)
    return question
