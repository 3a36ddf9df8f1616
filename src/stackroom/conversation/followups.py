"""Turning a follow-up into a question that stands alone: in code if possible, else by a model."""

import re
from collections.abc import Callable, Sequence

from stackroom.conversation.ellipsis import complete
from stackroom.conversation.pronouns import pointers, substitute
from stackroom.conversation.referents import AUXILIARY, PREPOSITION, WH, YEAR, Turn, names_of
from stackroom.core.errors import InputError
from stackroom.core.terms import key_terms
from stackroom.models.prompts import render
from stackroom.models.roles import Chat, Message

_TOKENS = 48
_GRAMMAR = r'root ::= [A-Z] [^?\n]+ "?"'
_LONGEST_FOLLOWUP = 16  # Words. In a longer question a pronoun mostly points within it.
_LONGEST_FRAGMENT = 7
_OPENER = re.compile(
    r"(?P<joiner>(?:(?:and|but|so|ok|okay|also|now)\b,? +)*)"
    r"(?P<about>(?:what|how) about +|same (?=for ))?",
    re.IGNORECASE,
)
_EXAMPLES = (
    (Turn("Who built Mill 4?", "Oda Fenn"), "When?", "When did Oda Fenn build Mill 4?"),
    (Turn("What is the rent?", "£90"), "And the other fees?", "What are the other fees?"),
)


def resolve(question: str, turns: Sequence[Turn], chat: Callable[[], Chat]) -> str:
    """A question that stands alone, or that cannot be completed safely, is returned as it is."""
    if not turns or len(question.split()) > _LONGEST_FOLLOWUP:
        return question
    opener = _OPENER.match(question)
    assert opener
    rest = question[opener.end() :]
    fragment = rest.rstrip("?.! ")
    if not fragment:
        return question
    if pointers(rest):
        whole = substitute(rest, turns)
        if whole and (opener["about"] or not _is_clause(whole)):
            whole = f"What about {whole}"
    elif _is_fragment(fragment, announced=bool(opener[0])):
        whole = complete(fragment, turns[-1])
    else:
        return question
    if whole:
        return whole[0].upper() + whole[1:]
    rewritten = _rewritten(question, fragment, turns[-1], chat())
    if not rewritten and not key_terms(fragment):
        raise InputError(f"Cannot tell what {question!r} refers to. Ask it as a whole question.")
    return rewritten or question


def _is_clause(text: str) -> bool:
    return bool(re.search(rf"\b(?:{WH}|{AUXILIARY})\b|^(?:tell|list|give|name|show)\b", text, re.I))


def _is_fragment(text: str, *, announced: bool) -> bool:
    """Bare key words, as "cable repair cost", are a search of their own."""
    if re.fullmatch(rf"(?:{PREPOSITION} )?{WH}(?: much| many| long)?", text, re.I):
        return True
    if _is_clause(text) or len(text.split()) > _LONGEST_FRAGMENT:
        return False
    return announced or bool(re.match(rf"{PREPOSITION} |{YEAR}$", text, re.I))


def _rewritten(question: str, fragment: str, last: Turn, chat: Chat) -> str | None:
    messages = [Message("system", render(__package__, "rewrite_system"))]
    for turn, followup, whole in _EXAMPLES:
        messages += [_asking(turn, followup), Message("assistant", whole)]
    messages.append(_asking(last, question))
    if chat.room(messages) < _TOKENS:
        return None
    reply = chat.complete(messages, max_tokens=_TOKENS, grammar=_GRAMMAR)
    return reply.text if reply.finished and _is_faithful(reply.text, fragment, last) else None


def _asking(last: Turn, followup: str) -> Message:
    return Message("user", render(__package__, "rewrite", last=last, followup=followup))


def _is_faithful(rewrite: str, fragment: str, last: Turn) -> bool:
    """It keeps all that was typed, adds only from the last turn, and is a new, whole question."""
    typed, written = key_terms(fragment), key_terms(rewrite)
    earlier = key_terms(f"{last.question} {last.answer or ''}")
    asked = re.search(rf"\b{WH}\b", fragment, re.I) or re.search(rf"\b{WH}\b", last.question, re.I)
    negations = [len(re.findall(r"\b(?:not|no|never)\b|n't", t)) for t in (rewrite, fragment)]
    return (
        typed < written <= typed | earlier
        and (not asked or asked[0].lower() in rewrite.lower().split())
        and negations[0] == negations[1]
        and rewrite.lower() != last.question.lower()
        and not pointers(rewrite)
        and (bool(names_of(rewrite)) or not names_of(last.question))
    )
