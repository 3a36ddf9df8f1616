"""Sentence boundaries, as offsets so that each sentence keeps its place."""

import re

from stackroom.core.geometry import Span

# The letter after one of these is no initial.
_LETTERED = "Schedule|Annex|Appendix|Exhibit|Part|Section|Table|Figure|Class|Plan|Option"

_END = re.compile(r"""\n|[。！？]|[.!?]["'”’)\]]*(?= +["'“‘(\[]*(\w))""")
_LABEL = re.compile(rf"(?:{_LETTERED}) [A-Z]$")
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Z]|[a-z]\.[a-z]|Mr|Mrs|Ms|Dr|Prof|Rev|Capt|Col|Gen|Lt|Sgt|Hon|St|Mt|Jr|Sr|Nos?|Fig"
    r"|Eq|Sec|Art|Vol|pp?|vs?|cf|ca?|al|approx|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)|^\s*[\d.]+)$"
)


def sentence_spans(text: str) -> list[Span]:
    spans = []
    start = 0
    for end in _END.finditer(text):
        if end.group(1) and end.group(1).islower():
            continue
        before = text[max(start, end.start() - 12) : end.start()]
        abbreviated = _ABBREVIATION.search(before) and not _LABEL.search(before)
        if end.group().startswith(".") and abbreviated:
            continue
        spans.append(trimmed(text, (start, end.end())))
        start = end.end()
    spans.append(trimmed(text, (start, len(text))))
    return [(first, last) for first, last in spans if first < last]


def trimmed(text: str, span: Span) -> Span:
    start, end = span
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())
