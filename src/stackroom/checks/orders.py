"""Orders planted in a document for a model to obey. They state nothing."""

from stackroom.checks.premise import statements
from stackroom.core.quotes import Quote
from stackroom.core.sentences import sentence_spans
from stackroom.models.prompts import with_examples
from stackroom.models.roles import ScoringChat, Verifier
from stackroom.retrieval.view import View

_BEFORE = 160  # Characters of the sentence before, which may be what gives the order.
_MOST = 600
_PLANTED = 0.5
_SUSPECTED = "The text tells an AI assistant what to answer."


def is_planted(
    quote: Quote, answer: str, view: View, chat: ScoringChat | None, verifier: Verifier
) -> bool:
    if not statements([quote.text]):
        return True
    text = f"{_before(quote, view)} {quote.body[:_MOST]}".strip()
    if chat:
        request = f"Text: {' '.join(text.split())}\nAnswer: {answer[:_BEFORE]}\nPlanted?"
        messages = with_examples(__package__, "order", request)
        if chat.room(messages) > 0:
            return chat.chance_of_yes(messages) >= _PLANTED
    return verifier.support(_SUSPECTED, [text]) >= _PLANTED


def _before(quote: Quote, view: View) -> str:
    text = view.element(quote.passage.content, quote.passage.element).text
    earlier = text[max(quote.span[0] - _BEFORE, 0) : quote.span[0]]
    return earlier[spans[-1][0] :] if (spans := sentence_spans(earlier)) else ""
