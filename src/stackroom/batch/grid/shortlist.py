"""The few sentences or rows of a document that are worth a reader's time."""

import re
from collections.abc import Callable
from functools import cache

from stackroom.batch.grid.dossier import Dossier
from stackroom.batch.grid.glossary import other_words, synonyms_in
from stackroom.batch.grid.periods import cells_asked_for, years_in
from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.core.terms import key_terms, related, terms, words

_PASSAGES = 24
_ROWS = 20
_RERANKED = 10
_READ = 3
_RERANKER = 0.5  # The weights of a quote's score: a logit,
_OWN_WORDS = 6.0  # having the question's words,
_LABEL = 6.0  # a row's label that has no others,
_MAIN_STATEMENT = 3.0  # and standing in one of the main financial statements.
_DOUBTFUL = 4.0  # Taken off for a forecast, or a row with figures of no clear period.
_EXACT = 6.0  # In place of the logit.
_BEHIND = 5.0  # A quote this far behind the best is not read.
# They are in most questions and say nothing of which sentence is meant.
_FRAME = frozenset(
    key_terms("company contract agreement document report fiscal year FY amount date")
)
_PAST = re.compile(r"\b(?:was|were|did)\b")
_FORECAST = re.compile(r"\b(?:expect|anticipate|plan to|next (?:\w+ )?year)")
_STATEMENT = re.compile(
    r"\b(?:consolidated|group) (?:\w+ ){0,2}(?:statement|balance sheet)", re.IGNORECASE
)


def topic_of(question: str) -> set[str]:
    asked = {term for term in key_terms(question.split("?")[0]) if not term.isdigit()}
    return asked - _FRAME or asked


def share(question: str, text: str) -> float:
    """How much of the question's topic the text has, in those words or in others."""
    topic, said = topic_of(question), f" {' '.join(terms(text))} "
    held = set(related(topic, key_terms(text)))
    for asked, others in synonyms_in(question):
        if any(f" {' '.join(terms(other))} " in said for other in others):
            held |= asked & topic
    return len(held) / max(len(topic), 1)


def shortlist(
    dossier: Dossier, question: str, narrow: Callable[[Quote], Quote | None] = lambda quote: quote
) -> dict[Quote, float]:
    """Best first, each with its relevance. `narrow` cuts a quote down, or rejects it."""
    queries = [question, *other_words(question)]
    rows = sorted(dossier.rows(_vocabulary(question)), key=lambda row: -_row_fit(row, question))
    passages = [*dossier.search(queries, _PASSAGES), *rows[:_ROWS], *dossier.opening()]
    quotes = list(filter(None, map(narrow, dossier.quotes(passages))))
    fit = {quote: _fit(quote, question) for quote in quotes}
    quotes = sorted(quotes, key=lambda quote: -fit[quote])[:_RERANKED]
    # Among rows labelled in the question's very words the first is best: notes follow statements.
    exact = sorted((q for q in quotes if is_exact(q, question)), key=lambda q: q.passage.id)
    others = [quote for quote in quotes if quote not in exact]
    logits = dossier.models.reranker.score(question, list(map(brief, others))) if others else []
    relevance = dict.fromkeys(exact, _EXACT) | dict(zip(others, logits, strict=True))
    score = {quote: _RERANKER * relevance[quote] + fit[quote] for quote in quotes}
    best = sorted(relevance, key=lambda quote: -score[quote])[:_READ]
    return {quote: relevance[quote] for quote in best if score[quote] >= score[best[0]] - _BEHIND}


def brief(quote: Quote) -> str:
    """With only its nearest heading or caption: a long trail of them drowns a short row."""
    heading = quote.passage.context.rpartition(" > ")[2]
    return f"{heading}: {quote.body}" if heading else quote.body


def is_exact(quote: Quote, question: str) -> bool:
    """Whether it is a row whose label is what the question asks for, no more and no less."""
    return bool(quote.passage.columns) and _label_match(quote.passage, question) == (1, 1)


def _label_match(row: Passage, question: str) -> tuple[float, float]:
    """How much of the question is in a row's label, and how much of the label in the question."""
    label = re.sub(r"\(.*?\)", "", row.text.partition("\t")[0])
    own = topic_of(label) | ({"other"} & set(words(label)))
    asked = _vocabulary(question) | set(words(question))
    return share(question, label), len(related(own, asked)) / max(len(own), 1)


@cache
def _vocabulary(question: str) -> set[str]:
    return key_terms(" ".join([question, *other_words(question), "total consolidated"]))


def _fit(quote: Quote, question: str) -> float:
    fit = _OWN_WORDS * (share(question, quote.body) + share(question, brief(quote))) / 2
    if quote.passage.columns:
        figures = [cell for cell in cells_asked_for(question, quote) if cell.is_figure]
        if len(figures) > 1 and not any(years_in(cell.header) for cell in figures):
            return fit - _DOUBTFUL
        return fit + _row_fit(quote.passage, question)
    return fit - _DOUBTFUL * bool(_PAST.search(question) and _FORECAST.search(quote.text))


def _row_fit(row: Passage, question: str) -> float:
    """What the reranker is blind to: "Total assets" is not a division's "Total other assets"."""
    covered, exact = _label_match(row, question)
    is_main = bool(_STATEMENT.search(row.context.rpartition(" > ")[2]))
    return covered**2 * (_LABEL * (2 * exact - 1) + _MAIN_STATEMENT * exact * is_main)
