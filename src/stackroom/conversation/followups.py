"""Having the chat model turn a follow-up into a question that stands alone."""

from collections.abc import Sequence
from dataclasses import dataclass

from stackroom.core.errors import InputError
from stackroom.models.prompts import with_examples
from stackroom.models.roles import Chat
from stackroom.text.names import names_within
from stackroom.text.terms import key_terms, words

_SPARE_TOKENS = 64  # Beyond those of the follow-up itself.
_ANSWER_CHARACTERS = 200
_GRAMMAR = r"root ::= [^\n]+"


@dataclass(frozen=True, slots=True)
class Turn:
    question: str
    answer: str | None


def resolve(question: str, turns: Sequence[Turn], chat: Chat) -> str:
    """A question that stands alone, or that cannot be completed safely, is returned as it is."""
    tokens = _SPARE_TOKENS + len(question.encode(errors="replace")) // 2
    for first in range(len(turns)):
        told = "".join(
            f"Q: {turn.question}\nA: {(turn.answer or 'not found')[:_ANSWER_CHARACTERS]}\n"
            for turn in turns[first:]
        )
        messages = with_examples(__package__, "complete", f"{told}Last message: {question}")
        if chat.room(messages) >= tokens:
            reply = chat.complete(messages, max_tokens=tokens, grammar=_GRAMMAR)
            if reply.finished and _is_faithful(reply.text, question, turns):
                return question if words(reply.text) == words(question) else reply.text
            break
    if not key_terms(question):
        raise InputError(f"Cannot tell what {question!r} refers to. Ask it as a whole question.")
    return question


def _is_faithful(rewrite: str, typed: str, turns: Sequence[Turn]) -> bool:
    """It keeps the names and numbers that were typed, invents none, and is no mere repeat."""
    said = key_terms(" ".join([typed, *(f"{t.question} {t.answer or ''}" for t in turns)]))
    return (
        bool(words(rewrite))
        and "\n" not in rewrite
        and _particulars(typed) <= key_terms(rewrite)
        and _particulars(rewrite) <= said
        and (words(rewrite) != words(turns[-1].question) or key_terms(typed) <= key_terms(rewrite))
    )


def _particulars(text: str) -> set[str]:
    numbers = {term for term in key_terms(text) if term[0].isdigit()}
    return key_terms(" ".join(names_within(text))) | numbers
