"""Sources that disagree. Retrieval proposes pairs, the model judges, and code checks the values."""

import datetime
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from stackroom.checks.denials import changes_denial
from stackroom.checks.figures_and_names import missing_names, missing_quantities
from stackroom.checks.prompt_injection import is_planted
from stackroom.checks.quantities import find_quantities
from stackroom.core.quotes import Quote
from stackroom.models.prompts import with_examples
from stackroom.models.roles import Models, ScoringChat
from stackroom.reader.evidence import describe, spelt_out
from stackroom.reader.selection import statements_of
from stackroom.retrieval.compression import compress, term_weights
from stackroom.retrieval.query import parse_query
from stackroom.retrieval.related_documents import are_separate
from stackroom.retrieval.retriever import Retriever
from stackroom.retrieval.view import View
from stackroom.text.dates import years_in
from stackroom.text.names import names_within
from stackroom.text.terms import agree, holds_phrase, key_terms, words
from stackroom.writer.table_quotes import narrowed

_DEPTH = 30
_PASSAGES = 4  # For each quote.
_WORDS_A_PASSAGE = 60
_CLOSE = 1.0  # In the reranker's logits.
_LESS_RELEVANT = 5.0
_SURE = 0.6
_TOKENS = 80
_MOST_CHARACTERS = 500
_GRAMMAR = r'root ::= "no" | "yes | " [^\n|]+ "| " [^\n|]+ "| " [^\n|]+'


@dataclass(frozen=True, slots=True)
class Side:
    quote: Quote
    value: str
    date: datetime.date | None


@dataclass(frozen=True, slots=True)
class Dispute:
    about: str
    sides: tuple[Side, ...]  # Oldest first.

    @property
    def later(self) -> Side | None:
        *earlier, last = self.sides
        is_plain = all(side.date and last.date and side.date < last.date for side in earlier)
        return last if is_plain else None

    def puts_in_doubt(self, text: str) -> bool:
        """Whether the text gives a value that another source, and no earlier one, contradicts."""
        given = [side for side in self.sides if _gives(text, side.value)]
        return 0 < len(given) < len(self.sides) and self.later not in given


def dispute(about: str, stated: Iterable[tuple[Quote, str]], view: View) -> Dispute:
    sides = [Side(quote, value, _date(quote, view)) for quote, value in stated]
    return Dispute(about, tuple(sorted(sides, key=lambda side: side.date or datetime.date.max)))


def find_disputes(
    quotes: Sequence[Quote],
    retriever: Retriever,
    models: Models,
    *,
    most: int,
    language: str,
    question: str = "",
    at_stake: str = "",
    within_document: bool = False,
) -> list[Dispute]:
    """With any other document in view, cited or not. The model judges up to `most` pairs.

    Given the words `at_stake`, it looks only for a disagreement over those; and given a
    `question`, only among statements that bear on it nearly as much as the quote does.
    """
    view, chat = retriever.view, models.reading_chat
    if not chat:
        return []
    pairs = {
        frozenset(pair): (score, pair)
        for quote in dict.fromkeys(quotes)
        for score, pair in _proposals(quote, retriever, models, within_document)
        if not (at_stake and _gives(pair[1].body, at_stake))
        and (not question or _bear_alike(question, pair, view, models))
    }
    found: list[Dispute] = []
    for _, pair in sorted(pairs.values(), key=lambda each: -each[0]):
        if any(all(_is_side(quote, known) for quote in pair) for known in found):
            continue
        if (most := most - 1) < 0:
            break
        judged = _judged(pair, language, view, chat)
        if judged and not is_planted(pair[1], view, chat, models.verifier):
            found += [judged] * (
                not at_stake or any(agree(s.value, at_stake) for s in judged.sides)
            )
    return found


def _proposals(
    own: Quote, retriever: Retriever, models: Models, within_document: bool
) -> Iterator[tuple[float, tuple[Quote, Quote]]]:
    """Statements much like it that differ in a figure, a name or a denial."""
    view, content = retriever.view, own.passage.content
    hits = [
        hit
        for hit in retriever.unranked(parse_query(own.body[:_MOST_CHARACTERS]), _DEPTH)
        if hit != own.passage and (hit.content == content) == within_document
    ][:_PASSAGES]
    weights = term_weights(view, key_terms(own.body))
    near = [
        replace(quote, focus=None)
        for hit in hits
        if within_document or not are_separate(content, hit.content, view)
        for quote in compress(statements_of(view, hit), weights, _WORDS_A_PASSAGE)
    ]
    # A reply that repeats a mail neither seconds its figure nor makes it any newer.
    firsts: dict[tuple[str, ...], Quote] = {}
    for quote in sorted([own, *near], key=lambda q: _date(q, view) or datetime.date.max):
        firsts.setdefault(tuple(words(quote.body)), quote)
    own = firsts.pop(tuple(words(own.body)))
    others = [quote for quote in firsts.values() if _differ(own.body, quote.body)]
    scores = models.reranker.score(own.body, [quote.body for quote in others]) if others else []
    yield from ((s, (own, q)) for s, q in zip(scores, others, strict=True) if s >= _CLOSE)


