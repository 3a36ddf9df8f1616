"""A paragraph of a report, written from the quotes that were chosen for it."""

from collections.abc import Iterator, Sequence

from stackroom.core.quotes import Quote
from stackroom.core.terms import key_terms
from stackroom.models.roles import Models
from stackroom.writer.checking import passing, rewritten
from stackroom.writer.claims import Claim, Paragraph, in_order
from stackroom.writer.compose import compose
from stackroom.writer.prose import leans_back

_QUOTES_AT_ONCE = 3


def write_paragraph(quotes: Sequence[Quote], models: Models) -> Paragraph:
    return [claim for run in _runs(quotes) for claim in _write(run, models)]


def _runs(quotes: Sequence[Quote]) -> Iterator[list[Quote]]:
    """Short, for a small model's sake; but a pronoun stays with what it stands for."""
    run: list[Quote] = []
    for quote, following in zip(quotes, [*quotes[1:], None], strict=True):
        needed = 1 + (following is not None and leans_back(following))
        if run and len(run) + (0 if leans_back(quote) else needed) > _QUOTES_AT_ONCE - leans_back(
            quote
        ):
            yield run
            run = []
        run.append(quote)
    yield run


def _write(quotes: Sequence[Quote], models: Models) -> Paragraph:
    shown = {quote: quote.text for quote in quotes}
    drafts = compose(models.chat, "restate", list(shown.values()))
    claims: list[Claim] = []
    for claim in passing(drafts, shown, models.verifier):
        if claim.origin == "written" and not _is_told(claim.quotes[-1], claims):
            claims.append(claim)
    claims += [
        rewritten(quote, quote.text, models) for quote in quotes if not _is_told(quote, claims)
    ]
    return in_order(claims, quotes)


def _is_told(quote: Quote, claims: Sequence[Claim]) -> bool:
    """Not merely cited for who "it" is."""
    return any(quote == max(claim.quotes, key=lambda q: len(_shared(claim, q))) for claim in claims)


def _shared(claim: Claim, quote: Quote) -> set[str]:
    return key_terms(claim.text) & key_terms(quote.text)
