"""Telling what a question asks from what it says about how to answer.

Searched for, "Round to one decimal place" finds the notes on rounding.
"""

from stackroom.models.prompts import with_examples
from stackroom.models.roles import ScoringChat
from stackroom.text.sentences import sentence_spans

_MOST_SENTENCES = 12  # Each costs a call.
_LIKELY = 0.5


def split_instructions(typed: str, chat: ScoringChat) -> tuple[str, str]:
    """The sentences that ask, of which there is always one, and the others."""
    sentences = [typed[start:end] for start, end in sentence_spans(typed)]
    if not 1 < len(sentences) <= _MOST_SENTENCES:
        return typed, ""
    chances = {sentence: _chance_of_instructing(sentence, chat) for sentence in sentences}
    instructions = [s for s in sentences if chances[s] > max(_LIKELY, min(chances.values()))]
    asking = " ".join(sentence for sentence in sentences if sentence not in instructions)
    return (asking, " ".join(instructions)) if instructions else (typed, "")


def _chance_of_instructing(sentence: str, chat: ScoringChat) -> float:
    messages = with_examples(__package__, "instruction", f'"{sentence}"\nIs it only about how?')
    return chat.chance_of_yes(messages) if chat.room(messages) > 0 else 0.0
