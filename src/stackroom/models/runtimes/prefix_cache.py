"""Keeps the state of earlier prompts, so that prompts which alternate re-read no shared prefix."""

import ctypes
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from stackroom.models.runtimes.llama import Llama

# Besides the one in use: enough for planner, writer, reader and verifier to take turns.
_SAVED_STATES = 3
Tokens = tuple[int, ...]


class PrefixCache:
    def __init__(self, llama: Llama) -> None:
        self._llama = llama
        self._saved: dict[Tokens, ctypes.Array[ctypes.c_uint8]] = {}  # Oldest first.

    def read(self, prompt: Sequence[int]) -> NDArray[np.float32]:
        """The logits that follow the prompt."""
        llama = self._llama
        current = tuple(llama.tokens)
        llama.rewind(len(current))  # An interrupted call may have read more than it recorded.
        known = list(dict.fromkeys([*self._saved, current]))
        best = max(reversed(known), key=lambda tokens: _shared(tokens, prompt))
        state = None if best == current else self._saved[best]

        kept = _most_varied([tokens for tokens in known if tokens], prompt)
        self._saved = {tokens: self._saved.get(tokens) or llama.save() for tokens in kept}
        if state is not None:
            llama.restore(best, state)
        # The last token is always read, because that is what yields logits.
        llama.rewind(min(_shared(llama.tokens, prompt), len(prompt) - 1))
        return llama.read(prompt[len(llama.tokens) :])


def _most_varied(states: list[Tokens], prompt: Sequence[int]) -> list[Tokens]:
    """Drop what another state repeats, so that a run of one kind of prompt evicts no other kind."""

    def overlap(tokens: Tokens) -> int:
        return max(_shared(tokens, other) for other in [prompt, *states] if other is not tokens)

    if len(states) <= _SAVED_STATES:
        return states
    redundant = max(states, key=overlap)
    return [tokens for tokens in states if tokens is not redundant]


def _shared(first: Sequence[int], second: Sequence[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))
