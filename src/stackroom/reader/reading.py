"""The reading call: a question and its evidence, to an answer that names its quotes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby
from math import exp
from statistics import fmean
from typing import get_args

from stackroom.checks.grounding import copied
from stackroom.core.quotes import Quote
from stackroom.models.prompts import with_examples
from stackroom.models.roles import Message, Reader, ScoringChat
from stackroom.reader.answers import is_grounded, is_verdict
from stackroom.reader.calculation import Calculation
from stackroom.reader.evidence import Evidence, lay_out, spelt_out
from stackroom.reader.formulas import Operands, formula_grammar, operands_in, work_out
from stackroom.reader.intent import Form, Intent
from stackroom.reader.lines import cited_sentences, sentences_rule
from stackroom.retrieval.compression import coverage
from stackroom.retrieval.subject import Subject
from stackroom.retrieval.view import View
from stackroom.text.dates import find_dates
from stackroom.text.numbers import DecimalMark, find_numbers, parse_number
from stackroom.text.terms import holds_phrase
from stackroom.text.units import is_money


@dataclass(frozen=True, slots=True)
class _Task:
    prompt: str
    wanted: str
    facts: int
    characters: int  # Of a fact. One that runs on is cut, and gives way to its quotes.
    tokens: int


_TASKS: dict[Form, _Task] = {
    "value": _Task("answer", "a short answer", 3, 240, 200),
    "many": _Task("answer", "a short answer", 3, 240, 200),
    "picture": _Task("answer", "a short answer", 3, 240, 200),
    "calculate": _Task("answer", "a formula, unless a line states the result", 4, 240, 260),
    "yes/no": _Task("answer", "yes or no", 3, 240, 200),
    "list": _Task("answer", "a list", 6, 300, 380),
    "explain": _Task("explain", "an explanation", 3, 400, 280),
    "summary": _Task("summary", "a summary", 8, 300, 420),
}
_MAY_COMPUTE = ("value", "calculate", "many")
_IN_WORDS = ("yes/no", "explain")
_DECLINING = "Not stated"
_OF_ANOTHER_PERIOD = 0.7
_FIRM_REFUSAL = 0.75
_SEARCH_CHARACTERS = 120  # Or it runs on into an essay.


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
    calculation: Calculation | None = None  # Of its formula, which gave the answer.
    is_unsound: bool = False  # It gave a formula that could not be worked out.
    is_reluctant: bool = False  # It declined, and was then made to answer.
    search: str | None = None  # What the model would look for instead.
    commitment: float = 0.0  # Its probability of answering rather than declining.
    confidence: float = 0.0  # The geometric mean of its tokens' probabilities.


def read(
    intent: Intent, quotes: Sequence[Quote], subject: Subject, view: View, chat: ScoringChat
) -> Reply:
    """Quotes that do not fit the model's window are left out, last first."""
    rows = (quote for quote in quotes if quote.passage.kind == "table")
    if intent.form == "calculate" and any(copied(intent.question, [r.body]) == 1 for r in rows):
        intent = replace(intent, form="value")  # It names a row, such as "Average shares".
    task = _TASKS[intent.form]
    question = f"{intent.question} {intent.instructions}".rstrip()
    asking = f"Question: {question}\nWanted: {task.wanted}, in {intent.language}"
    for count in range(len(quotes), 0, -1):
        evidence = lay_out(quotes[:count], view, subject, with_changes=intent.form in _IN_WORDS)
        messages = with_examples(__package__, task.prompt, f"{evidence.text}\n\n{asking}")
        if chat.room(messages) >= task.tokens:
            break
    else:
        return Reply()
    # Unasked, a small model takes any two cells of a row for a sum, but seldom does so in prose.
    prose = [q for q in evidence.quotes if q.passage.kind == "text" and intent.form in _MAY_COMPUTE]
    operands = operands_in(evidence.quotes if intent.form == "calculate" else prose, view)
    call = _Call(task, messages, evidence, operands, question, chat)
    reply, first = call.reply(may_decline=task.prompt != "summary")
    # It often declines by a narrow margin, and what it would have said is still to be checked.
    # But made to list something, it lists every line.
    if not reply.facts and reply.search and first < _FIRM_REFUSAL and intent.form != "list":
        reply = replace(call.reply(may_decline=False)[0], search=reply.search, is_reluctant=True)
    if reply.is_unsound:
        reply = replace(call, operands={}).reply(may_decline=True)[0]
    if len(operands) > 1 and (said := _own_sum(reply, evidence)):
        # With no more sentences than it had, or it writes "Answer" in one and runs on.
        call = replace(call, task=replace(task, facts=len(reply.facts)))
        reply = call.reply(may_decline=False, may_state=False)[0]
        if intent.form != "calculate" and not _is_near(said, reply):
            return Reply()  # The number was no sum, but made up.
    return _as_printed(reply)


