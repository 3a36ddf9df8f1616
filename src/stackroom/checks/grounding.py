"""Whether an answer's figures and names stand in its quotes, in whatever language."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches

from stackroom.checks.particulars import missing_names, missing_quantities
from stackroom.core.names import find_names
from stackroom.core.terms import key_terms, related, words

_FIGURE = re.compile(r"\d+(?:[.,٫٬'\u00a0\u202f]\d+| \d{3}(?!\d))*")
_INFLECTED = 0.75


def ungrounded(
    said: str, quotes: Sequence[str], *, in_english: bool, translated: bool
) -> list[str]:
    """The figures and names of `said` that the quotes lack.

    A translation spells names its own way, and digits where the source has a word, so those are
    left to the model that judges it.
    """
    source = "\n".join(quotes)
    if in_english and not translated:
        # Behind a word, a short answer's first capital is seen to be a name's.
        named = said if key_terms(said) <= key_terms(source) or said.endswith(".") else f"a {said}"
        return missing_quantities(said, quotes) + missing_names(named, quotes)
    held = {spelling for figure in _FIGURE.findall(source) for spelling in _spellings(figure)}
    figures = [f for f in _FIGURE.findall(said) if not _is_held(f, held)]
    if translated:
        return figures if held else []
    known = sorted(set(words(source)))
    names = (word for name in find_names(said)[said.endswith(".") :] for word in words(name))
    return figures + [w for w in names if not get_close_matches(w, known, 1, _INFLECTED)]


def copied(said: str, quotes: Sequence[str]) -> float:
    """The share of its terms that the quotes have."""
    wanted = key_terms(said)
    return len(related(wanted, key_terms("\n".join(quotes)))) / len(wanted) if wanted else 1.0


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
