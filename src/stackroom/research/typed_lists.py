"""Lists as users type them: of headings, or of questions."""

import re

_NUMBER = r"Q?\d{1,3}(?:(?:\.\d+)+\.?|\.)|[IVX]{1,4}\.|[a-z]\."
_BRACKETED = r"\(?(?:Q?\d{1,3}|[A-Za-z]|[ivx]{2,4})\)|\[[ x]\]"
_MARKS = re.compile(rf"^(?:\s*(?:#+|•|(?:[-*+–◦▪]|{_NUMBER}|{_BRACKETED})\s))+")


def unmarked(line: str) -> str:
    """Without its bullet or number, or the marks of Markdown."""
    return _MARKS.sub("", line).strip(" \t*_:")