def _own_sum(reply: Reply, evidence: Evidence) -> Decimal | None:
    """The one number that it answers with, if the evidence has that in no spelling."""
    said = find_numbers(reply.answer or "")
    if (
        reply.calculation
        or len(said) != 1
        or said[0].may_be_a_year
        or find_dates(reply.answer or "")
    ):
        return None
    held = (
        number for mark in get_args(DecimalMark) for number in find_numbers(evidence.text, mark)
    )
    figure = abs(said[0].figure)
    return None if any(figure in (abs(n.figure), abs(n.value)) for n in held) else figure


def _is_near(said: Decimal, computed: Reply) -> bool:
    numbers = find_numbers(computed.answer or "")
    return any(said / 2 <= abs(each) <= said * 2 for n in numbers for each in (n.figure, n.value))


def _as_printed(reply: Reply) -> Reply:
    """A model puts a currency of its own choosing before a number."""
    said = parse_number(reply.answer or "")
    if reply.calculation or not said or said.scale or not is_money(said.unit):
        return reply
    cited = (n for fact in reply.facts for quote in fact.quotes for n in find_numbers(quote.text))
    same = [number for number in cited if number.figure == said.figure and number.unit != "%"]
    is_right = not same or any(number.unit == said.unit for number in same)
    return reply if is_right else replace(reply, answer=same[0].text)


@dataclass(frozen=True, slots=True)
class _Call:
    task: _Task
    messages: list[Message]
    evidence: Evidence
    operands: Operands
    question: str
    chat: ScoringChat

    def reply(self, *, may_decline: bool, may_state: bool = True) -> tuple[Reply, float]:
        """With the probability of its first token, which decides whether it answers."""
        task, grammar = self.task, self._grammar(may_decline, may_state)
        scored = self.chat.complete_scored(self.messages, max_tokens=task.tokens, grammar=grammar)
        text, scores = scored.completion.text, scored.log_probabilities or (0.0,)
        if not scored.completion.finished:  # Half a line could say something else than the whole.
            text = text.rpartition("\n")[0]
        facts = _facts(re.split("Answer:|Formula:", text)[0], self.evidence)
        answer, calculation = _after("Answer:", text), None
        if formula := _after("Formula:", text):
            cited = [quote for fact in facts for quote in fact.quotes]
            calculation = work_out(formula, self.operands, cited, self.question)
        if calculation and formula and self._is_made_up(calculation, formula):
            (stated,) = calculation.operands
            answer, facts, calculation = stated.text, (Fact((stated.quote,)),), None
        if calculation:
            answer = calculation.answer
            noted = " ".join(fact.text or "" for fact in facts)
            facts = (Fact(tuple(dict.fromkeys(o.quote for o in calculation.operands)), noted),)
        if not facts or (task.prompt == "answer" and (answer or _DECLINING).startswith(_DECLINING)):
            declined = Reply(search=_after("Search:", text), is_unsound=bool(formula))
            return declined, 1.0 if facts else exp(scores[0])
        return Reply(
            answer=answer if task.prompt == "answer" else None,
            facts=facts,
            calculation=calculation,
            commitment=exp(scores[0]),
            confidence=exp(fmean(scores[1:] or scores)),
        ), exp(scores[0])

    def _is_made_up(self, calculation: Calculation, formula: str) -> bool:
        """Asked for a formula, a model multiplies even a figure that answers as it stands."""
        (stated, *others), question = calculation.operands, self.question
        used, asked = ({n.value for n in find_numbers(text)} for text in (formula, question))
        if others or used & asked:
            return False
        source = f"Source: {spelt_out(stated.quote)}"
        request = f"{source}\nQuestion: {question}\nMust {stated.text} be converted?"
        messages = with_examples(__package__, "other_period", request)
        fits = self.chat.room(messages) > 0
        return fits and self.chat.chance_of_yes(messages) < _OF_ANOTHER_PERIOD

    def _grammar(self, may_decline: bool, may_state: bool) -> str:
        task = self.task
        # After a sentence that was cut short, the model takes whichever word goes on with it.
        endings = [r'[ \n] "Answer: " line'] * may_state
        endings += [r'"\nFormula: " formula'] * bool(self.operands)
        ending = f"({' | '.join(endings)})" if task.prompt == "answer" else ""
        declining = f'| "{_DECLINING}. Search: " search' if may_decline else ""
        return rf"""
root ::= sentences {ending} {declining}
{sentences_rule(len(self.evidence.quotes), task.facts, task.characters)}
line ::= [^\n\[ ] [^\n]*
search ::= [^\n\[ ] [^\n]{{0,{_SEARCH_CHARACTERS}}}
{formula_grammar(self.operands, self.question) if self.operands else ""}"""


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


def _after(label: str, text: str) -> str | None:
    return text.partition(label)[2].partition("\n")[0].strip() or None


def _facts(text: str, evidence: Evidence) -> tuple[Fact, ...]:
    return tuple(
        Fact(tuple(evidence.quotes[line] for line in lines), said)
        for said, lines in cited_sentences(text, len(evidence.quotes))
    )
