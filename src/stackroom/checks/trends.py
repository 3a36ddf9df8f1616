"""Whether a rise is a rise. Verifiers cannot tell which of two numbers is the larger."""

import re
from collections.abc import Sequence

from stackroom.checks.quantities import find_quantities
from stackroom.text.terms import holds_phrase

_TREND = re.compile(
    r"\b(?:(?P<up>rose|risen|rises?|rising|gr[eo]w[ns]?|increas\w+|climb\w*|jump\w*|up(?= from))"
    r"|fell|fall\w*|decreas\w+|declin\w+|drop\w*|shr[aiu]nk|reduc\w+|down(?= from))\b",
    re.IGNORECASE,
)


def reverses_trend(sentence: str, quotes: Sequence[str]) -> bool:
    """As "fell from 310 to 342" does. A quote's own word stands: a rank rises from 5 to 2."""
    amounts = [q for q in find_quantities(sentence) if q.values and not q.days]
    for at, old in enumerate(amounts):
        before = sentence[: old.start]
        trends = list(_TREND.finditer(before))
        if not trends or not re.search(r"\bfrom \W?$", before):
            continue
        later = [
            q for q in amounts[at + 1 : at + 2] if re.search(r"\bto \W?$", sentence[: q.start])
        ]
        new = later or amounts[:at][-1:]
        own_word = any(holds_phrase(quote, trends[-1].group()) for quote in quotes)
        if new and new[0].unit == old.unit and not own_word:
            rose = max(new[0].values) > max(old.values)
            if rose != bool(trends[-1]["up"]):
                return True
    return False
