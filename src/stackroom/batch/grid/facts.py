"""Text, numbers and dates: read from one quote at a time, checked, and compared."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from stackroom.batch.grid.conflicts import contradicts
from stackroom.batch.grid.dossier import NOT_FOUND, Dossier, Result
from stackroom.batch.grid.own_date import asks_own_date, own_date
from stackroom.batch.grid.periods import cells_asked_for, dates_in, years_in
from stackroom.batch.grid.phrasing import answered
from stackroom.batch.grid.quantities import Quantity, in_figures
from stackroom.batch.grid.readings import Fact, dated, typed
from stackroom.batch.grid.shortlist import brief, is_exact, share, shortlist, topic_of
from stackroom.batch.grid.values import AnswerType
from stackroom.core.passages import labelled
from stackroom.core.quotes import Quote
from stackroom.core.terms import key_terms, related

_PLAUSIBLE = 0.1  # The support that an answer needs where its sentence has the question's words,
_LIKELY = 0.5  # where it has only some of them, or others that mean the same,
_SURE = 0.8  # and where it has none.
_RELEVANT = 0.0  # The reranker's logit that a quote with none of them needs to be read.
_FEW = 3
# "The Owner" answers less well than the owner's name.
_ROLE = re.compile(r"[Tt]he [A-Z]\w+|\w+ part(?:y|ies)")
_NUMBERING = re.compile(r"^\d+(?:\.\d+)*[.)]\s|^\d+\.\d+ (?=[A-Z])|\b(?i:clause|section) [\d.]+")


def find_fact(dossier: Dossier, question: str, type: AnswerType) -> Result:
    if type == "date" and asks_own_date(question):
        facts = _own_date(dossier, question)
        quotes = [fact.quote for fact in facts]
    else:
        relevance = shortlist(dossier, question, partial(_narrowed, question, type))
        quotes = list(relevance)
        likely = (q for q in quotes if share(question, brief(q)) or relevance[q] > _RELEVANT)
        read = (_read(dossier, question, type, quote) for quote in likely)
        facts = _in_order([fact for fact in read if fact], question)
    if dossier.has_final_reader:
        facts = _with_last_word(dossier, question, type, quotes, facts)
    if not facts:
        return NOT_FOUND
    best, *others = facts
    if rivals := [fact for fact in others if contradicts(fact, best, question)]:
        told = "; ".join(dict.fromkeys(fact.shown for fact in (best, *rivals)))
        return Result(
            status="conflict",
            reason=f"The document gives different answers: {told}.",
            quotes=tuple(fact.quote for fact in (best, *rivals)),
        )
    return _answer(best, type)


def _answer(fact: Fact, type: AnswerType) -> Result:
    result = Result(status="answered", answer=fact.shown, quotes=(fact.quote,))
    if isinstance(value := fact.value, Quantity):
        figure = int(value.figure) if value.figure == int(value.figure) else float(value.figure)
        return replace(result, value=figure, unit=value.unit, scale=value.scale)
    if type == "date" and isinstance(value, str):
        return replace(result, reason="This is not one certain day, so it is kept as text.")
    return replace(result, value=value)


def _narrowed(question: str, type: AnswerType, quote: Quote) -> Quote | None:
    """Without other years' columns, and only if it could hold an answer of the type."""
    text = quote.text
    if quote.passage.kind == "table":
        cells = cells_asked_for(question, quote)
        text = "\t".join(cell.text for cell in cells)
        quote = replace(quote, focus=labelled(text, [cell.header for cell in cells], "; "))
    if type == "number":
        return quote if re.search(r"\d", in_figures(_NUMBERING.sub("", text))) else None
    return quote if type == "text" or dates_in(text) else None


def _own_date(dossier: Dossier, question: str) -> list[Fact]:
    """Only one counts, since parties often sign on different days."""
    ends = dossier.quotes([*dossier.opening(), *dossier.closing()])
    facts = [dated(date, quote) for quote in ends if (date := own_date(quote.body))]
    return sorted(facts, key=lambda fact: -share(question, fact.quote.body))[:1]


def _read(dossier: Dossier, question: str, type: AnswerType, quote: Quote) -> Fact | None:
    models, evidence = dossier.models, [brief(quote)]
    choices = _choices(question, type, quote) if share(question, *evidence) == 1 else []
    answers = choices or [models.reader.read(question, evidence).answer]
    facts = [fact for answer in answers if (fact := typed(question, type, answer, quote))]
    if not is_exact(quote, question):
        claims = ((fact, answered(question, fact.text)) for fact in facts)
        facts = [
            replace(f, support=models.verifier.support(claim, evidence)) for f, claim in claims
        ]
    best = max(facts, key=lambda fact: fact.support, default=None)
    return best if best and best.support >= _needed(question, quote) else None


def _needed(question: str, quote: Quote) -> float:
    """A verifier forgives a missing subject if the number is there, so the words count too."""
    topic = topic_of(question)
    if quote.passage.kind == "text" and len(related(topic, key_terms(brief(quote)))) == len(topic):
        return _PLAUSIBLE
    return _LIKELY if share(question, brief(quote)) else _SURE


def _choices(question: str, type: AnswerType, quote: Quote) -> list[str | None]:
    """No reader is needed to find a sentence's few dates, or a row's one figure."""
    if type == "date" and quote.passage.kind == "text":
        dates = dates_in(quote.body)
        return [*dates] if len(dates) <= _FEW else []
    if type == "number" and quote.passage.kind == "table":
        figures = [cell.text for cell in cells_asked_for(question, quote) if cell.is_figure]
        return [*figures] if len(figures) == 1 else []
    return []


def _in_order(facts: list[Fact], question: str) -> list[Fact]:
    """Those of the year asked about or, where none was, those of the latest first."""
    if asked := years_in(question):
        facts = [fact for fact in facts if not fact.period or fact.period & asked]
    latest = max((min(fact.period) for fact in facts if fact.period), default=0)

    def is_second_best(fact: Fact) -> tuple[bool, bool]:
        return max(fact.period, default=latest) < latest, bool(_ROLE.fullmatch(fact.text))

    return sorted(facts, key=is_second_best)


def _with_last_word(
    dossier: Dossier, question: str, type: AnswerType, quotes: Sequence[Quote], facts: list[Fact]
) -> list[Fact]:
    answer = dossier.models.final_reader.read(question, [brief(quote) for quote in quotes]).answer
    final = next(filter(None, (typed(question, type, answer, quote) for quote in quotes)), None)
    return [final, *(fact for fact in facts if fact.quote != final.quote)] if final else []
