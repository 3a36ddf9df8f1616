"""Whether a sentence says only what its quotes say."""

from collections.abc import Sequence

from stackroom.core.names import find_names
from stackroom.core.terms import key_terms, terms, words
from stackroom.models.roles import Verifier

SUPPORTED = 0.5


def support(sentence: str, evidence: Sequence[str], verifier: Verifier) -> float:
    """Zero if it has a number or name that the evidence lacks; else the verifier's probability."""
    if not evidence or not _particulars(sentence) <= set(terms(" ".join(evidence))):
        return 0.0
    return verifier.support(sentence, evidence)


def _particulars(sentence: str) -> set[str]:
    numbers = {word for word in words(sentence) if word[0].isdigit()}
    return numbers | key_terms(" ".join(find_names(sentence)))
