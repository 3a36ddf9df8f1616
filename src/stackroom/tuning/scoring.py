"""A reply's score from 0 to 1. A copied line, a wrong answer and a needless refusal all get 0."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, harmonic_mean

from stackroom.checks.merging import moves_a_figure
from stackroom.checks.support import SUPPORTED
from stackroom.core.quotes import Quote
from stackroom.models.roles import Models
from stackroom.models.runtimes.gguf.tunable_chat import TunableChat
from stackroom.reader.evidence import spelt_out
from stackroom.reader.lines import cited_sentences
from stackroom.reader.reading import Fact
from stackroom.reader.weighing import Weighing
from stackroom.retrieval.subject import Subject
from stackroom.retrieval.view import View
from stackroom.text.terms import agree, holds_phrase, key_terms, words
from stackroom.tuning.tasks import Task
from stackroom.writer.drafting import is_a_retelling

_RUN = 4  # Words in a row, from which they count as copied.
_OWN_WORDS, _COPY = 0.6, 0.9  # A sentence loses its worth between these shares of copied words.
_PASSING = 0.5  # Of that worth.
_ENOUGH = 0.5  # Of the quotes' terms, for a retelling.
_PADDING = 4  # Words that an answer may have beyond the known one.
_BARE_ANSWER = 0.4  # What a right answer earns without a sound sentence.


@dataclass(frozen=True, slots=True, kw_only=True)
class Grade:
    score: float = 0.0
    passes: bool = False  # It is right, and each sentence is supported, new and no copy.
    copied: float | None = None  # The share of its sentences' words. None if it has none.


@dataclass(frozen=True, slots=True)
class Scorer:
    view: View
    models: Models
    chat: TunableChat  # Judges other languages than English, always without an adapter.

    def mark(self, task: Task, text: str, *, finished: bool) -> Grade:
        body, _, answer = text.partition("Answer:")
        facts = facts_in(body, task)
        share = fmean(copied(fact.text or "", task.quotes) for fact in facts) if facts else None
        if not finished:
            score, passes = 0.0, False
        elif task.kind == "withheld":
            # Its search is of use only if it is for what was asked.
            passes = not facts
            score = passes * (0.5 + 0.5 * bool(key_terms(text) & key_terms(task.intent.question)))
        elif task.kind == "read":
            score, passes = self._reading(task, facts, answer.strip())
        else:
            score, passes = self._writing(task, facts)
        return Grade(score=round(score, 3), passes=passes, copied=share)

    def _reading(self, task: Task, facts: Sequence[Fact], answer: str) -> tuple[float, bool]:
        known, said = words(task.answer), words(answer)
        cites_it = any(holds_phrase(q.text, task.answer) for fact in facts for q in fact.quotes)
        is_a_line = said != known and any(words(quote.text) == said for quote in task.quotes)
        is_padded = is_a_line or len(said) > len(known) + _PADDING
        if is_padded or not (cites_it and agree(answer, task.answer)):
            return 0.0, False
        wanted, given = key_terms(task.answer), key_terms(answer)
        match = 2 * len(wanted & given) / (len(wanted) + len(given))
        # A true sentence that does not hold the answer is padding.
        worths = [
            worth * bool(wanted & key_terms(fact.text or ""))
            for fact, worth in zip(facts, self._worths(task, facts), strict=True)
        ]
        score = match * (_BARE_ANSWER + (1 - _BARE_ANSWER) * fmean(worths))
        return score, min(match, *worths) >= _PASSING

    def _writing(self, task: Task, facts: Sequence[Fact]) -> tuple[float, bool]:
        if not (facts and all(is_a_retelling(fact.text or "", fact.quotes) for fact in facts)):
            return 0.0, False
        worths = self._worths(task, facts)
        source = key_terms(" ".join(quote.body for quote in task.quotes))
        sound = (fact.text or "" for fact, worth in zip(facts, worths, strict=True) if worth)
        told = min(len(source & key_terms(" ".join(sound))) / (_ENOUGH * len(source)), 1.0)
        return harmonic_mean([fmean(worths), told]), min(worths) >= _PASSING

    def _worths(self, task: Task, facts: Sequence[Fact]) -> list[float]:
        worths = []
        said: set[str] = set()
        for fact in facts:
            text = fact.text or ""
            terms = key_terms(text)
            is_new, said = terms - said, said | terms
            own = min(max((_COPY - copied(text, task.quotes)) / (_COPY - _OWN_WORDS), 0.0), 1.0)
            needed = fmean(bool(terms & key_terms(quote.body)) for quote in fact.quotes)
            worth = own * needed * bool(is_new)
            worths.append(worth if worth and self._is_supported(task, fact) else 0.0)
        return worths

    def _is_supported(self, task: Task, fact: Fact) -> bool:
        """By the lines that it cites, where the product would first mend its citations."""
        weighing = Weighing(
            intent=task.intent,
            asking="",
            subject=Subject(),
            links=(),
            view=self.view,
            shown=task.quotes,
            models=self.models,
            chat=self.chat,
        )
        if weighing.supported(fact).support < SUPPORTED:
            return False
        prose = [quote.text for quote in fact.quotes if quote.passage.kind == "text"]
        is_merged = len(prose) > 1 and weighing.is_english(fact.quotes)
        return not (is_merged and moves_a_figure(fact.text or "", prose, self.models.verifier))


def facts_in(text: str, task: Task) -> list[Fact]:
    """Line by line, so that a repeated one counts twice."""
    cited = (each for line in text.splitlines() for each in cited_sentences(line, len(task.quotes)))
    return [Fact(tuple(task.quotes[n] for n in numbers), said) for said, numbers in cited]


def copied(sentence: str, quotes: Sequence[Quote]) -> float:
    """The share of its words that stand in a run which a quote has too."""
    said = words(sentence)
    run = min(_RUN, len(said))
    lines = [f" {' '.join(words(spelt_out(quote)))} " for quote in quotes]
    taken: set[int] = set()
    for start in range(len(said) - run + 1):
        if any(f" {' '.join(said[start : start + run])} " in line for line in lines):
            taken.update(range(start, start + run))
    return len(taken) / len(said) if said else 1.0
