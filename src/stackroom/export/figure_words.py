"""Which of a cited figure's words are worth showing. Most are axis ticks and stray labels."""

import re

from stackroom.core.results import Citation
from stackroom.documents.tables.cell_kinds import FIGURE_CAPTION
from stackroom.text.terms import key_terms

_WORD = re.compile(r"[^\W\d_]{4,}|[\u3040-\u9fff]{2}")  # Longer than a month or a unit on an axis.
_LEAST_WORDS = 2


def figure_words(citation: Citation, statements: str) -> str:
    """Its caption, and the lines that the statements which cite it draw on."""
    lines = [line for line in citation.quote.splitlines() if line.strip()]
    # A caption is the figure's first line. An ellipsis shows that the opening was cut off.
    first = f"{citation.before}{citation.quote}".partition("\n")[0].strip()
    captioned = FIGURE_CAPTION.match(first) or len(_WORD.findall(first)) >= _LEAST_WORDS
    caption = [first] if captioned and not first.startswith("…") else []
    singled_out = len(lines) == 1 and bool(citation.before or citation.after)
    stated = key_terms(statements)
    used = [
        line.strip()
        for line in lines
        if singled_out or (_WORD.search(line) and len(key_terms(line) & stated) >= _LEAST_WORDS)
    ]
    return " … ".join([*caption, *(line for line in used if line not in "".join(caption))])
