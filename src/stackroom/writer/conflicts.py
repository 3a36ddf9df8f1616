"""Sources that disagree: another figure for the same thing, or a denial of the same statement."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from stackroom.checks.support import SUPPORTED, support
from stackroom.core.passages import Passage
from stackroom.core.quotes import Quote
from stackroom.core.results import Kind
from stackroom.core.terms import key_terms, related
from stackroom.index.lexical import LexicalQuery
from stackroom.models.roles import Models
from stackroom.retrieval.compression import term_weights
from stackroom.retrieval.view import View
from stackroom.writer.assertions import Assertion, assertions
from stackroom.writer.cells import whole
from stackroom.writer.measures import Measures
from stackroom.writer.prose import statements
from stackroom.writer.subjects import Subjects

_ECHOES = 12
_LEAST_FRAME = 2
_HELD = 0.6  # Of the weight of each clause's terms, in the other's sentence and headings.
_HELD_BY_DENIAL = 0.85
_INTERCHANGEABLE = 0.5


@dataclass(frozen=True, slots=True)
class Side:
    quote: Quote
    value: str
    date: datetime.date | None


@dataclass(frozen=True, slots=True)
class Dispute:
    about: str
    sides: tuple[Side, ...]  # Oldest first.
    doubted: frozenset[Quote] = frozenset()  # All that give any but the later value, shown or not.

    @property
    def later(self) -> Side | None:
        *earlier, last = self.sides
        return (
            last
            if all(side.date and last.date and side.date < last.date for side in earlier)
            else None
        )


def dispute(about: str, stated: Iterable[tuple[Quote, str]], view: View) -> Dispute:
    sides = [Side(quote, value, _date(quote, view)) for quote, value in stated]
    return Dispute(about, tuple(sorted(sides, key=lambda side: side.date or datetime.date.max)))


def find_disputes(quotes: Sequence[Quote], view: View, models: Models) -> list[Dispute]:
    """With any document in view, cited or not."""
    subjects, measures = Subjects(view), Measures(view)
    found: list[Dispute] = []
    covered: set[tuple[Quote, str]] = set()
    for own in (each for quote in quotes for each in assertions(quote)):
        if (own.quote, own.value) in covered or (len(own.frame) < _LEAST_FRAME and not own.cell):
            continue
        alike = [
            other
            for other in _echoes(own, view)
            if (
                measures.are_same(own, other)
                if own.cell or other.cell
                else _is_alike(own, other, view)
            )
            and subjects.are_same(own, other)
        ]
        rivals = [other for other in alike if _contradicts(own, other, models)]
        if rivals:
            same = [own, *rivals, *(other for other in alike if other.agrees(own))]
            covered |= {(each.quote, each.value) for each in same}
            found.append(_among(same, _about(own, rivals[0]), view))
    return found


def _among(same: Sequence[Assertion], about: str, view: View) -> Dispute:
    firsts = _first_of_each(same, view)
    found = dispute(about, [(each.quote, each.value) for each in firsts], view)
    doubted = (each.quote for each in same if not (found.later and each.agrees(firsts[-1])))
    return replace(found, doubted=frozenset(doubted))


def _echoes(own: Assertion, view: View) -> Iterator[Assertion]:
    """Assertions in other documents that are in its unit and have some of its words."""
    quotes = (quote for passage in _like(own, "text", view) for quote in statements(view, passage))
    near = [q for q in quotes if len(related(own.frame, key_terms(q.text))) >= _LEAST_FRAME]
    rows = _like(own, "table", view) if own.quantity else []
    for quote in *near, *map(whole, rows):
        yield from (other for other in assertions(quote) if other.unit == own.unit)


def _like(own: Assertion, kind: Kind, view: View) -> list[Passage]:
    wanted = own.frame | key_terms(own.clause if own.cell else own.value)
    query = LexicalQuery(
        optional=tuple((term,) for term in sorted(wanted)), kind=kind, contents=view.contents
    )
    found = view.store.passages.get(id for id, _ in view.store.lexical.search(query, _ECHOES))
    return [
        passage
        for passage in sorted(found.values(), key=lambda passage: passage.order)
        if passage.content != own.quote.passage.content and view.names(passage.content)
    ]


def _is_alike(one: Assertion, other: Assertion, view: View) -> bool:
    def held(frame: frozenset[str], quote: Quote) -> float:
        weights = term_weights(view, frame)
        found = related(frame, key_terms(quote.in_context))
        return sum(weights[term] for term in found) / sum(weights.values())

    if len(related(one.frame, other.frame)) < _LEAST_FRAME:
        return False
    least = _HELD if one.quantity else _HELD_BY_DENIAL
    pairs = (one, other), (other, one)
    # A clause such as "we made payments of" says what it is about only with its sentence.
    return all(held(a.frame, b.quote) >= least for a, b in pairs) and any(
        held(a.subject, b.quote) >= _HELD for a, b in pairs
    )


def _contradicts(one: Assertion, other: Assertion, models: Models) -> bool:
    """Two figures are for one thing if either source supports the other's clause with its own."""
    if one.agrees(other):
        return False
    if one.cell or other.cell:  # Verifiers know only prose.
        return True
    pairs = (one, other), (other, one)
    # "From 40 to 55" and "from 55 to 60" continue each other.
    both = (any(x.unit == a.unit and x.agrees(b) for x in assertions(a.quote)) for a, b in pairs)
    if one.quantity and all(both):
        return False
    if one.quantity is None:
        return any(support(a.clause, [b.clause], models.verifier) < SUPPORTED for a, b in pairs)
    swapped = ((f"{a.clause.replace(a.value, b.value)}.", b.quote.text) for a, b in pairs)
    return any(
        models.verifier.support(claim, [text]) >= _INTERCHANGEABLE for claim, text in swapped
    )


def _first_of_each(same: Sequence[Assertion], view: View) -> list[Assertion]:
    """A reply that quotes a mail neither seconds its figure nor makes it any newer."""
    firsts: list[Assertion] = []
    for each in sorted(same, key=lambda each: _date(each.quote, view) or datetime.date.max):
        if not any(map(each.agrees, firsts)):
            firsts.append(each)
    return firsts


def _about(one: Assertion, other: Assertion) -> str:
    """The shorter clause, with a gap for the figure."""
    shorter = min(one, other, key=lambda each: len(each.clause))
    if shorter.quantity is None:
        return shorter.clause.rstrip(".")
    gapped = shorter.clause.replace(shorter.value, "…")
    return gapped[0].upper() + gapped[1:]


def _date(quote: Quote, view: View) -> datetime.date | None:
    return view.store.contents.description(quote.passage.content).date
