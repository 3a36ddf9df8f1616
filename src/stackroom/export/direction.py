"""Which way text runs."""

import re
from collections.abc import Iterator

_RTL = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
_RTL_LETTER = rf"(?=[^\W\d])[{_RTL}]"
_LTR_LETTER = rf"[^\W\d_{_RTL}]"
_RTL_STRETCH = re.compile(rf"[{_RTL}](?:(?:(?!{_LTR_LETTER}).)*[{_RTL}])?")
_LTR_STRETCH = re.compile(rf"{_LTR_LETTER}(?:[^{_RTL}]*[^\W{_RTL}])?")
_WORD = re.compile(rf"(?:({_RTL_LETTER})|{_LTR_LETTER})\S*")
_RTL_SHARE = 0.4  # Less than half, since such text is often full of names in Latin letters.


def is_rtl(text: str) -> bool:
    """By its words, not its first letter: a sentence in Hebrew may open with a foreign name."""
    initials = _WORD.findall(text)
    return sum(map(bool, initials)) > _RTL_SHARE * len(initials)


def stretches(text: str) -> Iterator[tuple[str, bool]]:
    """Its parts, and whether each runs right to left, which Office has to be told."""
    rtl = is_rtl(text)
    start = 0
    for other in (_LTR_STRETCH if rtl else _RTL_STRETCH).finditer(text):
        if other.start() > start:
            yield text[start : other.start()], rtl
        yield other[0], not rtl
        start = other.end()
    if start < len(text):
        yield text[start:], rtl
