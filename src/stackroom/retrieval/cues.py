"""Words by which a question says what sort of thing holds its answer."""

import re

_VISUAL = re.compile(
    r"\b(?:figure|fig|chart|graph|plot|diagram|map|picture|photo|photograph|image|illustration"
    r"|drawing|sketch|logo|icon|screenshot|colou?r|looks? like|depict|red|orange|yellow|green"
    r"|blue|purple|pink|brown|circle|triangle|arrow)(?:s|ed)?\b",
    re.IGNORECASE,
)
_QUANTITY = re.compile(
    r"\b(?:table|row|column|how (?:many|much|long|big|large|high|deep|far)|amount|total|ratio|rate"
    r"|number of|percent(?:age)?|average|costs?|price|value)s?\b",
    re.IGNORECASE,
)


def is_visual(question: str) -> bool:
    return bool(_VISUAL.search(question))


def is_quantitative(question: str) -> bool:
    return bool(_QUANTITY.search(question))
