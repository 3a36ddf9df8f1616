"""From a model's drafts to claims: checked, rewritten once, and otherwise quoted."""

from collections.abc import Mapping, Sequence

from stackroom.core.quotes import Quote
from stackroom.core.terms import key_terms, words
from stackroom.models.roles import Models, Verifier
from stackroom.writer.cells import narrowed
from stackroom.writer.claims import Claim, quoted
from stackroom.writer.compose import Draft, Task, compose
from stackroom.writer.verify import SUPPORTED, support

Shown = Mapping[Quote, str]  # Each quote, as the models read it.


def passing(drafts: Sequence[Draft], shown: Shown, verifier: Verifier) -> list[Claim]:
    """Those that their quotes support, and that say something new."""
    claims: list[Claim] = []
    said: set[str] = set()
    for draft in drafts:
        if key_terms(draft.text) - said and (claim := _checked(draft, shown, verifier)):
            claims.append(claim)
            said |= key_terms(claim.text)
    return claims


def rewritten(quote: Quote, text: str, models: Models, task: Task = "rewrite") -> Claim:
    """One more try, from this quote alone; then its own words."""
    claims = passing(compose(models.chat, task, [text]), {quote: text}, models.verifier)
    return claims[0] if claims else quoted(quote)


def _checked(draft: Draft, shown: Shown, verifier: Verifier) -> Claim | None:
    """A small model often gives a true sentence the wrong numbers, so all quotes are tried next."""
    quotes = tuple(shown)
    if copied := [quote for quote in quotes if words(quote.text) == words(draft.text)]:
        return quoted(copied[0])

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
        narrow = tuple(narrowed(quote, draft.text) for quote in cited)
        return Claim(text=draft.text, quotes=narrow, support=round(best, 3), origin="written")
    return None
