"""Choosing what each section is written from: its answers' quotes, and what else bears on it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.models.roles import Reranker
from stackroom.reader.evidence import size
from stackroom.retrieval.compression import coverage
from stackroom.retrieval.view import View
from stackroom.text.terms import key_terms
from stackroom.writer.clauses import has_amount, is_lead_in, statements_in

_REPEATED = 0.8  # Of a statement's weight, that a chosen one has.
_REPEATED_WITH_FIGURES = 0.3
_PARAGRAPH_TOKENS = 450
# In the reranker's logits.
_WORTH_SAYING = -2.0
_WITH_FIGURE = 2.0
_HEADED = 20.0
_WITH_ITS_PASSAGE = 0.5  # How far a statement beside an answer is drawn toward its score.


@dataclass(frozen=True, slots=True)
class Material:
    """What one section may draw on."""

    cited: Sequence[Quote]  # By its answers.
    found: Mapping[str, Sequence[Passage]]  # For each query.
    headed: Sequence[Quote] = ()  # What a source itself has under the section's heading.
    outdated: Collection[Quote] = ()  # Its research found that a later source replaces these.
    on_topic: Collection[Passage] = ()  # Throughout, whatever words their statements have.
    room: int = 1  # In sections.


def select(
    sections: Sequence[Material], tokens: int, view: View, reranker: Reranker
) -> list[list[Quote]]:
    """Up to about so many tokens a section. A statement goes where it fits best, and only once."""
    chosen = [list(dict.fromkeys(section.cited)) for section in sections]
    outdated = {quote for section in sections for quote in section.outdated}
    ranked = [
        (worth, at, quote)
        for at, section in enumerate(sections)
        for worth, quote in _candidates(section, view, reranker)
        if quote not in outdated and not is_lead_in(quote)
    ]
    for worth, at, quote in sorted(ranked, key=lambda each: -each[0]):
        # Long answers must not crowd out what the source has under this very heading.
        rivals = [each for each in chosen[at] if worth < _HEADED or each not in sections[at].cited]
        fits = not rivals or sum(map(size, [*rivals, quote])) <= tokens * sections[at].room
        if fits and not any(_repeats(quote, said, view) for each in chosen for said in each):
            chosen[at].append(quote)
    return list(map(_in_reading_order, chosen))


def in_paragraphs(quotes: Sequence[Quote]) -> list[list[Quote]]:
    """Of about equal length, and short enough for a small model to keep in view."""
    total = sum(map(size, quotes))
    count, before = -(-total // _PARAGRAPH_TOKENS), 0
    paragraphs: list[list[Quote]] = [[] for _ in range(count)]
    for quote in quotes:
        paragraphs[before * count // total].append(quote)
        before += size(quote)
    return list(filter(None, paragraphs))


def _candidates(section: Material, view: View, reranker: Reranker) -> Iterator[tuple[float, Quote]]:
    yield from ((_HEADED, quote) for quote in section.headed)
    for query, passages in section.found.items():
        for passage in passages:
            quotes = statements_in(view, passage)
            scores = reranker.score(query, [quote.in_context for quote in quotes]) if quotes else []
            pull = _WITH_ITS_PASSAGE * any(quote.passage == passage for quote in section.cited)
            for quote, own in zip(quotes, scores, strict=True):
                score = own + pull * (max(scores) - own)
                worth = score + _WITH_FIGURE * has_amount(quote)
                if worth >= _WORTH_SAYING or passage in section.on_topic:
                    yield worth, quote


def _repeats(quote: Quote, said: Quote, view: View) -> bool:
    """Never with a figure of its own; and with the same figures, even in other words."""
    figures = {term for term in key_terms(quote.body) if term[0].isdigit()}
    least = _REPEATED_WITH_FIGURES if figures else _REPEATED
    return figures <= key_terms(said.body) and coverage(view, quote.body, said.body) >= least


def _in_reading_order(quotes: Sequence[Quote]) -> list[Quote]:
    contents = list(dict.fromkeys(quote.passage.content for quote in quotes))
    return sorted(
        quotes, key=lambda q: (contents.index(q.passage.content), q.passage.element, q.span)
    )
