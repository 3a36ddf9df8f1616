"""The headings that a user gives for a report."""

from collections.abc import Iterable

from stackroom.core.errors import InputError
from stackroom.research.typed_lists import unmarked
from stackroom.retrieval.query import checked
from stackroom.text.terms import words

_MOST_HEADINGS = 50


def headings(lines: Iterable[str]) -> list[str]:
    """Without blank lines, rules, repeats, and the marks of a list or of Markdown."""
    bare = map(unmarked, lines)
    found = list(dict.fromkeys(checked(line, "heading") for line in bare if words(line)))
    if len(found) > _MOST_HEADINGS:
        raise InputError(f"The outline has {len(found):,} headings; the limit is {_MOST_HEADINGS}.")
    return found
