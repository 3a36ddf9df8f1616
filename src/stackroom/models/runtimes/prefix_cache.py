"""Keeps the state that follows each prompt's fixed opening, so that it is read only once.

Logits vary a little with how tokens are batched, enough to change a greedy choice. So a prompt is
always read as its opening and then the rest, and only the very same prompt reuses more.
"""

from collections.abc import Sequence
from functools import lru_cache

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from stackroom.models.runtimes.llama import Llama
from stackroom.models.runtimes.prepared import Prepared

_HELD_STATES = 5  # The prompts that most questions take in turn.
_STATE = "state"


class PrefixCache:
    def __init__(self, llama: Llama, prepared: Prepared) -> None:
        self._llama = llama
        self._prepared = prepared
        self._state = lru_cache(_HELD_STATES)(self._load)
        self._last: tuple[object, NDArray[np.float32]] | None = None

    def read(self, opening: Sequence[int], rest: Sequence[int]) -> NDArray[np.float32]:
        """The logits that follow both. The opening's state is written to disk."""
        llama, prompt = self._llama, (tuple(opening), tuple(rest), self._llama.capacity)
        last, self._last = self._last, None  # Until it has been read whole.
        if last and last[0] == prompt and llama.can_rewind:
            llama.rewind(len(opening) + len(rest))
            logits = last[1]
        else:
            if not (opening and llama.restore(self._state(tuple(opening)))):
                self._read_afresh(opening)
            logits = llama.read(rest)
        self._last = prompt, logits
        return logits

    def _load(self, opening: tuple[int, ...]) -> bytes:
        def work_out() -> bytes:
            self._read_afresh(opening)
            return self._llama.save()

        kept = self._prepared.load(
            self._llama.path,
            f"{llama_cpp.__version__} {opening}",
            write=lambda folder: (folder / _STATE).write_bytes(work_out()),
            read=lambda folder: (folder / _STATE).read_bytes(),
        )
        return kept or work_out()

    def _read_afresh(self, opening: Sequence[int]) -> None:
        self._llama.clear()
        if opening:
            self._llama.read(opening)
