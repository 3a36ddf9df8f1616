"""Sub-questions from the chat model."""

import re
from collections.abc import Sequence

from stackroom.models.prompts import render
from stackroom.models.roles import Chat, Message

_TOKENS = 32
_GRAMMAR = r"""
root ::= ("Who" | "What" | "When" | "Where" | "Which" | "How") " " [^?\n]+ "?"
"""
_EXAMPLES = (
    (
        "In which town was the designer of the Marl Bridge born?",
        "The Marl Bridge was designed by Oda Fenn.",
        "Where was Oda Fenn born?",
    ),
    ("When was the firm that insures Mill 4 founded?", "", "Which firm insures Mill 4?"),
)


def propose(chat: Chat, question: str, known: Sequence[str]) -> str | None:
    # The same opening every time, so that the model reads it only once.
    opening = [Message("system", render(__package__, "propose_system"))]
    for example, facts, reply in _EXAMPLES:
        opening += [_asking(example, [facts]), Message("assistant", reply)]
    for first in range(len(known) + 1):
        messages = [*opening, _asking(question, known[first:])]
        if chat.room(messages) >= _TOKENS:
            reply_made = chat.complete(messages, max_tokens=_TOKENS, grammar=_GRAMMAR)
            # A model server may ignore the grammar.
            is_one_question = re.fullmatch(r"[^?\n]+\?", reply_made.text)
            return reply_made.text if reply_made.finished and is_one_question else None
    return None


def _asking(question: str, known: Sequence[str]) -> Message:
    return Message("user", render(__package__, "propose", question=question, known=" ".join(known)))
