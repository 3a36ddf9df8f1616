"""Guessing how a reply goes on, from where its last tokens stood before.

A model checks several tokens in less time than it takes to write them one by one, and a writer
often copies its quotes. This is known as prompt lookup decoding.
"""

from collections.abc import Sequence

_SHORTEST_MATCH = 2
_MOST_GUESSED = 3  # On a CPU a wrong guess costs a third of a step, so longer ones do not pay.


def guess(tokens: Sequence[int]) -> Sequence[int]:
    """What followed the longest earlier match of the tokens' end."""
    length, end = max(((_match(tokens, end), end) for end in range(1, len(tokens))), default=(0, 0))
    return tokens[end : end + _MOST_GUESSED] if length >= _SHORTEST_MATCH else ()


def _match(tokens: Sequence[int], end: int) -> int:
    """How many of the tokens before `end` are the same as the very last ones."""
    length = 0
    while length < end and tokens[end - 1 - length] == tokens[-1 - length]:
        length += 1
    return length
