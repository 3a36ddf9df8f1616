"""Sentences with the quotes they rest on, before the quotes are given numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from stackroom.core.quotes import Quote
from stackroom.core.terms import words
from stackroom.writer.cells import narrowed


@dataclass(frozen=True, slots=True, kw_only=True)
class Given:
    """An operand of a computed claim."""

    text: str
    value: str
    quote: Quote


@dataclass(frozen=True, slots=True, kw_only=True)
class Claim:
    text: str
    quotes: tuple[Quote, ...]
    support: float
    origin: Literal["written", "quoted", "computed"]
    formula: str | None = None
    operands: tuple[Given, ...] = ()
    rows: int = 0  # As in Sentence.
    result: tuple[str, ...] = ()

    def rests_on(self, quote: Quote) -> bool:
        """On all of it or, as with a row, a part."""
        return any(
            own.passage == quote.passage and quote.span[0] <= own.span[0] < quote.span[1]
            for own in self.quotes
        )


Paragraph = list[Claim]


def quoted(quote: Quote) -> Claim:
    return Claim(text=quote.text, quotes=(quote,), support=1.0, origin="quoted")


def written(text: str, quotes: Sequence[Quote], support: float) -> Claim:
    """A sentence that passed the checks. Of a row, it cites the cells that it states."""
    if copied := [quote for quote in quotes if words(quote.text) == words(text)]:
        return quoted(copied[0])
    narrow = tuple(narrowed(quote, text) for quote in quotes)
    return Claim(text=text, quotes=narrow, support=round(support, 3), origin="written")


def in_order(claims: Iterable[Claim], quotes: Sequence[Quote]) -> Paragraph:
    """Each at the place of the last quote that it needs."""

    def place(claim: Claim) -> int:
        return max(index for index, quote in enumerate(quotes) if claim.rests_on(quote))

    return sorted(claims, key=place)
