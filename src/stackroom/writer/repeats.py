"""Whether a report has said something already."""

from collections.abc import Iterator, Sequence

from stackroom.core.terms import key_terms
from stackroom.retrieval.compression import term_weights
from stackroom.retrieval.view import View
from stackroom.writer.claims import Claim, Paragraph
from stackroom.writer.prose import leans_back, word_count

# Shares of a sentence's weight that one earlier sentence has.
_SAID = 0.6
_SAID_AS_WRITTEN = 0.75  # A written sentence is short, so each of its words counts for more.
_AKIN = 0.3


def repeats(text: str, earlier: Sequence[str], view: View, share: float = _SAID) -> bool:
    """Never with a number that no sentence akin to it has given."""
    weights = term_weights(view, key_terms(text))
    total = sum(weights.values()) or 1
    held = [weights.keys() & key_terms(each) for each in earlier]
    shares = [sum(weights[term] for term in terms) / total for terms in held]
    given = {t for terms, part in zip(held, shares, strict=True) if part >= _AKIN for t in terms}
    return any(part >= share for part in shares) and all(
        term in given for term in weights if term[0].isdigit()
    )


def without_repeats(
    body: Sequence[Paragraph], said: list[Claim], view: View
) -> Iterator[Paragraph]:
    """What is kept is added to `said`. A sentence that introduces the next one stays."""
    for paragraph in body:
        kept = []
        for claim, following in zip(paragraph, [*paragraph[1:], None], strict=True):
            introduces = following and leans_back(following.quotes[0])
            if introduces or not _is_told(claim, said, view):
                kept.append(claim)
                said.append(claim)
        if kept:
            yield kept


def _is_told(claim: Claim, said: Sequence[Claim], view: View) -> bool:
    least = _SAID * word_count(claim.text)
    return any(
        each.quotes == claim.quotes and word_count(each.text) >= least for each in said
    ) or repeats(claim.text, [each.text for each in said], view, _SAID_AS_WRITTEN)
