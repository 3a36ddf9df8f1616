"""What a question asks for, as the chat model understands it before any search."""

import re
from dataclasses import dataclass, replace
from typing import Literal, cast, get_args

from stackroom.models.prompts import with_examples
from stackroom.models.roles import Chat, ScoringChat
from stackroom.reader.calculation import Comparison
from stackroom.reader.instructions import split_instructions
from stackroom.text.languages import corrected
from stackroom.text.names import names_within
from stackroom.text.terms import holds_phrase, key_terms, words

# "many" counts, totals or picks among rows or documents, and "contents" asks what the library has.
Form = Literal[
    "value", "list", "yes/no", "explain", "summary", "calculate", "many", "contents", "picture"
]

BLANK = "#"  # In the question for each subject.
_TOKENS = 96
_MAY_BE_A_FIGURE = 0.35
_FORMS, _COMPARISONS = (" | ".join(f'"{w}"' for w in get_args(each)) for each in (Form, Comparison))
_GRAMMAR = rf"""
root ::= [A-Z] [a-z]+ " | " (({_FORMS}) " | " field | ({_COMPARISONS}) " | " field "| " field)
field ::= [^\n|]+
"""


@dataclass(frozen=True, slots=True, kw_only=True)
class Parts:
    """A comparison of the answers that one question has for each of several subjects."""

    comparison: Comparison
    subjects: tuple[str, ...]
    question: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Intent:
    question: str
    language: str = "English"
    form: Form = "value"
    names: tuple[str, ...] = ()
    parts: Parts | None = None
    operands: tuple[str, ...] = ()  # What a calculation has to look up, or a picture shows.
    instructions: str = ""  # On how to answer. A reading sees them, and no search does.


def interpret(typed: str, chat: ScoringChat | None) -> Intent:
    question, instructions = split_instructions(typed, chat) if chat else (typed, "")
    intent = replace(_classified(question, chat), instructions=instructions)
    if chat and intent.form == "calculate" and not _wants_one_figure(question, chat):
        return replace(intent, form="explain")
    return intent


def _wants_one_figure(question: str, chat: ScoringChat) -> bool:
    """Asked for a formula, a model writes one, even to say how two things compare."""
    request = f'"{question}"\nDoes it ask for just one figure?'
    messages = with_examples(__package__, "one_figure", request)
    return chat.room(messages) <= 0 or chat.chance_of_yes(messages) >= _MAY_BE_A_FIGURE


def _classified(question: str, chat: Chat | None) -> Intent:
    """With no model to ask, or no usable reply, it is taken for a plain look-up."""
    messages = with_examples(__package__, "intent", question)
    if chat and chat.room(messages) >= _TOKENS:
        reply = chat.complete(messages, max_tokens=_TOKENS, grammar=_GRAMMAR)
        fields = [field.strip() for field in reply.text.partition("\n")[0].split("|")]
        if len(fields) in (3, 4) and fields[0].isalpha():
            return _parsed(question, *fields)
    return Intent(question=question, names=tuple(names_within(question)))


def _parsed(question: str, language: str, form: str, listed: str, each: str = "") -> Intent:
    """The names that the model lists must come from the question."""
    given = [name.strip() for name in listed.split(";") if key_terms(name)]
    asked = set(words(question))
    names = tuple(dict.fromkeys(name for name in given if asked.issuperset(words(name))))
    language, parts, operands = corrected(language, question), None, list[str]()
    if form in ("calculate", "picture"):
        names, operands = (), [each for each in given if each != "none"]
    elif form in get_args(Comparison):
        if len(names) == 1:  # The model may join its two subjects as the question does.
            names = tuple(re.split(" and | or ", names[0], maxsplit=1))
        each = each if BLANK in each else _blanked(each, names)
        is_of_one = each.count(BLANK) == 1 and not any(holds_phrase(each, name) for name in names)
        if is_of_one and len(names) > 1:
            parts = Parts(comparison=cast(Comparison, form), subjects=names, question=each)
        elif len(names) < 2 and form != "same":  # It has not said among what to pick.
            form, names = "many", ()
    return Intent(
        question=question,
        language=language,
        form=cast(Form, form) if form in get_args(Form) else "value",
        names=_with_spelt(names, question) if language == "English" else names,
        parts=parts,
        operands=tuple(dict.fromkeys(operands)),
    )


def _blanked(question: str, subjects: tuple[str, ...]) -> str:
    """The model may spell all the subjects out where the blank should be."""
    if not subjects or not all(subject in question for subject in subjects):
        return question
    start = min(map(question.index, subjects))
    end = max(question.index(subject) + len(subject) for subject in subjects)
    return question[:start] + BLANK + question[end:]


def _with_spelt(listed: tuple[str, ...], question: str) -> tuple[str, ...]:
    """A small model drops names and pads them, so capitals decide wherever there are any."""
    spelt = names_within(question)
    known = key_terms(" ".join(spelt))
    return (*spelt, *(name for name in listed if not key_terms(name) & known))
