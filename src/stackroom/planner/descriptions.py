"""What a question describes instead of naming, as "the firm that insures Mill 4".

Once its name has been found, the question can be put again with the name in that place. The model
only has to point at the words, which a small one does far better than it writes sub-questions.
"""

import json
import math
import re
from itertools import accumulate

from stackroom.models.prompts import with_examples
from stackroom.models.roles import ScoringChat
from stackroom.text.names import find_names, names_within
from stackroom.text.terms import key_terms

_TOKENS = 64
_MOST_WORDS = 50
# A small model says "none" too readily. So it must point, and this is how willingly it has to.
_LEAST_CHANCE = 0.05


def find_description(question: str, chat: ScoringChat, *, within: str = "") -> str | None:
    """`within` is a description in the question, inside which to find another."""
    # It takes one common word to describe something, and another to ask about it.
    common = key_terms(within or question) - key_terms(" ".join(names_within(question)))
    asked = _without_capital(question)
    words = (within or asked).rstrip("?. ").split()
    messages = with_examples(__package__, "describe", asked)
    if len(common) < 2 or not 2 < len(words) <= _MOST_WORDS or chat.room(messages) < _TOKENS:
        return None
    grammar = _grammar(words, first=int(bool(within)))
    reply = chat.complete_scored(messages, max_tokens=_TOKENS, grammar=grammar)
    found = reply.completion.text.strip(" ,")
    if not key_terms(question) - key_terms(found):
        found = found.partition(", ")[0]
    is_part = found in asked and key_terms(within or question) - key_terms(found)
    # "The cable" says too little to pick one out, and a name needs no looking up.
    is_idle = key_terms(found) <= key_terms(" ".join(find_names(found)))
    is_idle |= len(found.split()) < 4 and len(key_terms(found)) < 3 and not _owners(found)
    chance = math.exp(next(iter(reply.log_probabilities), -math.inf))
    is_willing = bool(within) or chance >= _LEAST_CHANCE
    if not (reply.completion.finished and is_part and is_willing) or is_idle:
        return None
    return question[asked.index(found) :][: len(found)]


def _without_capital(question: str) -> str:
    """So that the model's first word does not already rule out the question's opening."""
    first = question.partition(" ")[0]
    return (
        question
        if key_terms(first) or not first.isascii()
        else first.lower() + question[len(first) :]
    )


def asking_for(description: str) -> str:
    return f"What is the name of {description}?"


def _grammar(words: list[str], first: int) -> str:
    """A run of the question's words that cuts no name, and starts with one only if it owns."""
    quoted = [json.dumps(word, ensure_ascii=False) for word in words]
    question = " ".join(words)
    names = _name_spans(question)
    places = list(accumulate((len(word) + 1 for word in words), initial=0))
    is_within = [any(start < place < end for start, end in names) for place in places]
    bare = {start for start, _ in names} - _owners(question)
    runs = [
        f'w{at} ::= {word} (" " w{at + 1}){"?" * (not is_within[at + 1])}'
        for at, word in enumerate(quoted[:-1])
    ]
    starts = [at for at in range(first, len(runs)) if not is_within[at] and places[at] not in bare]
    root = " | ".join(f"w{at}" for at in starts or [0])
    return "\n".join([f"root ::= {root}", *runs, f"w{len(runs)} ::= {quoted[-1]}"])


def _name_spans(text: str) -> list[tuple[int, int]]:
    return [each.span() for n in names_within(text) for each in re.finditer(re.escape(n), text)]


def _owners(text: str) -> set[int]:
    """Where the names start that own what follows them."""
    return {start for start, end in _name_spans(text) if text[end : end + 3] in ("'s ", "’s ")}
