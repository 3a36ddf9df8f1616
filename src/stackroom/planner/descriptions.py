"""What a question describes instead of naming, as "the firm that insures Mill 4".

Once its name has been found, the question can be put again with the name in that place. The model
only has to point at the words, which a small one does far better than it writes sub-questions.
"""

import json
import math
import re
from collections.abc import Iterator
from itertools import accumulate

from stackroom.models.prompts import with_examples
from stackroom.models.roles import ScoringChat
from stackroom.text.names import find_names, names_within
from stackroom.text.terms import key_terms

_TOKENS = 64
_MOST_WORDS = 80
# A small model says "none" too readily. So it must point, and this is how willingly it has to.
_LEAST_CHANCE = 0.05


def find_description(question: str, chat: ScoringChat) -> str | None:
    words = question.rstrip("?. ").split()
    messages = with_examples(__package__, "describe", question)
    # It takes one common word to describe something, and another to ask about it.
    common = key_terms(question) - key_terms(" ".join(names_within(question)))
    if len(common) < 2 or not 2 < len(words) <= _MOST_WORDS or chat.room(messages) < _TOKENS:
        return None
    reply = chat.complete_scored(messages, max_tokens=_TOKENS, grammar=_grammar(words))
    found = reply.completion.text.strip(" ,")
    if not key_terms(question) - key_terms(found):
        found = found.partition(", ")[0]
    is_part = found in question and key_terms(question) - key_terms(found)
    # "The cable" says too little to pick one out, and a name needs no looking up.
    is_idle = key_terms(found) <= key_terms(" ".join(find_names(found)))
    is_idle |= len(found.split()) < 4 and len(key_terms(found)) < 3
    is_willing = math.exp(next(iter(reply.log_probabilities), -math.inf)) >= _LEAST_CHANCE
    return found if reply.completion.finished and is_part and is_willing and not is_idle else None


def asking_for(description: str) -> str:
    return f"What is the name of {description}?"


def _grammar(words: list[str]) -> str:
    """A run of the question's words that cuts no name, and starts with one only if it owns."""
    quoted = [json.dumps(word, ensure_ascii=False) for word in words]
    question = " ".join(words)
    names = [found.span() for name in names_within(question) for found in _places(name, question)]
    places = list(accumulate((len(word) + 1 for word in words), initial=0))
    is_within = [any(start < place < end for start, end in names) for place in places]
    owners = {start for start, end in names if question[end : end + 2] in ("'s", "’s")}
    bare = {start for start, _ in names} - owners
    runs = [
        f'w{at} ::= {word} (" " w{at + 1}){"?" * (not is_within[at + 1])}'
        for at, word in enumerate(quoted[:-1])
    ]
    starts = [at for at in range(len(runs)) if not is_within[at] and places[at] not in bare]
    root = " | ".join(f"w{at}" for at in starts or [0])
    return "\n".join([f"root ::= {root}", *runs, f"w{len(runs)} ::= {quoted[-1]}"])


def _places(name: str, text: str) -> Iterator[re.Match[str]]:
    return re.finditer(re.escape(name), text)
