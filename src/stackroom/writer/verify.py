"""Whether a sentence says only what its quotes say."""

import re
from collections.abc import Sequence

from stackroom.core.names import find_names
from stackroom.core.terms import key_terms, terms, words
from stackroom.models.roles import Verifier

SUPPORTED = 0.5

_NEGATION = re.compile(
    r"\b(?:no|not|never|none|nobody|nothing|neither|cannot|without)\b|n['’]t\b", re.IGNORECASE
)
_NUMBER_WORD = re.compile(
    r"two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand|[mb]illion"
)


def support(sentence: str, evidence: Sequence[str], verifier: Verifier) -> float:
    """The verifier's probability, or zero for a name, number or denial that the evidence lacks.

    Small verifiers wave such changes through, so they are checked in code.
    """
    source = " ".join(evidence)
    denies = _NEGATION.search(sentence) and not _NEGATION.search(source)
    if not evidence or denies or not _particulars(sentence) <= set(terms(source)):
        return 0.0
    return verifier.support(sentence, evidence)


def _particulars(sentence: str) -> set[str]:
    numbers = [w for w in words(sentence) if w[0].isdigit() or _NUMBER_WORD.fullmatch(w)]
    return key_terms(" ".join([*numbers, *find_names(sentence)]))
