"""What a question asks, apart from how it is put."""

import re

from stackroom.core.names import find_names
from stackroom.core.passages import Passage
from stackroom.core.sentences import sentence_spans
from stackroom.core.terms import holds_phrase, terms
from stackroom.retrieval.references import PAGES
from stackroom.retrieval.view import View

_STATED = r"(?:as )?(?:mentioned|shown|listed|stated|noted|given|described|written) "
_SOURCE = (
    r"(?:the document|(?:this|these) (?:document|report|paper|article|slide|deck|file|guide)s?)"
)
_POINTER = re.compile(
    rf"(?:{_STATED})?\b(?:according to|based on|in|from|of) {_SOURCE}\b(?!['’]| that| which),?",
    re.IGNORECASE,
)
_PLACE = re.compile(rf"(?:{_STATED})?\b(?:(?:on|in|at|from) )?(?:the )?(?:{PAGES.pattern}),?", re.I)
_CONTRACTED = re.compile(r"\b(What|Who|Where|When)['’]s\b")  # It would pass for a name.
_INSTRUCTION = re.compile(r"\b(?:answer|format(?:ted)?|round|please)\b", re.IGNORECASE)


def without_framing(question: str) -> str:
    """No source has the words of "according to this report" or "Round your answer."."""
    first, mark, rest = _CONTRACTED.sub(r"\1 is", question).partition("?")
    later = (rest[start:end] for start, end in sentence_spans(rest))
    kept = [sentence for sentence in later if not _INSTRUCTION.search(sentence)]
    return _cut(_POINTER, " ".join([first + mark, *kept]))


def part_from_place(question: str) -> tuple[str, str]:
    """The question, and apart from it the words, if any, that name the pages to look on."""
    return _cut(_PLACE, question), " ".join(found.group() for found in PAGES.finditer(question))


def in_full(text: str, passage: Passage, question: str, view: View) -> str:
    """A document that has named the Harbour Trust goes on to call it "the Trust"."""
    for name in find_names(question):
        *qualifiers, noun = name.split()
        short = re.compile(rf"\b([Tt]he) {re.escape(noun)}\b(?! [A-Z\d]| of\b)")
        is_shortened = qualifiers and short.search(text) and not holds_phrase(text, name)
        if is_shortened and view.holds(passage.content, terms(name)):
            text = short.sub(rf"\1 {name}", text)
    return text


def _cut(words: re.Pattern[str], question: str) -> str:
    rest = " ".join(words.sub("", question).split())
    return question if rest == question or not terms(rest) else re.sub(r",? ([?,.])", r"\1", rest)