def _bear_alike(question: str, pair: Sequence[Quote], view: View, models: Models) -> bool:
    """The year of another film is no dispute, but a mail may say just "Tessel" for Tessel Labs."""
    own, other = pair
    names = (n for n in names_within(question) if holds_phrase(own.passage.indexed, n))
    rarest = [sorted(key_terms(n), key=view.store.lexical.frequency)[:1] for n in names]
    if any(rarest) and not any(view.holds(other.passage.content, t) for t in rarest if t):
        return False
    first, second = models.reranker.score(question, [own.in_context, other.in_context])
    return second >= first - _LESS_RELEVANT


def _differ(one: str, other: str) -> bool:
    return changes_denial(one, [other]) or any(
        missing(one, [other]) and missing(other, [one])
        for missing in (missing_quantities, missing_names)
    )


def _judged(pair: Sequence[Quote], language: str, view: View, chat: ScoringChat) -> Dispute | None:
    shown = (
        f"{label}: {describe(quote.passage.content, view).removeprefix('Document: ')}: "
        + spelt_out(quote)[:_MOST_CHARACTERS]
        for label, quote in zip("AB", pair, strict=True)
    )
    request = "\n".join([*shown, f"Do they conflict? Reply in {language}."])
    messages = with_examples(__package__, "conflict", request)
    if chat.room(messages) < _TOKENS:
        return None
    reply = chat.complete_scored(messages, max_tokens=_TOKENS, grammar=_GRAMMAR)
    fields = [field.strip(" .") for field in reply.completion.text.partition("\n")[0].split("|")]
    if len(fields) != 4 or math.exp(next(iter(reply.log_probabilities), 0)) < _SURE:
        return None
    _, about, *said = fields
    values = [v if holds_phrase(q.body, v) else q.body for q, v in zip(pair, said, strict=True)]
    if len({bool(find_quantities(value)) for value in said}) > 1:
        return None  # A figure against a remark is the model's commonest false alarm.
    if _are_the_same(*said) or _are_the_same(*values) or _are_of_other_years(pair, values):
        return None
    if missing_quantities(about, [quote.in_context for quote in pair]):
        about = " or ".join(values)
    return dispute(about, [(narrowed(q, v), v) for q, v in zip(pair, values, strict=True)], view)


def _are_the_same(one: str, other: str) -> bool:
    """Another spelling, or a rounding."""
    first, second = (find_quantities(text) for text in (one, other))
    if len(first) == len(second) == 1 and not first[0].days:
        pairs = [(a, b) for a in first[0].values for b in second[0].values]
        return any(_rounds_to(a, b) or _rounds_to(b, a) for a, b in pairs)
    return _gives(one, other) and _gives(other, one)


def _rounds_to(exact: Decimal, rough: Decimal) -> bool:
    """A figure with one significant digit, as £30,000 has, is more often exact than rounded."""
    _, digits, exponent = rough.normalize().as_tuple()
    return exact == rough or (len(digits) > 1 and round(exact, -int(exponent)) == rough)


def _are_of_other_years(pair: Sequence[Quote], values: Sequence[str]) -> bool:
    """By their own words; or, where those give no year, by their documents' titles."""
    own = [years_in(quote.body.replace(v, "")) for quote, v in zip(pair, values, strict=True)]
    first, second = own if any(own) else [years_in(quote.passage.title) for quote in pair]
    return bool(first and second) and first.isdisjoint(second)


def _is_side(quote: Quote, known: Dispute) -> bool:
    return any(_gives(quote.body, side.value) for side in known.sides)


def _gives(text: str, value: str) -> bool:
    is_figure = bool(find_quantities(value)) and len(value.split()) <= 4
    return holds_phrase(text, value) or (is_figure and not missing_quantities(value, [text]))


def _date(quote: Quote, view: View) -> datetime.date | None:
    return view.store.contents.description(quote.passage.content).date
