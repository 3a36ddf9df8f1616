"""The chat role on an OpenAI-compatible server, such as llama-server, Ollama or vLLM."""

import math
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from stackroom.core.errors import ModelError
from stackroom.core.settings import Role
from stackroom.models.roles import Completion, Message, ScoredCompletion, Tokens
from stackroom.models.runtimes.endpoint import Endpoint, RefusedError
from stackroom.models.runtimes.gbnf import follows
from stackroom.models.runtimes.reading import LEAST_VERDICT
from stackroom.models.runtimes.replies import strip_reasoning
from stackroom.models.runtimes.vision import REPLY_TOKENS, picture_message

_WINDOW = 4096  # As for a local model, and what Ollama gives by default.
_TOKENS_A_MESSAGE = 8
_TEMPLATE_TOKENS = 48  # Many templates add a system message of their own.
_ALTERNATIVES = 10
# Fields that only some servers take, and how a refusal speaks of each.
_EXTENSIONS = {
    "grammar": "grammar",  # llama-server's.
    "structured_outputs": "structured_outputs|grammar",  # vLLM's.
    "chat_template_kwargs": "chat_template_kwargs",
    "reasoning_effort": r"reasoning|think\w* value",  # Ollama's.
}
_PLAIN: dict[str, object] = {
    "temperature": 0,
    "chat_template_kwargs": {"enable_thinking": False},
    "reasoning_effort": "none",
}
_CLOUD = re.compile(r"[:-]cloud$", re.IGNORECASE)
# No request counts tokens on every server. Each match is about one, or less.
_TOKEN = re.compile(rb" ?[A-Za-z]{1,4}|[\x80-\xff]{1,2}|\S")
# A server would take a special token's spelling in a document for the token. Each model has its
# own, so this is the first character of anything of their shape: <|end|>, <turn|>, [/INST], [e~[.
_TURN_MARK = re.compile(
    r"<(?=[|｜]|/?[A-Za-z][\w:|｜▁-]*>)|\[(?=/?(?:[a-z]?[A-Z_]{3,}|\|\w+\|)\]|e~\[)|\](?=~!?b)"
)


@dataclass(frozen=True, slots=True)
class _Offer:
    name: str
    window: int


