"""Whether a sentence says only what its quotes say. docs/verifier.md explains the method."""

import math
from collections.abc import Sequence

from stackroom.checks.alternatives import alternatives
from stackroom.checks.denials import changes_denial
from stackroom.checks.figures_and_names import missing_names, missing_quantities, reverses_names
from stackroom.checks.premise import glossed, in_arabic, narrowed, respelt, statements
from stackroom.checks.rows import as_prose, misreads_cell
from stackroom.checks.trends import reverses_trend
from stackroom.models.roles import Verifier
from stackroom.text.sentences import sentence_spans
from stackroom.text.terms import key_terms

SUPPORTED = 0.5

_TERMS_A_FACT = 4
_MOST_FACTS = 4  # So no sentence passes on a probability below 1 in 16.
_LEAST_SHARED = 0.25  # Of its terms, whatever a verifier has been talked into.


def support(text: str, evidence: Sequence[str], verifier: Verifier) -> float:
    """The verifier's probability for each fact of the text, or zero if a check fails."""
    # A sound sentence would carry one that a model has added after it.
    later = (text[start:end] for start, end in sentence_spans(text)[1:])
    return min(_support(each, evidence, verifier) for each in (text, *filter(key_terms, later)))


def _support(sentence: str, evidence: Sequence[str], verifier: Verifier) -> float:
    sentence = in_arabic(sentence.strip())
    quotes = [glossed(in_arabic(quote), sentence) for quote in statements(evidence)]
    premise = narrowed(quotes, sentence)
    if not premise or _departs(sentence, quotes) or changes_denial(sentence, premise):
        return 0.0

    def entailed(claim: str) -> float:
        return verifier.support(claim, [as_prose(respelt(quote, claim)) for quote in premise])

    probability = entailed(sentence)
    # A verifier's doubts multiply with the facts of a sentence, however sound each one is.
    facts = min(max(len(key_terms(sentence)) / _TERMS_A_FACT, 1), _MOST_FACTS)
    score = math.pow(probability, 1 / facts)
    if score >= SUPPORTED and any(
        _log_odds(entailed(alternative.text)) + alternative.lead > _log_odds(probability)
        for alternative in alternatives(sentence, premise)
    ):
        return 0.0
    return score


def _departs(sentence: str, quotes: Sequence[str]) -> bool:
    """In ways that small verifiers wave through, and that code can see."""
    said = key_terms(sentence)
    return bool(
        not said
        or len(said & key_terms(" ".join(quotes))) < _LEAST_SHARED * len(said)
        or missing_quantities(sentence, quotes)
        or missing_names(sentence, quotes)
        or reverses_names(sentence, quotes)
        or misreads_cell(sentence, quotes)
        or reverses_trend(sentence, quotes)
    )


def _log_odds(probability: float) -> float:
    return math.log((probability + 1e-6) / (1 - probability + 1e-6))
