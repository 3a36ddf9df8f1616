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
_ASKED = ("which", "count", "list")  # The others name a value, lest its question keep "lowest".
_GRAMMAR = r"""
root ::= "one fact" | "each " field "| " (({}) " | " field | ({}) " | its " field)
field ::= [^\n|]+
""".format(
    *(
        " | ".join(f'"{how}"' for how in get_args(Combination) if (how in _ASKED) is is_asked)
        for is_asked in (True, False)
    )
)


@dataclass(frozen=True, slots=True, kw_only=True)
class ForEach:
    kind: str  # Of the documents, as "roofing quote".
    combination: Combination
    question: str


def as_question_for_each(question: str, chat: Chat) -> ForEach | None:
    """None if the model takes it for a question about one fact."""
    messages = with_examples(__package__, "each_document", question)
    if chat.room(messages) < _TOKENS:
        return None
    reply = chat.complete(messages, max_tokens=_TOKENS, grammar=_GRAMMAR)
    fields = [field.strip() for field in reply.text.partition("\n")[0].split("|")]
    if not reply.finished or len(fields) != 3 or fields[1] not in get_args(Combination):
        return None
    kind, how, asked = fields
    asked = asked if how in _ASKED else f"What is the {asked.removeprefix('its ').rstrip('?')}?"
    return ForEach(
        kind=kind.removeprefix("each "), combination=cast(Combination, how), question=asked
    )