class ServedChat:
    def __init__(
        self, url: str, name: str, *, allow_remote: bool = False, role: Role = "chat"
    ) -> None:
        """With an empty `name`, the server's only model."""
        self._allow_remote = allow_remote
        self._endpoint = Endpoint(url, role)
        self._name = name
        self._refused: set[str] = set()
        self._lock = threading.Lock()
        self.tokens = Tokens()

    def room(self, messages: Sequence[Message]) -> int:
        return self._model.window - _estimate(messages)

    def complete(
        self, messages: Sequence[Message], *, max_tokens: int, grammar: str | None = None
    ) -> Completion:
        return self._ask(messages, max_tokens, grammar=grammar)[0]

    def complete_scored(
        self, messages: Sequence[Message], *, max_tokens: int, grammar: str | None = None
    ) -> ScoredCompletion:
        completion, choice = self._ask(
            messages, max_tokens, grammar=grammar, logprobs=True, top_logprobs=1
        )
        with self._reading():
            tokens = self._scored_tokens(choice) if completion.text else []
            return ScoredCompletion(completion, tuple(float(token["logprob"]) for token in tokens))

    def chance_of_yes(self, messages: Sequence[Message]) -> float:
        _, choice = self._ask(messages, 1, logprobs=True, top_logprobs=_ALTERNATIVES)
        chances = {"yes": 0.0, "no": 0.0}
        with self._reading():
            first = self._scored_tokens(choice)[0]
            for option in first.get("top_logprobs") or [first]:
                if (word := option["token"].strip().lower()) in chances:
                    chances[word] += math.exp(option["logprob"])
            opens_with_mark = bool(_TURN_MARK.match(first["token"]))
        if sum(chances.values()) < LEAST_VERDICT:
            if opens_with_mark:
                raise self._reasons_first()
            return 0.0
        # A "no" that is not among the alternatives is not thereby impossible.
        return chances["yes"] / (chances["yes"] + (chances["no"] or max(1 - chances["yes"], 0)))

    def read_picture(self, prompt: str, picture: bytes) -> str:
        asked = Message("user", prompt)
        reply = self._post(
            model=self._model.name,
            messages=[picture_message(_defused(asked), picture)],
            max_tokens=REPLY_TOKENS,
            **_PLAIN,
        )
        with self._reading():
            completion = self._completion(reply["choices"][0], {}, [asked], None)
        return completion.text if completion.finished else ""

    @cached_property
    def _model(self) -> _Offer:
        offer = self._chosen()
        if not self._allow_remote and self._is_forwarded(offer.name):
            raise ModelError(
                f"{self._endpoint.name} passes {offer.name!r} on to a cloud service, which would "
                f"receive the documents' words. Name a local model with {self._endpoint.naming}, "
                "or add --allow-remote-chat to permit that."
            )
        return offer

    def _is_forwarded(self, name: str) -> bool:
        """Ollama tells by a model's name or, if that was changed, in its own list of models."""
        if _CLOUD.search(name):
            return True
        try:
            listing = self._endpoint.request("../api/tags")
        except ModelError:  # Another kind of server.
            return False
        listed = listing.get("models") if isinstance(listing, dict) else None
        with self._reading():
            remote = {_full_name(each["name"]) for each in listed or () if each.get("remote_host")}
        return _full_name(name) in remote

    def _chosen(self) -> _Offer:
        try:
            listing = self._endpoint.request("models")
        except RefusedError as error:
            if not (self._name and error.status == 404):
                raise
            listing = {"data": []}
        with self._reading():
            offers = [_offer(entry) for entry in listing["data"] or []]
        if self._name:  # The server judges the name: Ollama takes "qwen3" for "qwen3:latest".
            named = [offer for offer in offers if offer.name == self._name or len(offers) == 1]
            return _Offer(self._name, named[0].window if named else _WINDOW)
        if len(offers) != 1:
            names = ", ".join(repr(offer.name) for offer in offers[:20]) or "none"
            raise ModelError(
                f"Say which model to use with {self._endpoint.naming}. "
                f"{self._endpoint.name} has {names}."
            )
        return offers[0]

    def _ask(
        self,
        messages: Sequence[Message],
        max_tokens: int,
        grammar: str | None = None,
        **options: object,
    ) -> tuple[Completion, Any]:
        if self.room(messages) < max_tokens:
            raise ModelError(
                f"A prompt of about {_estimate(messages)} tokens and a reply of {max_tokens} do "
                f"not fit the chat model's window of {self._model.window}."
            )
        reply = self._post(
            model=self._model.name,
            messages=[{"role": message.role, "content": _defused(message)} for message in messages],
            max_tokens=max_tokens,
            **_PLAIN,
            grammar=grammar,
            structured_outputs=grammar and {"grammar": grammar},
            **options,
        )
        with self._reading():
            choice = reply["choices"][0]
            completion = self._completion(choice, reply.get("usage") or {}, messages, grammar)
        with self._lock:
            self.tokens += Tokens(completion.prompt_tokens, completion.output_tokens)
        return completion, choice

    def _post(self, **fields: object) -> Any:
        """Most servers ignore a field that they do not know. The rest are asked without it."""
        body = {k: v for k, v in fields.items() if v is not None and k not in self._refused}
        try:
            return self._endpoint.request("chat/completions", body)
        except RefusedError as error:
            named = {n for n in _EXTENSIONS.keys() & body if re.search(_EXTENSIONS[n], error.said)}
            if error.status not in (400, 422) or not named:
                raise
            self._refused |= named
            return self._post(**fields)

    def _completion(
        self, choice: Any, usage: Any, messages: Sequence[Message], grammar: str | None
    ) -> Completion:
        message = choice["message"]
        content = message["content"] or ""
        text = "".join(c for c in strip_reasoning(content) if c.isprintable() or c.isspace())
        finished = choice.get("finish_reason") == "stop"
        reasoned = message.get("reasoning_content") or message.get("reasoning") or content.strip()
        if reasoned and not text and not finished:
            raise self._reasons_first()
        # Ollama has no grammars, and does not say so. Here too, only a reply that fits is whole.
        if finished and grammar:
            finished = any(follows(each, grammar) for each in dict.fromkeys([text, content]))
        return Completion(
            text=text,
            finished=finished,
            prompt_tokens=int(usage.get("prompt_tokens") or _estimate(messages)),
            output_tokens=int(usage.get("completion_tokens") or _count(content)),
        )

    def _reasons_first(self) -> ModelError:
        return ModelError(
            f"{self._endpoint.name} spent the whole reply on reasoning. "
            "Switch reasoning off there, or serve an Instruct model."
        )

    def _scored_tokens(self, choice: Any) -> Any:
        if tokens := (choice.get("logprobs") or {}).get("content"):
            return tokens
        raise ModelError(
            f"{self._endpoint.name} gives no log-probabilities, which a reader or verifier needs. "
            "Upgrade it, or use a server that gives them, such as llama-server."
        )

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise self._endpoint.misunderstood() from error


def _defused(message: Message) -> str:
    """Only the user's turns hold documents. The others may show tags that a reply is to use."""
    return _TURN_MARK.sub(r"\g<0> ", message.text) if message.role == "user" else message.text


def _full_name(name: str) -> str:
    """Ollama takes a name in any letter case, and with or without its registry and tag."""
    last = name.lower().rpartition("/")[2]
    return last if ":" in last else f"{last}:latest"


def _offer(entry: Any) -> _Offer:
    meta = entry.get("meta") or {}  # llama-server's; max_model_len is vLLM's.
    windows = [entry.get("max_model_len"), meta.get("n_ctx"), meta.get("n_ctx_train"), _WINDOW]
    return _Offer(str(entry["id"]), min(map(int, filter(None, windows))))


def _estimate(messages: Sequence[Message]) -> int:
    return _TEMPLATE_TOKENS + sum(_count(message.text) + _TOKENS_A_MESSAGE for message in messages)


def _count(text: str) -> int:
    return len(_TOKEN.findall(text.encode(errors="replace")))
