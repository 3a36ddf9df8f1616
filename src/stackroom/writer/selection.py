"""Choosing a report's evidence before it is written: each sentence once, where it fits best."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from stackroom.checks.quantities import find_quantities
from stackroom.core.names import find_names
from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.core.terms import key_terms, related
from stackroom.models.roles import Reranker
from stackroom.retrieval.view import View
from stackroom.writer.prose import is_courtesy, leans_back, shows_verb, statements, word_count
from stackroom.writer.repeats import repeats

_ASTRAY = 5.0  # Logits below its passage's best sentence, where that is on several subjects.
_SURE = 0.0
_NOTE_PASSAGES = 20
_OPENING = 1.0
_ON_ITS_OWN = 3.0  # For naming the topic itself, and not only standing under a heading that does.
_WITH_FIGURE = 1.5
_WITH_NAME = 0.5
_WITHOUT_VERB = 5.0
_EASY_WORDS = 28
_A_WORD_TOO_MANY = 0.1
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
        is_told = not new or repeats(new[-1].text, [each.text for each in said], view)
        if not is_told and not any(quote in said for quote in new):
            choice.chosen += new
            said += new
    return [_paragraphs(choice.chosen) for choice in choices]


def prominence(quote: Quote, topic: str) -> float:
    """In logits, to add to the reranker's, which sees the headings and cares nothing for facts."""
    text, wanted = quote.text, key_terms(topic)
    named = key_terms(" ".join(find_names(text.partition(" ")[2])))
    figures = [each for each in find_quantities(text) if not key_terms(each.text) <= wanted]
    return (
        _ON_ITS_OWN * len(related(wanted, key_terms(text))) / (len(wanted) or 1)
        + _WITH_FIGURE * any(each.unit or each.days or each.text[0].isdigit() for each in figures)
        + _WITH_NAME * bool(named - wanted)
        - _WITHOUT_VERB * (not shows_verb(text))
        - _A_WORD_TOO_MANY * max(0, word_count(text) - _EASY_WORDS)
    )


def _candidates(brief: Brief, view: View, reranker: Reranker) -> list[_Candidate]:
    found = []
    for passage, standing in brief.passages.items():
        quotes = statements(view, passage)
        logits = reranker.score(brief.query, [quote.in_context for quote in quotes])
        # A note or a mail that opens on the subject goes on with it, though in other words.
        is_note = len(view.store.passages.ids_in([passage.content])) <= _NOTE_PASSAGES
        is_whole = passage in brief.whole or (is_note and logits[0] >= max(*logits, _SURE))
        cues = brief.cues.get(passage)
        needed: tuple[Quote, ...] = ()
        for place, (quote, logit) in enumerate(zip(quotes, logits, strict=True)):
            if not leans_back(quote):
                needed = (quote,)
            elif needed and quote.span[0] - needed[-1].span[1] <= 2:
                needed = (*needed, quote)
            else:
                needed = ()
                continue
            is_cued = not cues or any(related(cues, key_terms(each.text)) for each in needed)
            is_near = is_whole or logit >= min(max(logits) - _ASTRAY, _SURE)
            if is_cued and is_near and not any(is_courtesy(q.text, brief.query) for q in needed):
                bonus = _OPENING * (place == 0) + prominence(quote, brief.query)
                found.append(_Candidate(needed, (logit + standing) / 2 + bonus))
    return sorted(found, key=lambda candidate: -candidate.worth)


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
