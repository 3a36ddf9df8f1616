"""A GGUF model in llama.cpp: its vocabulary, and the logits that follow a prompt.

This uses llama-cpp-python's binding of the C interface. Its `Llama` class keeps one prompt's
state only, hides the logits, and runs a grammar over the whole vocabulary for every token.
"""

import ctypes
import weakref
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from stackroom.core.errors import ModelError
from stackroom.core.settings import usable_cores
from stackroom.models.runtimes.gguf.llama_backends import start_backends
from stackroom.models.runtimes.loading import loading

MOST_TOKENS = 4096
_USUAL_TOKENS = 1024  # Room for more costs memory and time, so it is made only when needed.
_BATCH_TOKENS = 256  # Ctrl-C is noticed between batches.
_SEQUENCE = llama_cpp.llama_seq_id(0)
_SPECIAL = (
    llama_cpp.LLAMA_TOKEN_ATTR_CONTROL
    | llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED
    | llama_cpp.LLAMA_TOKEN_ATTR_UNKNOWN
)
_LOG_LEVEL_ERROR = 4
_errors: deque[str] = deque(maxlen=8)


@llama_cpp.llama_log_callback  # type: ignore[untyped-decorator]
def _keep_errors(level: int, text: bytes, _: object) -> None:
    if level == _LOG_LEVEL_ERROR:
        _errors.append(text.decode(errors="replace").strip())


class Vocabulary:
    def __init__(self, handle: Any) -> None:
        self.handle = handle
        self.size: int = llama_cpp.llama_vocab_n_tokens(handle)
        self.start: int = llama_cpp.llama_vocab_bos(handle)
        self.end: int = llama_cpp.llama_vocab_eos(handle)
        self.needs_start: bool = llama_cpp.llama_vocab_get_add_bos(handle)

    def encode(self, text: str) -> list[int]:
        """The spelling of a special token becomes that token."""
        data = text.encode(errors="replace")
        tokens = (llama_cpp.llama_token * (3 * len(data) + 8))()
        count = llama_cpp.llama_tokenize(
            self.handle, data, len(data), tokens, len(tokens), False, True
        )
        return list(tokens[:count])

    def piece(self, token: int) -> bytes:
        if token < 0:  # The model has no such special token.
            return b""
        size = -llama_cpp.llama_token_to_piece(self.handle, token, b"", 0, 0, True)
        buffer = ctypes.create_string_buffer(size)
        llama_cpp.llama_token_to_piece(self.handle, token, buffer, size, 0, True)
        return buffer.raw

    def spelling(self, token: int) -> str:
        return self.piece(token).decode(errors="replace")

    def is_special(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_get_attr(self.handle, token) & _SPECIAL)

    def is_control(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_is_control(self.handle, token))

    def ends_reply(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_is_eog(self.handle, token))


