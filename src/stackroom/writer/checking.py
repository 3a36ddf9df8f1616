"""From a model's drafts to claims: checked, rewritten once, and otherwise quoted."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

from stackroom.checks.support import SUPPORTED, support
from stackroom.core.quotes import Quote
from stackroom.core.terms import key_terms, words
from stackroom.models.roles import Models, Verifier
from stackroom.writer.claims import Claim, quoted, written
from stackroom.writer.compose import Draft, Task, compose
from stackroom.writer.fidelity import told_by
from stackroom.writer.prose import is_sentence

_MOST_CITED = 4
_TRIES = 2

Shown = Mapping[Quote, str]  # Each quote, as the models read it.
# A further test of a sentence against its quotes, before the verifier's.
Screen = Callable[[str, Sequence[Quote], Verifier], object]


def passing(
    drafts: Sequence[Draft], shown: Shown, verifier: Verifier, screen: Screen
) -> list[Claim]:
    """Those that their quotes support, and that say something new."""
    claims: list[Claim] = []
    said: set[str] = set()
    for draft in drafts:
        if key_terms(draft.text) - said and (claim := _checked(draft, shown, verifier, screen)):
            claims.append(claim)
            said |= key_terms(claim.text)
    return claims


def rewritten(
    quote: Quote, text: str, models: Models, task: Task = "rewrite", screen: Screen = told_by
) -> Claim:
    """One more try, from this quote alone; then its own words."""
    if not is_sentence(quote):
        return quoted(quote)
    claims = passing(compose(models.chat, task, [text]), {quote: text}, models.verifier, screen)
    return claims[0] if claims else quoted(quote)


def _checked(draft: Draft, shown: Shown, verifier: Verifier, screen: Screen) -> Claim | None:
    """With the fewest quotes that support it: a small model's own numbers are often wrong."""
    if copied := [quote for quote in shown if words(quote.text) == words(draft.text)]:
        return quoted(copied[0])
    for cited in _ways_to_cite(draft, shown):
        evidence = [shown[quote] for quote in cited]
        if (
            screen(draft.text, cited, verifier)
            and (score := support(draft.text, evidence, verifier)) >= SUPPORTED
        ):
            return written(draft.text, cited, score)
    return None


def _ways_to_cite(draft: Draft, shown: Shown) -> list[tuple[Quote, ...]]:
    """Sets of quotes that between them have all of its words that any has; smallest first."""
    quotes = list(shown)
    named = {quotes[cite] for cite in draft.cites}

    def used(cited: Sequence[Quote]) -> set[str]:
        return key_terms(draft.text) & key_terms(" ".join(shown[quote] for quote in cited))

    sets = (each for size in range(1, _MOST_CITED + 1) for each in combinations(quotes, size))
    whole = [cited for cited in sets if used(cited) == used(quotes)]
    return sorted(whole, key=lambda cited: (len(cited), len(set(cited) - named)))[:_TRIES]
