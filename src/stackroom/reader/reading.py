"""The reading call: a question and its evidence, to an answer that names its quotes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import exp
from statistics import fmean

from stackroom.core.quotes import Quote
from stackroom.core.terms import holds_phrase
from stackroom.models.prompts import with_examples
from stackroom.models.roles import Message, Reader, ScoringChat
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
    characters: int  # Of a fact. One that runs on is cut, and gives way to its quotes.
    tokens: int


_TASKS: dict[Form, _Task] = {
    "value": _Task("answer", "a short answer", 3, 240, 200),
    "yes/no": _Task("answer", "yes or no", 3, 240, 200),
    "list": _Task("answer", "the whole list", 8, 300, 420),
    "explain": _Task("explain", "an explanation", 3, 400, 280),
    "summary": _Task("summary", "a summary", 8, 300, 420),
}
_FIRM_REFUSAL = 0.75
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
    reply, first = _reply(task, messages, evidence, chat, may_decline=task.prompt != "summary")
    # Made to list something, it lists every line.
    if reply.facts or not reply.search or first >= _FIRM_REFUSAL or intent.form == "list":
        return reply
    # It often declines by a narrow margin, and what it would have said is still to be checked.
    forced, _ = _reply(task, messages, evidence, chat, may_decline=False)
    return replace(forced, search=reply.search)


def _reply(
    task: _Task,
    messages: list[Message],
    evidence: Evidence,
    chat: ScoringChat,
    *,
    may_decline: bool,
) -> tuple[Reply, float]:
    """With the probability of its first token, which decides whether it answers."""
    grammar = _grammar(task, len(evidence.quotes), may_decline=may_decline)
    scored = chat.complete_scored(messages, max_tokens=task.tokens, grammar=grammar)
    text, scores = scored.completion.text, scored.log_probabilities or (0.0,)
    if not scored.completion.finished:  # Half a line could say something else than the whole.
        text = text.rpartition("\n")[0]
    answer, facts = _after("Answer:", text), _facts(text.partition("Answer:")[0], evidence)
    if not facts or (task.prompt == "answer" and not answer):
        return Reply(search=_after("Search:", text)), exp(scores[0])
    return Reply(
        answer=answer if task.prompt == "answer" else None,
        facts=facts,
        commitment=exp(scores[0]),
        confidence=exp(fmean(scores[1:] or scores)),
    ), exp(scores[0])


def look_up(
    question: str, quotes: Sequence[Quote], subject: Subject, view: View, reader: Reader
) -> Reply:
    """By the small reader, which copies a span, and leaves it to code to say from where."""
    reading = reader.read(question, plain(quotes, subject))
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


def plain(quotes: Sequence[Quote], subject: Subject) -> list[str]:
    """One text a passage, for models that take no layout."""
    order = list(dict.fromkeys(quote.passage for quote in quotes))
    ordered = sorted(quotes, key=lambda quote: (order.index(quote.passage), quote.span))
    runs = (list(run) for _, run in groupby(ordered, key=lambda quote: quote.passage))
    texts = []
    for first, *rest in runs:
        text = " ".join([first.in_context, *(quote.body for quote in rest)])
        unsaid = [n for n in subject.names_in(first.passage.content) if not holds_phrase(text, n)]
        texts.append(", ".join([*unsaid, text]))
    return texts


def _grammar(task: _Task, quotes: int, *, may_decline: bool) -> str:
    numbers = " | ".join(f'"{number}"' for number in range(1, quotes + 1))
    ending = r'[ \n] "Answer: " line' if task.prompt == "answer" else ""
    declining = '| "Not stated. Search: " line' if may_decline else ""
    return rf"""
root ::= fact ("\n" fact){{0,{task.facts - 1}}} {ending} {declining}
fact ::= ("[" ({numbers}) "]"){{1,4}} " " [^\n\[ ] [^\n]{{0,{task.characters}}}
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
            said = re.sub(r" ?\[\d+\]", "", said).strip()
            facts.append(Fact(cited, said))
    return tuple(dict.fromkeys(facts))