class Llama:
    def __init__(self, path: Path, between_steps: Callable[[], None] = lambda: None) -> None:
        self.path = path
        self._between_steps = between_steps
        llama_cpp.llama_log_set(_keep_errors, ctypes.c_void_p(0))
        start_backends()
        _errors.clear()
        with loading(path):
            model = self._model = _load_model(path)
        self._adapters: dict[Path, Any] = {}  # They are freed with the model.
        self._free_context = ExitStack()
        self.close = weakref.finalize(self, _free, self._free_context, model)
        trained = llama_cpp.llama_model_n_ctx_train(model)
        self.window: int = min(trained or MOST_TOKENS, MOST_TOKENS)
        self.capacity = 0
        self.reserve(1)
        self.vocabulary = Vocabulary(llama_cpp.llama_model_get_vocab(model))
        template = llama_cpp.llama_model_chat_template(model, None)
        self.template = template.decode(errors="replace") if template else None
        # A recurrent layer's state holds no earlier one to go back to.
        self.can_rewind = not (
            llama_cpp.llama_model_is_recurrent(model) or llama_cpp.llama_model_is_hybrid(model)
        )

    def reserve(self, tokens: int) -> None:
        """Make room for so many tokens in all. Those read so far may be lost."""
        if tokens <= self.capacity:
            return
        self.capacity = 0
        self._free_context.close()
        capacity = self.window if tokens > _USUAL_TOKENS else min(self.window, _USUAL_TOKENS)
        with loading(self.path):
            self._context = _new_context(self._model, capacity)
        self._free_context.callback(llama_cpp.llama_free, self._context)
        self._memory: Any = llama_cpp.llama_get_memory(self._context)
        self.capacity = capacity

    def read(self, tokens: Sequence[int]) -> NDArray[np.float32]:
        """Append the tokens, and return the logits for the next one."""
        for start in range(0, len(tokens), _BATCH_TOKENS):
            self._decode(tokens[start : start + _BATCH_TOKENS], every_logit=False)
        return self._logits(-1)

    def read_each(self, tokens: Sequence[int]) -> list[NDArray[np.float32]]:
        """Append a few tokens, and return the logits that follow each."""
        self._decode(tokens, every_logit=True)
        return [self._logits(index) for index in range(len(tokens))]

    def use_adapter(self, path: Path | None) -> None:
        """Read on under this LoRA adapter, or under none."""
        if path and path not in self._adapters:
            if not (loaded := llama_cpp.llama_adapter_lora_init(self._model, bytes(path))):
                raise ModelError(f"Cannot load {path}: {' '.join(_errors)}.")
            self._adapters[path] = loaded
        if self._adapters:
            chosen = [self._adapters[path]] if path else []
            handles = (llama_cpp.llama_adapter_lora_p_ctypes * 1)(*chosen)
            scales = (ctypes.c_float * 1)(1.0)
            llama_cpp.llama_set_adapters_lora(self._context, handles, len(chosen), scales)

    def rewind(self, length: int) -> None:
        """Keep the first `length` tokens."""
        llama_cpp.llama_memory_seq_rm(self._memory, _SEQUENCE, length, -1)

    def clear(self) -> None:
        llama_cpp.llama_memory_clear(self._memory, False)

    def save(self) -> bytes:
        size: int = llama_cpp.llama_state_seq_get_size(self._context, _SEQUENCE)
        state = (ctypes.c_uint8 * size)()
        llama_cpp.llama_state_seq_get_data(self._context, state, size, _SEQUENCE)
        return bytes(state)

    def restore(self, state: bytes) -> bool:
        """False if llama.cpp refuses it, as it may one that another build saved."""
        self.clear()
        data = (ctypes.c_uint8 * len(state)).from_buffer_copy(state)
        return bool(llama_cpp.llama_state_seq_set_data(self._context, data, len(data), _SEQUENCE))

    def _decode(self, tokens: Sequence[int], *, every_logit: bool) -> None:
        self._between_steps()
        array = (llama_cpp.llama_token * len(tokens))(*tokens)
        wanted = (ctypes.c_int8 * len(tokens))(*[1] * len(tokens))
        batch = llama_cpp.llama_batch_get_one(array, len(tokens))
        if every_logit:
            batch.logits = wanted
        if llama_cpp.llama_decode(self._context, batch):
            raise ModelError(f"The chat model failed: {' '.join(_errors) or 'no memory'}.")

    def _logits(self, index: int) -> NDArray[np.float32]:
        logits: Any = llama_cpp.llama_get_logits_ith(self._context, index)
        return np.ctypeslib.as_array(logits, (self.vocabulary.size,)).copy()


def _load_model(path: Path) -> Any:
    params = llama_cpp.llama_model_default_params()
    params.n_gpu_layers = -1 if llama_cpp.llama_supports_gpu_offload() else 0
    params.use_extra_bufts = _repacking_pays()
    model = llama_cpp.llama_model_load_from_file(str(path).encode(), params)
    if not model:
        raise ValueError(_errors[0] if _errors else "llama.cpp cannot read it")
    return model


def _repacking_pays() -> bool:
    """On x86 without AMX, the file's own layout reads prompts faster, and stays mapped."""
    features = llama_cpp.llama_print_system_info()
    return b"AVX2 = 1" not in features or b"AMX_INT8 = 1" in features


def _new_context(model: Any, capacity: int) -> Any:
    params = llama_cpp.llama_context_default_params()
    params.n_ctx = capacity
    params.n_batch = params.n_ubatch = _BATCH_TOKENS
    params.n_threads = params.n_threads_batch = usable_cores()
    params.swa_full = True  # Or a model with sliding attention cannot go back on a wrong guess.
    if not llama_cpp.llama_supports_gpu_offload():  # On a CPU it only slows writing down.
        params.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
    context = llama_cpp.llama_init_from_model(model, params)
    if not context:
        raise ValueError(_errors[0] if _errors else "there is not enough memory")
    return context


def _free(free_context: ExitStack, model: Any) -> None:
    free_context.close()
    llama_cpp.llama_model_free(model)
