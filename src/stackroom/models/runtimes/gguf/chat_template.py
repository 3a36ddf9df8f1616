"""Messages to tokens, through the template that a GGUF file carries."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import takewhile
from typing import NoReturn

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from stackroom.core.errors import ModelError
from stackroom.models.roles import Message
from stackroom.models.runtimes.gguf.llama import Vocabulary
from stackroom.models.runtimes.replies import REASONING_TAG

# A Unicode noncharacter. The text on either side of it is tokenised apart.
_CUT = "\ufdd0"
# Some templates state the date. The real one would change answers, and saved openings, each day.
_TODAY = date(2026, 1, 1)
_TRAINING_TAG = re.compile(r"(\{%-?)\s*(end)?generation\s*(-?%\})")  # Only transformers knows it.


class ChatTemplate:
    def __init__(self, source: str, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        # The template is code from whoever made the model file.
        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        source = _TRAINING_TAG.sub(
            lambda tag: f"{tag[1]} {'endif' if tag[2] else 'if true'} {tag[3]}", source
        )
        try:
            self._template = environment.from_string(source)
        except TemplateError as error:
            raise ModelError(f"The chat model's template is not valid: {error}.") from error
        self._takes_system = self._shows_system()
        self._reply_opening = self._before_a_reply()

    def encode(self, messages: Sequence[Message]) -> list[int]:
        """Special tokens come from the template alone, never from a message's text."""
        plain = [replace(message, text=self._defuse(message.text)) for message in messages]
        prompt = self._render(plain if self._takes_system else _without_system(plain))
        prompt += self._reply_opening
        if prompt.rstrip().endswith("<think>"):  # The reply is to be the answer itself.
            prompt += "</think>\n\n"
        tokens = self._tokens(prompt)
        start = self._vocabulary.start
        if self._vocabulary.needs_start and tokens[:1] != [start]:
            return [start, *tokens]
        if not tokens:
            raise ModelError("The chat model's template gives an empty prompt.")
        return tokens

    def length_before(self, messages: Sequence[Message], prompt: Sequence[int], at: int) -> int:
        """How many of the prompt's tokens owe nothing to the last message's text from `at` on."""
        *earlier, last = messages
        others = (self.encode([*earlier, replace(last, text=last.text[:at] + x)]) for x in "ab")
        columns = zip(prompt[:-1], *others, strict=False)
        return sum(1 for _ in takewhile(lambda tokens: len(set(tokens)) == 1, columns))

    def _shows_system(self) -> bool:
        """Some templates refuse a system message, and some leave it out without a word."""
        try:
            return _CUT in self._render([Message("system", _CUT), Message("user", "Hello")])
        except ModelError:
            return False

    def _before_a_reply(self) -> str:
        """The marks between the prompt and a finished reply's words, as gpt-oss's final channel.

        Left to itself, such a model would spend its first tokens on them, or on reasoning.
        """
        asked = [Message("user", "Hello")]
        try:
            prompt, bare = self._render(asked), self._render(asked, prompting=False)
            answered = self._render([*asked, Message("assistant", _CUT)], prompting=False)
        except ModelError:
            return ""
        before, found, _ = answered.partition(_CUT)
        marks = before[len(prompt) :] if found and before.startswith(prompt) else ""
        # Some models that never reason have inherited a template which adds empty reasoning.
        return marks if prompt != bare and marks.strip() and not REASONING_TAG.search(marks) else ""

    def _render(self, messages: Sequence[Message], *, prompting: bool = True) -> str:
        try:
            return self._template.render(
                messages=[{"role": message.role, "content": message.text} for message in messages],
                add_generation_prompt=prompting,
                enable_thinking=False,
                bos_token=self._vocabulary.spelling(self._vocabulary.start),
                eos_token=self._vocabulary.spelling(self._vocabulary.end),
                raise_exception=_refuse,
                strftime_now=_TODAY.strftime,
            )
        except Exception as error:  # A template can raise anything that an expression can.
            raise ModelError(f"The chat model's template failed: {error}.") from error

    def _tokens(self, text: str) -> list[int]:
        return [token for part in text.split(_CUT) for token in self._vocabulary.encode(part)]

    def _defuse(self, text: str) -> str:
        """Cut through each special token's spelling, so that it is read as ordinary letters."""
        text = text.replace(_CUT, "")
        while spelling := self._find_special(text):
            text = text.replace(spelling, spelling[0] + _CUT + spelling[1:])
        return text

    def _find_special(self, text: str) -> str | None:
        special = filter(self._vocabulary.is_special, dict.fromkeys(self._tokens(text)))
        spellings = map(self._vocabulary.spelling, special)
        # Some vocabularies list runs of white space as special.
        return next((s for s in spellings if len(s.strip()) > 1 and s in text), None)


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)


def _without_system(messages: Sequence[Message]) -> list[Message]:
    if len(messages) < 2 or messages[0].role != "system":
        return list(messages)
    system, first, *rest = messages
    return [replace(first, text=f"{system.text}\n\n{first.text}"), *rest]
