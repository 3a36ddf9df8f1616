"""Words by which a question says what sort of thing holds its answer."""

import re

_QUANTITY = re.compile(
    r"\b(?:table|row|column|how (?:many|much|long|big|large|high|deep|far)|amount|total|ratio|rate"
    r"|number of|percent(?:age)?|average|costs?|price|value)s?\b",
    re.IGNORECASE,
)


def is_quantitative(question: str) -> bool:
    return bool(_QUANTITY.search(question))
