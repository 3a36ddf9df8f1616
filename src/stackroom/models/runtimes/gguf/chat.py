"""The chat role: greedy decoding from any GGUF model that has a chat template.

The state that follows all messages but the last is kept on disk, outside any library. So only the
last message may hold a question or the documents' words. What it holds before its last blank line
is taken for evidence, and is not read again if the next such prompt has the same.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, nullcontext
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stackroom.core.errors import ModelError
from stackroom.models.roles import Completion, Message, ScoredCompletion, Tokens
from stackroom.models.runtimes.gguf.chat_template import ChatTemplate
from stackroom.models.runtimes.gguf.grammar import Grammar
from stackroom.models.runtimes.gguf.llama import Llama
from stackroom.models.runtimes.gguf.model_lock import ModelLock
from stackroom.models.runtimes.gguf.prefix_cache import PrefixCache, Prompt
from stackroom.models.runtimes.gguf.prompt_lookup import guess
from stackroom.models.runtimes.prepared import Prepared
from stackroom.models.runtimes.reading import LEAST_VERDICT, chance_of_any, share_of_yes
from stackroom.models.runtimes.replies import REASONING_TAG, strip_reasoning

_HELD_CHANCES = 32


class GgufChat:
    def __init__(self, path: Path, prepared: Prepared) -> None:
        self._lock = ModelLock()
        self._llama = Llama(path, self._lock.between_steps)
        if not self._llama.template:
            raise ModelError(
                f"{path} has no chat template. Use a GGUF file of an Instruct or Chat model."
            )
        self._vocabulary = self._llama.vocabulary
        self._template = ChatTemplate(self._llama.template, self._vocabulary)
        self._cache = PrefixCache(self._llama, prepared)
        # Several answers may rest on one quote, and each has it checked.
        self._recent_chances = lru_cache(_HELD_CHANCES)(self._chance_of_yes)
        self.tokens = Tokens()

    def room(self, messages: Sequence[Message]) -> int:
        with self._lock:
            return self._llama.window - len(self._encode(messages))

    def complete(
        self, messages: Sequence[Message], *, max_tokens: int, grammar: str | None = None
    ) -> Completion:
        return self.complete_scored(messages, max_tokens=max_tokens, grammar=grammar).completion

    def complete_scored(
        self, messages: Sequence[Message], *, max_tokens: int, grammar: str | None = None
    ) -> ScoredCompletion:
        def reply() -> ScoredCompletion:
            prompt = self._fitting_prompt(messages, max_tokens)
            with closing(Grammar(self._vocabulary, grammar)) if grammar else nullcontext() as rules:
                return self._decode(prompt, max_tokens, rules)

        return self._lock.run(reply)

    def chance_of_yes(self, messages: Sequence[Message]) -> float:
        return self._recent_chances(tuple(messages))

    def _chance_of_yes(self, messages: Sequence[Message]) -> float:
        yes, no = self.first_tokens("yes", "Yes"), self.first_tokens("no", "No")
        logits = self.next_logits(messages)
        if chance_of_any(logits, yes + no) >= LEAST_VERDICT:
            return share_of_yes(logits, yes, no)
        first = int(logits.argmax())
        if self._vocabulary.is_special(first) and not self._vocabulary.ends_reply(first):
            raise ModelError(
                f"The chat model opens its reply with {self._vocabulary.spelling(first)}, so it "
                "cannot give a plain yes or no. Use an Instruct model that does not reason first."
            )
        return 0.0

    def next_logits(self, messages: Sequence[Message]) -> NDArray[np.float32]:
        """The logits of the reply's first token."""
        return self._lock.run(lambda: self._cache.read(self._fitting_prompt(messages, 1)))

    def first_tokens(self, *words: str) -> list[int]:
        with self._lock:
            self._require_open()
            return sorted({self._vocabulary.encode(word)[0] for word in words})

    def close(self) -> None:
        with self._lock:
            self._llama.close()

    def _require_open(self) -> None:
        if not self._llama.close.alive:
            raise ModelError("The chat model has been closed.")

    def _encode(self, messages: Sequence[Message]) -> list[int]:
        self._require_open()
        return self._template.encode(messages)

    def _fitting_prompt(self, messages: Sequence[Message], max_tokens: int) -> Prompt:
        prompt = tuple(self._encode(messages))
        if len(prompt) + max_tokens > self._llama.window:
            raise ModelError(
                f"A prompt of {len(prompt)} tokens and a reply of {max_tokens} do not fit "
                f"the chat model's window of {self._llama.window}."
            )
        self._llama.reserve(len(prompt) + max_tokens)
        self.tokens += Tokens(prompt=len(prompt))
        start = end = self._template.length_before(messages, prompt, 0)
        if evidence := messages[-1].text.rpartition("\n\n")[0]:
            end = max(start, self._template.length_before(messages, prompt, len(evidence) + 2))
        return Prompt(prompt[:start], prompt[start:end], prompt[end:])

    def _choices(
        self, prompt: Prompt, max_tokens: int, rules: Grammar | None
    ) -> Iterator[tuple[int, NDArray[np.float32]]]:
        """Each greedy token with its logits. A right guess means that the next are at hand."""
        opening, request = prompt.opening, prompt.evidence + prompt.question
        llama, known = self._llama, list(request)
        rows = [self._cache.read(prompt)]
        guessed: Sequence[int] = ()
        while True:
            for logits, expected in zip_longest(rows, guessed):
                known.append(rules.choose(logits) if rules else int(logits.argmax()))
                yield known[-1], logits
                if known[-1] != expected:
                    break
            if llama.can_rewind:
                llama.rewind(len(opening) + len(known) - 1)
                guessed = guess(known)[: len(request) + max_tokens - len(known)]
            rows = llama.read_each([known[-1], *guessed])

    def _decode(self, prompt: Prompt, max_tokens: int, rules: Grammar | None) -> ScoredCompletion:
        output: list[int] = []
        scores: list[float] = []
        for token, logits in self._choices(prompt, max_tokens, rules):
            finished = self._vocabulary.ends_reply(token)
            if finished or len(output) >= max_tokens:
                break
            output.append(token)
            shifted = logits - logits.max()
            scores.append(float(shifted[token] - np.log(np.exp(shifted).sum())))
        self.tokens += Tokens(output=len(output))
        completion = Completion(
            text=strip_reasoning(self._text(output)),
            finished=finished,
            prompt_tokens=len(prompt),
            output_tokens=len(output),
        )
        return ScoredCompletion(completion, tuple(scores))

    def _text(self, tokens: Sequence[int]) -> str:
        vocabulary = self._vocabulary
        shown = [
            vocabulary.piece(token)
            for token in tokens
            if not vocabulary.is_control(token) or REASONING_TAG.match(vocabulary.spelling(token))
        ]
        return b"".join(shown).decode(errors="ignore")  # The limit can fall inside a character.
