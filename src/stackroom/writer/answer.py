"""The sentences of an answer: written where they pass the check, quoted where they do not."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from stackroom.core.quotes import Quote
from stackroom.core.terms import key_terms
from stackroom.models.roles import Models, Verifier
from stackroom.writer.compose import Draft, compose
from stackroom.writer.verify import SUPPORTED, support


@dataclass(frozen=True, slots=True, kw_only=True)
class Claim:
    text: str
    quotes: tuple[Quote, ...]
    support: float
    origin: Literal["written", "quoted"]


def quoted(quote: Quote) -> Claim:
    return Claim(text=quote.text, quotes=(quote,), support=1.0, origin="quoted")


def write_answer(
    question: str, answer: str, quotes: Sequence[Quote], models: Models
) -> list[Claim]:
    claims: list[Claim] = []
    said: set[str] = set()
    for draft in compose(models.chat, question, answer, [quote.in_context for quote in quotes]):
        if key_terms(draft.text) - said and (claim := _checked(draft, quotes, models.verifier)):
            claims.append(claim)
            said |= key_terms(claim.text)
    # Each step of the reasoning is shown, in the source's words if in no others.
    cited = {quote for claim in claims for quote in claim.quotes}
    claims += [quoted(quote) for quote in quotes if quote not in cited]
    if key_terms(answer) - key_terms(" ".join(claim.text for claim in claims)):
        claims += [
            quoted(q) for q in quotes if q in cited and key_terms(answer) <= key_terms(q.body)
        ]
    return sorted(claims, key=lambda claim: max(map(quotes.index, claim.quotes)))


def _checked(draft: Draft, quotes: Sequence[Quote], verifier: Verifier) -> Claim | None:
    """A small model often gives a true sentence the wrong numbers, so all quotes are tried next."""
    for cited in dict.fromkeys([tuple(quotes[cite] for cite in draft.cites), tuple(quotes)]):
        score = _support(draft, cited, verifier)
        if score < SUPPORTED:
            continue
        for spare in cited:
            rest = tuple(quote for quote in cited if quote != spare)
            if (
                _adds_nothing(draft, spare, rest)
                and (without := _support(draft, rest, verifier)) >= SUPPORTED
            ):
                cited, score = rest, without
        return Claim(text=draft.text, quotes=cited, support=round(score, 3), origin="written")
    return None


def _adds_nothing(draft: Draft, spare: Quote, rest: Sequence[Quote]) -> bool:
    others = key_terms(" ".join(quote.in_context for quote in rest))
    return key_terms(draft.text) & key_terms(spare.body) <= others


def _support(draft: Draft, quotes: Sequence[Quote], verifier: Verifier) -> float:
    return support(draft.text, [quote.in_context for quote in quotes], verifier)
