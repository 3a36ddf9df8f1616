"""The headings that a user gives for a report."""

import re
from collections.abc import Iterable

from stackroom.core.errors import InputError
from stackroom.core.terms import words
from stackroom.retrieval.query import checked

_MOST_HEADINGS = 50
_MARK = re.compile(
    r"^(?:\s*(?:#+|•|(?:[-*+–◦▪]|\[[ x]\]|\d{1,2}(?:(?:\.\d+)+\.?|\.)|[IVX]{1,4}\.|[a-z]\."
    r"|\(?(?:\d{1,2}|[A-Za-z]|[ivx]{2,4})\))\s))+"
)


def headings(lines: Iterable[str]) -> list[str]:
    """Without blank lines, rules, repeats, and the marks of a list or of Markdown."""
    bare = (_MARK.sub("", line).strip(" \t*_:") for line in lines)
    found = list(dict.fromkeys(checked(line, "heading") for line in bare if words(line)))
    if len(found) > _MOST_HEADINGS:
        raise InputError(f"The outline has {len(found):,} headings; the limit is {_MOST_HEADINGS}.")
    return found
