"""The reading call: a question and its evidence, to an answer that names its quotes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from math import exp
from statistics import fmean

from stackroom.core.quotes import Quote
from stackroom.core.terms import holds_phrase
from stackroom.models.prompts import with_examples
from stackroom.models.roles import Reader, ScoringChat
from stackroom.reader.answers import is_grounded, is_verdict
from stackroom.reader.evidence import Evidence, lay_out
from stackroom.reader.intent import Form, Intent
from stackroom.retrieval.compression import coverage
from stackroom.retrieval.subject import Subject
from stackroom.retrieval.view import View


@dataclass(frozen=True, slots=True)
class _Task:
    prompt: str
    wanted: str
    facts: int
    tokens: int


_TASKS: dict[Form, _Task] = {
    "value": _Task("answer", "a short answer", 4, 200),
    "yes/no": _Task("answer", "yes or no", 3, 200),
    "list": _Task("answer", "the whole list", 8, 420),
    "explain": _Task("explain", "an explanation", 3, 240),
    "summary": _Task("summary", "a summary", 5, 320),
}
_FACT = re.compile(r"^((?:\[\d+\] ?)+)(.+)$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Fact:
    quotes: tuple[Quote, ...]
    text: str | None = None  # In the model's words. A small reader writes none.
    support: float = 0.0  # Once it has been checked.


@dataclass(frozen=True, slots=True, kw_only=True)
class Reply:
    """With no facts, the evidence does not state the answer."""

    answer: str | None = None  # Short. An explanation has only its facts.
    facts: tuple[Fact, ...] = ()
    search: str | None = None  # What the model would look for instead.
    commitment: float = 0.0  # Its probability of answering rather than declining.
    confidence: float = 0.0  # The geometric mean of its tokens' probabilities.


def read(
    intent: Intent, quotes: Sequence[Quote], subject: Subject, view: View, chat: ScoringChat
) -> Reply:
    """Quotes that do not fit the model's window are left out, last first."""
    task = _TASKS[intent.form]
    asking = f"Question: {intent.question}\nWanted: {task.wanted}, in {intent.language}"
    for count in range(len(quotes), 0, -1):
        evidence = lay_out(quotes[:count], view, subject)
        messages = with_examples(__package__, task.prompt, f"{evidence.text}\n\n{asking}")
        if chat.room(messages) >= task.tokens:
            break
    else:
        return Reply()
    scored = chat.complete_scored(messages, max_tokens=task.tokens, grammar=_grammar(task, count))
    text = scored.completion.text
    if not scored.completion.finished:  # Half a line could say something else than the whole.
        text = text.rpartition("\n")[0]
    answer, facts = _after("Answer:", text), _facts(text, evidence)
    if not facts or (task.prompt == "answer" and not answer):
        return Reply(search=_after("Search:", text))
    scores = scored.log_probabilities or (0.0,)
    return Reply(
        answer=answer if task.prompt == "answer" else None,
        facts=facts,
        commitment=exp(scores[0]),
        confidence=exp(fmean(scores)),
    )


def look_up(question: str, quotes: Sequence[Quote], view: View, reader: Reader) -> Reply:
    """By the small reader, which copies a span, and leaves it to code to say from where."""
    reading = reader.read(question, plain(quotes))
    answer = reading.answer or ""
    holding = [quote for quote in quotes if is_grounded(answer, quote.in_context)]
    if not holding:
        return Reply()

    def fit(quote: Quote) -> tuple[bool, float]:
        verbatim = not is_verdict(answer) and holds_phrase(quote.body, answer)
        return verbatim, coverage(view, question, quote.in_context)

    return Reply(
        answer=answer,
        facts=(Fact((max(holding, key=fit),)),),
        commitment=1.0,
        confidence=reading.confidence,
    )


def plain(quotes: Sequence[Quote]) -> list[str]:
    """One text a passage, for models that take no layout."""
    order = list(dict.fromkeys(quote.passage for quote in quotes))
    ordered = sorted(quotes, key=lambda quote: (order.index(quote.passage), quote.span))
    runs = (list(run) for _, run in groupby(ordered, key=lambda quote: quote.passage))
    return [" ".join([first.in_context, *(q.body for q in rest)]) for first, *rest in runs]


def _grammar(task: _Task, quotes: int) -> str:
    numbers = " | ".join(f'"{number}"' for number in range(1, quotes + 1))
    ending = r'"\nAnswer: " line' if task.prompt == "answer" else ""
    declining = '| "Not stated. Search: " line' if task.prompt != "summary" else ""
    return rf"""
root ::= fact ("\n" fact){{0,{task.facts - 1}}} {ending} {declining}
fact ::= ("[" ({numbers}) "]"){{1,4}} " " line
line ::= [^\n\[ ] [^\n]*
"""


def _after(label: str, text: str) -> str | None:
    return text.partition(label)[2].partition("\n")[0].strip() or None


def _facts(text: str, evidence: Evidence) -> tuple[Fact, ...]:
    """A model server may ignore the grammar, and cite a line that is not there."""
    facts = []
    for marks, said in _FACT.findall(text):
        numbers = sorted({int(number) for number in re.findall(r"\d{1,6}", marks)})
        cited = tuple(evidence.quotes[n - 1] for n in numbers if 0 < n <= len(evidence.quotes))
        if cited:
            facts.append(Fact(cited, re.sub(r" ?\[\d+\]", "", said).strip()))
    return tuple(dict.fromkeys(facts))
