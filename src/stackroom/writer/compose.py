"""The chat model drafts sentences from numbered quotes. It returns numbers, never sources."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from stackroom.models.prompts import render
from stackroom.models.roles import Chat, Message

_TOKENS_A_SENTENCE = 48
_MOST_SENTENCES = 3
_DRAFTED = re.compile(r"([^\[\]\n]+) ((?:\[\d+\])+)\.")
_EXAMPLES = (
    (
        (
            "In 1931 the council chose Oda Fenn to design the Marl Bridge.",
            "Fenn, a native of Leith, died in 1960.",
        ),
        "Where was the designer of the Marl Bridge from?",
        "Leith",
        "The Marl Bridge was designed by Oda Fenn [1].\nOda Fenn was from Leith [2].",
    ),
    (
        ("Costs (in thousands): Rent; 2019: 310; 2020: 342",),
        "What was the rent in 2020?",
        "342",
        "The rent in 2020 was 342 thousand [1].",
    ),
)


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    cites: tuple[int, ...]  # Positions among the quotes, from 0.


def compose(chat: Chat, question: str, answer: str, quotes: Sequence[str]) -> list[Draft]:
    """Quotes that do not fit the model's window are left out, last first."""
    opening = [Message("system", render(__package__, "compose_system"))]
    for shown, asked, short, reply in _EXAMPLES:
        opening += [_asking(asked, short, shown), Message("assistant", reply)]
    for count in range(len(quotes), 0, -1):
        messages = [*opening, _asking(question, answer, quotes[:count])]
        sentences = min(count, _MOST_SENTENCES)
        if chat.room(messages) >= (tokens := sentences * _TOKENS_A_SENTENCE):
            written = chat.complete(messages, max_tokens=tokens, grammar=_grammar(count, sentences))
            return _drafts(written.text, count)
    return []


def _asking(question: str, answer: str, quotes: Sequence[str]) -> Message:
    # A document's own footnote marks would pass for quote numbers.
    shown = [" ".join(re.sub(r"\[\d+\]", "", quote).split()) for quote in quotes]
    text = render(__package__, "compose", question=question, answer=answer, quotes=shown)
    return Message("user", text)


def _grammar(quotes: int, sentences: int) -> str:
    numbers = " | ".join(f'"{number}"' for number in range(1, quotes + 1))
    return rf"""
root ::= sentence ("\n" sentence){{0,{sentences - 1}}}
sentence ::= [^\[\]\n<a-z ] ([^\[\]\n<.] | "." [^\[\]\n<])+ " " ("[" ({numbers}) "]"){{1,3}} "."
"""


def _drafts(text: str, quotes: int) -> list[Draft]:
    """A sentence that was cut off has no numbers after it, and so is not among them."""
    drafts = []
    for sentence, marks in _DRAFTED.findall(text):
        cites = sorted({int(number) - 1 for number in re.findall(r"\d+", marks)})
        text = sentence.strip().rstrip(".")
        drafts.append(Draft(f"{text}.", tuple(cite for cite in cites if 0 <= cite < quotes)))
    return drafts
