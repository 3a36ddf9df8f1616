"""Ways of leaving words out of a sentence that change what the rest says."""

import re
from collections.abc import Sequence

from stackroom.core.terms import key_terms

CLAUSE_END = re.compile(r"[,;:()–—]|\b(?:and|or|that|which)\b")

_TOKEN = re.compile(r"\w+(?:[.,]\d+)*|[^\w\s]")
_SPLICE = 3  # Terms lost in a row.
_AUXILIARY = re.compile(r"is|are|was|were|has|have|had|may|might|can|could|will|would|should|must")
# "A range of losses" are losses, but "the cost of sales" is not sales.
_LIGHT = key_terms(
    "amount number total range variety series set kind type form sign result part basis"
)


def is_miscut(sentence: str, text: str) -> bool:
    """Whether `sentence` has lost a part of `text` that it cannot do without."""
    said = key_terms(sentence)
    tokens = _TOKEN.findall(text)
    kept = [place for place, token in enumerate(tokens) if key_terms(token) & said]
    if not kept:
        return False
    gaps = [tokens[before + 1 : after] for before, after in zip([-1, *kept], kept, strict=False)]
    return (
        any(map(_loses_head, gaps))
        or _loses_subject(gaps[0])
        or any(map(_splices, gaps[1:]))
        or _loses_verb(tokens[kept[-1] + 1 :])
    )


def _loses_head(gap: Sequence[str]) -> bool:
    """Of a phrase whose other end, after "of", is kept."""
    if "of" not in gap[-2:]:
        return False
    head = gap[: len(gap) - 1 - gap[::-1].index("of")][-1:]
    return bool(key_terms(" ".join(head)) - _LIGHT)


def _loses_subject(opening: Sequence[str]) -> bool:
    """It starts in the middle of a clause, or of a subject such as "Benefit from exercise"."""
    clause = re.split(r"[,;:–—]|\bthat\b", " ".join(opening))[-1]
    is_headed = re.search(r" (?:from|in|for|on|to|with)(?: the)?$", clause)
    return len(key_terms(clause)) >= (1 if is_headed else _SPLICE)


def _splices(gap: Sequence[str]) -> bool:
    """It joins two parts of a clause that never met, or takes the figure out of one."""
    tail = CLAUSE_END.split(" ".join(gap))[-1]
    has_figure = any(token[0].isdigit() for token in gap) and "(" not in gap
    return has_figure or len(key_terms(tail)) >= _SPLICE


def _loses_verb(rest: Sequence[str]) -> bool:
    following = next((token for token in rest if token.isalpha()), "")
    return bool(_AUXILIARY.fullmatch(following))
