"""Choosing a report's evidence before it is written: each sentence once, where it fits best."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.core.terms import key_terms, related
from stackroom.models.roles import Reranker
from stackroom.retrieval.compression import term_weights
from stackroom.retrieval.view import View
from stackroom.writer.prose import leans_back, statements, word_count

_SAID = 0.6  # Of a sentence's weight: with this much in one earlier sentence, it repeats it.
_ASTRAY = 5.0  # Logits below its passage's best sentence, where that is on several subjects.
_OPENING = 1.5
_WITH_NUMBER = 1.0
_EASY_WORDS = 35
_A_WORD_TOO_MANY = 0.05
_CROWDING = 3.0  # What a section's next sentence loses once the section has had its share.


@dataclass(frozen=True, slots=True)
class Brief:
    """What one section may draw on."""

    query: str
    passages: Mapping[Passage, float]  # With their standing.
    whole: Collection[Passage] = ()  # On the topic from end to end.
    cues: Mapping[Passage, set[str]] = field(default_factory=dict)  # A sentence needs one.


@dataclass(frozen=True, slots=True)
class _Candidate:
    needed: tuple[Quote, ...]  # The sentence, after those that it leans on.
    worth: float


@dataclass(slots=True)
class _Choice:
    candidates: list[_Candidate]
    chosen: list[Quote] = field(default_factory=list)

    @property
    def words(self) -> int:
        return sum(word_count(quote.text) for quote in self.chosen)


def select(
    briefs: Sequence[Brief], words: int, view: View, reranker: Reranker, taken: Sequence[Quote]
) -> list[list[list[Quote]]]:
    """For each section, its paragraphs: one a passage, the best document's first."""
    choices = [_Choice(_candidates(brief, view, reranker)) for brief in briefs]
    share = words / (len(briefs) or 1)
    said = list(taken)

    def claim(choice: _Choice) -> tuple[bool, float]:
        return not choice.chosen, choice.candidates[0].worth - _CROWDING * (
            choice.words / share
        ) ** 2

    while open_choices := [choice for choice in choices if choice.candidates]:
        choice = max(open_choices, key=claim)
        if choice.chosen and sum(each.words for each in choices) >= words:
            break
        new = [q for q in choice.candidates.pop(0).needed if q not in choice.chosen]
        is_told = not new or any(_repeats(new[-1], earlier, view) for earlier in said)
        if not is_told and not any(quote in said for quote in new):
            choice.chosen += new
            said += new
    return [_paragraphs(choice.chosen) for choice in choices]


def _candidates(brief: Brief, view: View, reranker: Reranker) -> list[_Candidate]:
    found = []
    for passage, standing in brief.passages.items():
        quotes = statements(view, passage)
        logits = reranker.score(brief.query, [quote.in_context for quote in quotes])
        needed: tuple[Quote, ...] = ()
        for place, (quote, logit) in enumerate(zip(quotes, logits, strict=True)):
            if not leans_back(quote):
                needed = (quote,)
            elif needed and quote.span[0] - needed[-1].span[1] <= 2:
                needed = (*needed, quote)
            else:
                needed = ()
                continue
            bonus = _OPENING * (place == 0) + _WITH_NUMBER * any(map(str.isdigit, quote.text))
            bonus -= _A_WORD_TOO_MANY * max(0, len(quote.text.split()) - _EASY_WORDS)
            cues = brief.cues.get(passage)
            is_cued = not cues or any(related(cues, key_terms(each.text)) for each in needed)
            if is_cued and (passage in brief.whole or logit >= max(logits) - _ASTRAY):
                found.append(_Candidate(needed, (logit + standing) / 2 + bonus))
    return sorted(found, key=lambda candidate: -candidate.worth)


def _repeats(quote: Quote, earlier: Quote, view: View) -> bool:
    """A new number is never a repeat."""
    weights = term_weights(view, key_terms(quote.text))
    new = weights.keys() - key_terms(earlier.text)
    if any(term[0].isdigit() for term in new):
        return False
    return sum(weights[term] for term in new) <= (1 - _SAID) * sum(weights.values())


def _paragraphs(chosen: Sequence[Quote]) -> list[list[Quote]]:
    contents = list(dict.fromkeys(quote.passage.content for quote in chosen))
    ordered = sorted(
        chosen, key=lambda q: (contents.index(q.passage.content), q.passage.element, q.span)
    )
    paragraphs: list[list[Quote]] = []
    for _, run in groupby(ordered, key=lambda quote: quote.passage):
        quotes = list(run)
        last = paragraphs[-1] if paragraphs else []
        if (
            last
            and last[-1].passage.content == quotes[0].passage.content
            and len(last + quotes) <= 4
        ):
            last += quotes
        else:
            paragraphs.append(quotes)
    return paragraphs
