"""Figures compared by their digits alone, where the two texts' languages may differ."""

import re
import unicodedata
from collections.abc import Sequence

_FIGURE = re.compile(r"\d+(?:[.,٫٬'\u00a0\u202f]\d+| \d{3}(?!\d))*")


def has_figures(text: str) -> bool:
    return bool(_FIGURE.search(text))


def figures_lacking(said: str, source: str) -> list[str]:
    held = {spelling for figure in _FIGURE.findall(source) for spelling in _spellings(figure)}
    return [figure for figure in _FIGURE.findall(said) if not _is_held(figure, held)]


def _groups(figure: str) -> list[str]:
    return ["".join(str(unicodedata.digit(c)) for c in g) for g in re.findall(r"\d+", figure)]


def _number(groups: Sequence[str]) -> str:
    """Alike for 1.250,50 and 1,250.5: a last group of three digits is taken for thousands."""
    has_fraction = len(groups) > 1 and len(groups[-1]) != 3
    whole, fraction = (groups[:-1], groups[-1]) if has_fraction else (groups, "")
    return f"{''.join(whole).lstrip('0')}.{fraction.rstrip('0')}"


def _spellings(figure: str) -> set[str]:
    """A date such as 03.05.2024, or numbers that only a space parts, are several."""
    groups = _groups(figure)
    is_several = " " in figure or (len(groups) == 3 and len(groups[1]) < 3)
    return {_number(groups), *(_number([group]) for group in groups if is_several)}


def _is_held(figure: str, held: set[str]) -> bool:
    whole = _number(_groups(figure))
    parts = _spellings(figure) - {whole}
    return whole in held or (bool(parts) and parts <= held)
