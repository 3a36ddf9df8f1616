"""An excerpt's tasks, each with the very prompt and grammar that the product would send."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from sys import maxsize
from types import SimpleNamespace
from typing import Literal, NoReturn, cast

from stackroom.models.roles import Chat, Message, Models
from stackroom.reader.evidence import lay_out, setting
from stackroom.reader.intent import Intent
from stackroom.reader.reading import read
from stackroom.retrieval.subject import Subject
from stackroom.retrieval.view import View
from stackroom.text.terms import holds_phrase, key_terms
from stackroom.tuning.excerpts import Excerpt
from stackroom.tuning.questions import Question
from stackroom.writer.drafting import Drafter, retellings

Kind = Literal["read", "withheld", "write"]


@dataclass(frozen=True, slots=True)
class Call:
    messages: Sequence[Message]
    max_tokens: int
    grammar: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Task:
    kind: Kind
    call: Call
    intent: Intent
    quotes: Excerpt  # As the prompt numbers them.
    answer: str = ""


def tasks_of(excerpt: Excerpt, question: Question | None, view: View, chat: Chat) -> list[Task]:
    """Without any that the model's window has no room for."""
    passage, subject = excerpt[0].passage, Subject()
    language = view.store.contents.description(passage.content).language or "English"
    tasks = []

    def add(
        kind: Kind, intent: Intent, quotes: Excerpt, step: Callable[[Models], object], answer: str
    ) -> None:
        if call := _first_call(step, chat):
            shown = lay_out(quotes, view, subject).quotes
            tasks.append(Task(kind=kind, call=call, intent=intent, quotes=shown, answer=answer))

    def add_reading(kind: Kind, question: Question, quotes: Excerpt) -> None:
        intent = Intent(question=question.text, language=language)

        def step(models: Models) -> None:
            assert models.reading_chat
            read(intent, quotes, subject, view, models.reading_chat)

        add(kind, intent, quotes, step, question.answer)

    if question:
        add_reading("read", question, excerpt)
        # Even a part of the answer, as a surname, may let it be read from another line.
        telling = key_terms(question.answer) - key_terms(question.text)
        rest = tuple(quote for quote in excerpt if not telling & key_terms(quote.body))
        if tasks and rest and not holds_phrase(lay_out(rest, view, subject).text, question.answer):
            add_reading("withheld", question, rest)

    brief = Intent(question=setting(passage, view), language=language, form="summary")

    def write(models: Models) -> None:
        Drafter(brief=brief, subject=subject, view=view, models=models).retold(lines)

    if lines := tuple(next(retellings(excerpt, view), ())):
        add("write", brief, lines, write, "")
    return tasks


class _Stop(Exception):
    def __init__(self, call: Call | None) -> None:
        self.call = call


def _first_call(step: Callable[[Models], object], chat: Chat) -> Call | None:
    """Run a step of the product up to its first call of the chat model."""

    def complete(messages: Sequence[Message], *, max_tokens: int, grammar: str) -> NoReturn:
        fits = chat.room(messages) >= max_tokens
        raise _Stop(Call(messages, max_tokens, grammar) if fits else None)

    # Told that all fits, a step goes straight to its call, and needs no other model.
    listener = SimpleNamespace(room=lambda _: maxsize, complete=complete, complete_scored=complete)
    try:
        step(cast(Models, SimpleNamespace(reading_chat=listener)))
    except _Stop as stop:
        return stop.call
    return None
