"""Sentences with the quotes they rest on, before the quotes are given numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

from stackroom.core.quotes import Quote
from stackroom.core.results import SentenceOrigin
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
    origin: SentenceOrigin
    formula: str | None = None
    operands: tuple[Given, ...] = ()
    rows: int = 0  # As in Sentence.
    result: tuple[str, ...] = ()

    @property
    def shown(self) -> str:
        """A quoted row's cells each follow their header."""
        return self.quotes[0].body if self.origin == "quoted" else self.text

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
