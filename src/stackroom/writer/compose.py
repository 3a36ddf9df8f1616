"""The chat model drafts sentences from numbered quotes. It returns numbers, never sources."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

from stackroom.core.sentences import sentence_spans
from stackroom.models.prompts import render
from stackroom.models.roles import Chat, Message

Task = Literal["restate", "rewrite", "summarise", "heading"]

_SPARE_TOKENS = 16  # For a sentence, beyond what its quote's words take.
_TOKENS_A_WORD = 2
_MOST_SENTENCES = 3
_DRAFTED = re.compile(r"^([^\[\]\n<]+) ((?:\[\d+\])+)\.$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    cites: tuple[int, ...]  # Positions among the quotes, from 0.


def compose(chat: Chat, task: Task, quotes: Sequence[str], request: str = "") -> list[Draft]:
    """Quotes that do not fit the model's window are left out, last first."""
    for count in range(len(quotes), 0, -1):
        messages = prompt(task, quotes[:count], request)
        sentences = min(count, _MOST_SENTENCES)
        length = sum(len(quote.split()) for quote in quotes[:count])
        tokens = _SPARE_TOKENS * sentences + _TOKENS_A_WORD * length
        if chat.room(messages) >= tokens:
            written = chat.complete(messages, max_tokens=tokens, grammar=_grammar(count, sentences))
            return _drafts(written.text, count)
    return []


def prompt(task: Task, quotes: Sequence[str], request: str = "") -> list[Message]:
    """A task always opens the same way, so the model reads that part only once."""
    opening, usual = _opening(task)
    return [*opening, _asking(quotes, request or usual)]


@cache
def _opening(task: Task) -> tuple[list[Message], str]:
    text = files(__package__).joinpath(f"prompts/{task}.toml").read_text(encoding="utf-8")
    stored = tomllib.loads(text)
    usual = stored.get("request", "")
    opening = [Message("system", " ".join(stored["system"].split()))]
    for example in stored["examples"]:
        opening.append(_asking(example["quotes"], example.get("request", usual)))
        opening.append(Message("assistant", "\n".join(example["reply"])))
    return opening, usual


def _asking(quotes: Sequence[str], request: str) -> Message:
    # A document's own footnote marks would pass for quote numbers.
    shown = [" ".join(re.sub(r"\[\d+\]", "", quote).split()) for quote in quotes]
    return Message("user", render(__package__, "quotes", quotes=shown, request=request))


def _grammar(quotes: int, sentences: int) -> str:
    numbers = " | ".join(f'"{number}"' for number in range(1, quotes + 1))
    return rf"""
root ::= sentence ("\n" sentence){{0,{sentences - 1}}}
sentence ::= [^\[\]\n<a-z ] ([^\[\]\n<.] | "." [^\[\]\n<])+ " " ("[" ({numbers}) "]"){{1,3}} "."
"""


def _drafts(text: str, quotes: int) -> list[Draft]:
    """A sentence that was cut off has no numbers after it, and so is not among them.

    A model server may ignore the grammar and run its sentences together on one line.
    """
    drafts = []
    for sentence, marks in _DRAFTED.findall(re.sub(r"\]\. *", "].\n", text)):
        cites = sorted({int(number) - 1 for number in re.findall(r"\d+", marks)})
        known = tuple(cite for cite in cites if 0 <= cite < quotes)
        for start, end in sentence_spans(sentence):
            drafts.append(Draft(f"{sentence[start:end].rstrip('.')}.", known))
    return drafts
