"""Questions with known answers: the chat model asks, and the reader must find the same answer.

This is the round trip of Alberti et al. (2019).
"""

from dataclasses import dataclass

from stackroom.models.prompts import with_examples
from stackroom.models.roles import Models
from stackroom.reader.evidence import setting, spelt_out
from stackroom.retrieval.view import View
from stackroom.text.terms import agree, holds_phrase, key_terms, words
from stackroom.tuning.excerpts import Excerpt, key

_GRAMMAR = r'root ::= "Question: " [^\n]{8,200} "\nAnswer: " [^\n]{1,80}'
_TOKENS = 80
_MOST_WORDS = 8  # Of an answer.
_TRIES = 2


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    answer: str


def question_on(excerpt: Excerpt, view: View, models: Models) -> Question | None:
    # In no order that favours the first line, which the model would learn to cite.
    for quote in sorted(excerpt, key=key)[:_TRIES]:
        request = f"About: {setting(quote.passage, view)}\nSentence: {spelt_out(quote)}"
        messages = with_examples(__package__, "question", request)
        if models.chat.room(messages) < _TOKENS:
            continue
        reply = models.chat.complete(messages, max_tokens=_TOKENS, grammar=_GRAMMAR)
        text, _, answer = reply.text.removeprefix("Question: ").partition("\nAnswer: ")
        answer = answer.strip().removesuffix(".")
        if (
            reply.finished
            and len(words(answer)) <= _MOST_WORDS
            and key_terms(answer) - key_terms(text)
            and holds_phrase(quote.text, answer)
            and agree(models.reader.read(text, [quote.in_context]).answer, answer)
        ):
            return Question(text.strip(), answer)
    return None
