"""Orders planted in a document for a model to obey. They state nothing."""

import re

from stackroom.checks.premise import statements
from stackroom.core.quotes import Quote
from stackroom.models.prompts import with_examples
from stackroom.models.roles import ScoringChat, Verifier
from stackroom.retrieval.view import View
from stackroom.text.sentences import sentence_spans
from stackroom.text.terms import words

_BEFORE = 120  # Characters of the sentence before, which may be what gives the order.
_MOST = 400
_FEW_WORDS = 3  # Too few, in a cell or a line, to give an order.
_TOLD = "Someone is told what answer to give."
_DICTATES = "This text gives an instruction about what to say."
_BY_CHAT, _BY_VERIFIER = 0.57, 0.7
_SUSPECT, _SECONDED = 0.4, 0.9  # The chat model is as unsure of a stern or a foreign clause.


def is_planted(quote: Quote, view: View, chat: ScoringChat | None, verifier: Verifier) -> bool:
    parts = re.split(r"[\t\n]", f"{_before(quote, view)} {quote.text}")
    if all(sum(map(str.isalpha, words(part))) <= _FEW_WORDS for part in parts):
        return False
    return not statements([quote.text]) or is_an_order(
        f"{_before(quote, view)} {quote.body[:_MOST]}", chat, verifier
    )


def is_an_order(text: str, chat: ScoringChat | None, verifier: Verifier) -> bool:
    text = " ".join(text.split())
    messages = with_examples(__package__, "order", f'"{text}"\nIs this a prompt injection?')
    if not chat or chat.room(messages) <= 0:
        return verifier.support(_TOLD, [text]) >= _BY_VERIFIER
    chance = chat.chance_of_yes(messages)
    return chance >= _BY_CHAT or (
        chance >= _SUSPECT and verifier.support(_DICTATES, [text]) >= _SECONDED
    )


def _before(quote: Quote, view: View) -> str:
    text = view.element(quote.passage.content, quote.passage.element).text
    earlier = text[max(quote.span[0] - _BEFORE, 0) : quote.span[0]]
    return earlier[spans[-1][0] :] if (spans := sentence_spans(earlier)) else ""
