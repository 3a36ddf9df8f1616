"""The sentences of an answer: written where they pass the check, quoted where they do not."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from stackroom.core.names import find_names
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
    shown = {quote: _as_shown(quote, question, quotes) for quote in quotes}
    claims: list[Claim] = []
    said: set[str] = set()
    for draft in compose(models.chat, question, answer, list(shown.values())):
        if key_terms(draft.text) - said and (claim := _checked(draft, shown, models.verifier)):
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


def _as_shown(quote: Quote, question: str, quotes: Sequence[Quote]) -> str:
    """With only those of its headings that say what it is about.

    A small model takes any other heading for the subject of the sentence.
    """
    others = (other.body for other in quotes if other != quote)
    wanted = key_terms(" ".join([question, *find_names(" ".join(others))])) - key_terms(quote.body)
    labels = quote.passage.context.split(" > ")
    kept = [label for label in labels if key_terms(label) & wanted]
    if quote.passage.kind == "table":
        kept.append(labels[-1])  # The caption, with its scale note.
    about = ", ".join(dict.fromkeys(filter(None, kept)))
    return f"{about}: {quote.body}" if about else quote.body


def _checked(draft: Draft, shown: Mapping[Quote, str], verifier: Verifier) -> Claim | None:
    """A small model often gives a true sentence the wrong numbers, so all quotes are tried next."""
    quotes = tuple(shown)

    def score(cited: Sequence[Quote]) -> float:
        return support(draft.text, [shown[quote] for quote in cited], verifier)

    def used(cited: Sequence[Quote]) -> set[str]:
        return key_terms(draft.text) & key_terms(" ".join(shown[quote] for quote in cited))

    for cited in dict.fromkeys([tuple(quotes[cite] for cite in draft.cites), quotes]):
        if (best := score(cited)) < SUPPORTED:
            continue
        for spare in cited:
            rest = tuple(quote for quote in cited if quote != spare)
            if used(rest) == used(cited) and (without := score(rest)) >= SUPPORTED:
                cited, best = rest, without
        return Claim(text=draft.text, quotes=cited, support=round(best, 3), origin="written")
    return None
