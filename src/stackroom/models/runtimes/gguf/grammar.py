"""Greedy choice of the next token under a GBNF grammar."""

import ctypes

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from stackroom.core.errors import ModelError
from stackroom.models.runtimes.gguf.llama import Vocabulary

_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])
# Checking the whole vocabulary costs about as much as the model does, and the best tokens nearly
# always include an allowed one. These are the numbers of them to try first.
_SHORTLISTS = (1, 256)


class Grammar:
    def __init__(self, vocabulary: Vocabulary, rules: str) -> None:
        self._sampler = llama_cpp.llama_sampler_init_grammar(
            vocabulary.handle, rules.encode(errors="replace"), b"root"
        )
        if not self._sampler:
            raise ModelError("The grammar for the chat model is not valid GBNF.")

    def choose(self, logits: NDArray[np.float32]) -> int:
        """Take the likeliest token that the grammar allows, and advance past it."""
        for count in (*_SHORTLISTS, len(logits)):
            count = min(count, len(logits))
            token = self._best_allowed(logits, np.argpartition(logits, -count)[-count:])
            if token is not None:
                llama_cpp.llama_sampler_accept(self._sampler, token)
                return token
        raise ModelError("The chat model has no token that the grammar allows.")

    def close(self) -> None:
        llama_cpp.llama_sampler_free(self._sampler)

    def _best_allowed(self, logits: NDArray[np.float32], ids: NDArray[np.intp]) -> int | None:
        candidates = np.zeros(len(ids), _CANDIDATE)
        candidates["id"], candidates["logit"] = ids, logits[ids]
        data = candidates.ctypes.data_as(llama_cpp.llama_token_data_p)
        array = llama_cpp.llama_token_data_array(data, len(ids), -1, False)
        llama_cpp.llama_sampler_apply(self._sampler, ctypes.byref(array))
        best = candidates[candidates["logit"].argmax()]
        return int(best["id"]) if np.isfinite(best["logit"]) else None
