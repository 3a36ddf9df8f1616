"""What a chat model's replies have in common, whether it runs here or on a server."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from stackroom.models.roles import Chat, Completion, Message, Tokens

_OPEN = r"(?:<think(?:ing)?>|\[THINK\])"
_CLOSE = r"(?:</think(?:ing)?>|\[/THINK\])"
REASONING_TAG = re.compile(f"{_OPEN}|{_CLOSE}")


@dataclass(frozen=True, slots=True)
class ScoredCompletion:
    completion: Completion
    log_probabilities: tuple[float, ...]  # Of each output token.


class ScoringChat(Chat, Protocol):
    """A chat model that says how sure it is, and so can read and verify."""

    tokens: Tokens

    def complete_scored(
        self, messages: Sequence[Message], *, max_tokens: int, grammar: str | None = None
    ) -> ScoredCompletion: ...

    def chance_of_yes(self, messages: Sequence[Message]) -> float:
        """That the reply starts with yes rather than no."""


def strip_reasoning(text: str) -> str:
    """Also when the reasoning was cut off, or its opening tag was part of the prompt."""
    text = re.sub(rf"{_OPEN}.*?(?:{_CLOSE}|\Z)", "", text, flags=re.DOTALL)
    return re.split(_CLOSE, text)[-1].strip()
