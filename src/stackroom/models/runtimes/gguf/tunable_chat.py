"""A chat model that can sample its replies, and write them under a LoRA adapter.

The plain model reads the prompt, and the adapter acts from its last token on. So no saved state of
a prompt, least of all one in the shared model folder, owes anything to a library's adapter.
"""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stackroom.core.checksums import file_hash
from stackroom.core.errors import ModelError
from stackroom.models.adapters import Adapter, tuned_prompts
from stackroom.models.roles import Message
from stackroom.models.runtimes.gguf.chat import GgufChat
from stackroom.models.runtimes.gguf.chat_template import ChatTemplate
from stackroom.models.runtimes.gguf.grammar import Grammar
from stackroom.models.runtimes.gguf.llama import Llama, Vocabulary
from stackroom.models.runtimes.gguf.prefix_cache import Ids, PrefixCache, Prompt
from stackroom.models.runtimes.prepared import Prepared


@dataclass(frozen=True, slots=True, kw_only=True)
class Sample:
    text: str
    finished: bool
    opening: Ids  # The prompt's fixed part.
    request: Ids  # The rest of it.
    reply: Ids  # With the token that ends it, if it finished.


class TunableChat(GgufChat):
    def __init__(self, path: Path, prepared: Prepared, adapter: Adapter | None = None) -> None:
        super().__init__(path, prepared)
        self._cache = self._adapting = _AdaptingCache(self._llama, prepared, self._template)
        self._adapting.adapter = adapter

    def sample(
        self,
        messages: Sequence[Message],
        *,
        max_tokens: int,
        grammar: str,
        temperature: float = 0.0,
        seed: int = 0,
        adapter: Adapter | None = None,
    ) -> Sample:
        """Under `adapter` or none, whichever the library uses."""
        with self._lock:
            usual, self._adapting.adapter = self._adapting.adapter, adapter
            try:
                prompt = self._fitting_prompt(messages, max_tokens)
                with closing(_Sampler(self._vocabulary, grammar, temperature, seed)) as sampler:
                    made = self._decode(prompt, max_tokens, sampler).completion
            finally:
                self._adapting.adapter = usual
        return Sample(
            text=made.text,
            finished=made.finished,
            opening=prompt.opening,
            request=prompt.evidence + prompt.question,
            reply=tuple(sampler.chosen),
        )


class _Sampler(Grammar):
    """The likeliest token after Gumbel noise is a draw from the softmax (Gumbel, 1954)."""

    def __init__(self, vocabulary: Vocabulary, rules: str, temperature: float, seed: int) -> None:
        super().__init__(vocabulary, rules)
        self._temperature = temperature
        self._random = np.random.default_rng(seed)
        self.chosen: list[int] = []

    def choose(self, logits: NDArray[np.float32]) -> int:
        noise = self._random.gumbel(scale=self._temperature, size=len(logits))
        self.chosen.append(super().choose(logits + noise.astype(np.float32)))
        return self.chosen[-1]


class _AdaptingCache(PrefixCache):
    def __init__(self, llama: Llama, prepared: Prepared, template: ChatTemplate) -> None:
        super().__init__(llama, prepared)
        self._template = template
        self._verified: set[Adapter] = set()
        self.adapter: Adapter | None = None

    def read(self, prompt: Prompt) -> NDArray[np.float32]:
        """Leaves the adapter on for the reply, if the prompt is one that it was trained on."""
        self._llama.use_adapter(None)
        adapter = self.adapter
        # Another process may have erased it since.
        if not (adapter and adapter.path.exists() and self._is_tuned(prompt)):
            return super().read(prompt)
        self._verify(adapter)
        super().read(replace(prompt, question=prompt.question[:-1]))
        self._llama.use_adapter(adapter.path)
        return self._llama.read(prompt.question[-1:])

    def _is_tuned(self, prompt: Prompt) -> bool:
        return prompt.opening in self._openings

    @cached_property
    def _openings(self) -> list[Ids]:
        prompts = ((messages, self._template.encode(messages)) for messages in tuned_prompts())
        return [tuple(ids[: self._template.length_before(each, ids, 0)]) for each, ids in prompts]

    def _verify(self, adapter: Adapter) -> None:
        """llama.cpp would take a changed byte for another number."""
        if adapter in self._verified:
            return
        if Adapter.named(adapter.path.parent, file_hash(adapter.path)) != adapter:
            raise ModelError(f"{adapter.path} is damaged. `stackroom tune --forget` erases it.")
        self._verified.add(adapter)
