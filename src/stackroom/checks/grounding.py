"""Whether an answer's figures and names stand in its quotes, in whatever language."""

from collections.abc import Sequence
from difflib import get_close_matches

from stackroom.checks.figures_and_names import missing_names, missing_quantities
from stackroom.text.digits import figures_lacking, has_figures
from stackroom.text.names import find_names
from stackroom.text.terms import key_terms, related, words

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
    figures = figures_lacking(said, source)
    if translated:
        return figures if has_figures(source) else []
    known = sorted(set(words(source)))
    names = (word for name in find_names(said)[said.endswith(".") :] for word in words(name))
    return figures + [w for w in names if not get_close_matches(w, known, 1, _INFLECTED)]


def copied(said: str, quotes: Sequence[str]) -> float:
    """The share of its terms that the quotes have."""
    wanted = key_terms(said)
    return len(related(wanted, key_terms("\n".join(quotes)))) / len(wanted) if wanted else 1.0
