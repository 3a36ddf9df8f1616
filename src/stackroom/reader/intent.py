"""What a question asks for, as the chat model understands it before any search."""

from dataclasses import dataclass
from typing import Literal, cast, get_args

from stackroom.core.names import find_names
from stackroom.core.terms import key_terms, words
from stackroom.models.prompts import with_examples
from stackroom.models.roles import Chat
from stackroom.reader.calculation import Operation

Form = Literal["value", "list", "yes/no", "explain", "summary"]

BLANK = "#"  # In a step: the answer to the step before, or the subject.
_TOKENS = 96
_FORMS = " | ".join(f'"{form}"' for form in get_args(Form) + get_args(Operation))
_GRAMMAR = rf"""
root ::= [A-Z] [a-z]+ " | " ({_FORMS}) " | " [^\n|]+ ("\n" [^\n]+){{0,4}}
"""


@dataclass(frozen=True, slots=True, kw_only=True)
class Intent:
    question: str
    language: str = "English"
    form: Form = "value"
    names: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()  # Simple questions that lead to the answer, if it takes several.
    operation: Operation | None = None  # On the last step's answer for each of `subjects`.
    subjects: tuple[str, ...] = ()


def interpret(question: str, chat: Chat | None) -> Intent:
    """With no model to ask, or no usable reply, it is taken for a plain look-up."""
    messages = with_examples(__package__, "intent", question)
    if chat and chat.room(messages) >= _TOKENS:
        reply = chat.complete(messages, max_tokens=_TOKENS, grammar=_GRAMMAR)
        head, *steps = [line.strip() for line in reply.text.splitlines() if line.strip()] or [""]
        if len(fields := [field.strip() for field in head.split("|")]) == 3:
            language, form, listed = fields
            return _parsed(question, language, form, listed, steps if reply.finished else [])
    # Any first word has a capital, so by itself it makes no name.
    names = [name for name in find_names(question) if name != question.split()[0].rstrip(",:")]
    return Intent(question=question, names=tuple(names))


def _parsed(question: str, language: str, form: str, listed: str, steps: list[str]) -> Intent:
    """Whatever the model lists must come from the question."""
    given = (name.strip() for name in listed.split(";"))
    asked = set(words(question))
    names = tuple(dict.fromkeys(n for n in given if key_terms(n) and asked.issuperset(words(n))))
    chained = bool(steps) and all(BLANK in step for step in steps[1:])
    if form in get_args(Operation) and chained and BLANK in steps[0] and len(names) > 1:
        return Intent(
            question=question,
            language=language,
            names=names,
            steps=tuple(steps),
            operation=cast(Operation, form),
            subjects=names,
        )
    return Intent(
        question=question,
        language=language,
        form=cast(Form, form) if form in get_args(Form) else "value",
        names=names,
        steps=tuple(steps) if chained and len(steps) > 1 and BLANK not in steps[0] else (),
    )
