"""Telling a document that says no from one that says nothing.

Asked whether there is a clause, a model answers no and cites whatever it was shown.
"""

from dataclasses import replace

from stackroom.models.prompts import with_examples
from stackroom.models.roles import ScoringChat
from stackroom.reader.certainty import DOUBTFUL, SURE
from stackroom.reader.checked import Checked
from stackroom.text.terms import words

_ON_TOPIC = 0.8
_MOST_CHARACTERS = 1_500


def unless_silent(question: str, found: Checked, chat: ScoringChat) -> Checked:
    """A no whose quotes may be about something else is doubtful; if it already was, it is none."""
    is_no = words(found.answer or "")[:1] == ["no"] and not found.calculation
    if not is_no or _is_on_topic(question, found, chat):
        return found
    return replace(found, certainty=DOUBTFUL) if found.certainty >= SURE else Checked()


def _is_on_topic(question: str, found: Checked, chat: ScoringChat) -> bool:
    passage = " ".join(" ".join(quote.body for quote in found.quotes).split())[:_MOST_CHARACTERS]
    request = f"Passage: {passage}\nQuestion: {question}\nDoes the passage deal with this?"
    messages = with_examples(__package__, "topic", request)
    return chat.room(messages) > 0 and chat.chance_of_yes(messages) >= _ON_TOPIC
