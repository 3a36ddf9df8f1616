"""Keeps the states that follow the first parts of a prompt, so that those are read only once.

Logits vary a little with how tokens are batched, enough to change a greedy choice. So a prompt is
always read in the same three parts, whichever of them were read before.
"""

from dataclasses import dataclass
from functools import lru_cache

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from stackroom.models.runtimes.gguf.llama import Llama
from stackroom.models.runtimes.prepared import Prepared

_HELD_STATES = 5  # The prompts that most questions take in turn.
_STATE = "state"


Ids = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Prompt:
    opening: Ids  # Fixed, so its state is written to disk.
    evidence: Ids  # The user's words, so its state is held in memory alone, and only the latest.
    question: Ids

    def __len__(self) -> int:
        return len(self.opening) + len(self.evidence) + len(self.question)


class PrefixCache:
    def __init__(self, llama: Llama, prepared: Prepared) -> None:
        self._llama = llama
        self._prepared = prepared
        self._state = lru_cache(_HELD_STATES)(self._load)
        self._evidence: tuple[object, bytes] | None = None
        self._last: tuple[object, NDArray[np.float32]] | None = None

    def read(self, prompt: Prompt) -> NDArray[np.float32]:
        """The logits that follow it."""
        llama = self._llama
        last, self._last = self._last, None  # Until it has been read whole.
        if last and last[0] == (prompt, llama.capacity) and llama.can_rewind:
            llama.rewind(len(prompt))
            logits = last[1]
        else:
            self._read_to_the_question(prompt)
            logits = llama.read(prompt.question)
        self._last = (prompt, llama.capacity), logits
        return logits

    def _read_to_the_question(self, prompt: Prompt) -> None:
        llama, opening, held = self._llama, prompt.opening, self._evidence
        if held and held[0] == (opening, prompt.evidence) and llama.restore(held[1]):
            return
        if not (opening and llama.restore(self._state(opening))):
            self._read_afresh(opening)
        if prompt.evidence:
            llama.read(prompt.evidence)
            self._evidence = (opening, prompt.evidence), llama.save()

    def _load(self, opening: Ids) -> bytes:
        def work_out() -> bytes:
            self._read_afresh(opening)
            return self._llama.save()

        kept = self._prepared.load(
            self._llama.path,
            f"{llama_cpp.__version__} gpu={llama_cpp.llama_supports_gpu_offload()} {opening}",
            write=lambda folder: (folder / _STATE).write_bytes(work_out()),
            read=lambda folder: (folder / _STATE).read_bytes(),
        )
        return kept or work_out()

    def _read_afresh(self, opening: Ids) -> None:
        self._llama.clear()
        if opening:
            self._llama.read(opening)
