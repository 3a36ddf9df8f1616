"""A question about many documents, as one question to put to each and a way to combine them."""

from dataclasses import dataclass
from typing import Literal, cast, get_args

from stackroom.models.prompts import with_examples
from stackroom.models.roles import Chat

# "which" and "count" put a question that each document answers with yes or no.
Combination = Literal[
    "which", "count", "list", "least", "greatest", "earliest", "latest", "sum", "average"
]

_TOKENS = 80
_GRAMMAR = rf"""
root ::= "one" | field "| " ({" | ".join(f'"{w}"' for w in get_args(Combination))}) " | " field
field ::= [^\n|]+
"""


@dataclass(frozen=True, slots=True, kw_only=True)
class Survey:
    kind: str  # Of the documents, as "roofing quote".
    combination: Combination
    question: str


def as_survey(question: str, chat: Chat) -> Survey | None:
    """None if the model takes it for a question about one fact."""
    messages = with_examples(__package__, "survey", question)
    if chat.room(messages) < _TOKENS:
        return None
    reply = chat.complete(messages, max_tokens=_TOKENS, grammar=_GRAMMAR)
    fields = [field.strip() for field in reply.text.partition("\n")[0].split("|")]
    if not reply.finished or len(fields) != 3 or fields[1] not in get_args(Combination):
        return None
    return Survey(kind=fields[0], combination=cast(Combination, fields[1]), question=fields[2])
