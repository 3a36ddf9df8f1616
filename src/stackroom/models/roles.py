"""One Protocol a role. The rest of the program knows models only through these."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]  # One row of unit length an input.


class Embedder(Protocol):
    @property
    def identity(self) -> str:
        """Name and checksum. Vectors are comparable only while it stays the same."""

    @property
    def window(self) -> int:
        """Tokens of a passage that fit, with room already left for prefix and special tokens."""

    def count_tokens(self, texts: Sequence[str]) -> list[int]: ...

    def embed_query(self, query: str) -> Vectors: ...

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        """A text's vector does not depend on the others in the call."""


class ImageEmbedder(Protocol):
    @property
    def identity(self) -> str: ...

    @property
    def match(self) -> float:
        """The cosine from which a picture likely shows what a query describes."""

    def embed_query(self, query: str) -> Vectors: ...

    def embed_pictures(self, pictures: Sequence[bytes]) -> Vectors: ...


class Vision(Protocol):
    def read_picture(self, prompt: str, picture: bytes) -> str:
        """A short reply about a PNG or JPEG, or nothing if it runs on."""


class Reranker(Protocol):
    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        """One logit a text, in order; above zero is likely relevant."""


@dataclass(frozen=True, slots=True)
class Reading:
    answer: str | None  # None when the reader finds no answer in the evidence.
    confidence: float  # Geometric mean of the answer's token probabilities.


class Reader(Protocol):
    def read(self, question: str, evidence: Sequence[str]) -> Reading:
        """A short answer. Evidence that does not fit the window is dropped from the end."""

    def support(self, claim: str, evidence: Sequence[str]) -> float:
        """As a verifier's, but by this model, which can judge a question and its answer."""


class Verifier(Protocol):
    def support(self, claim: str, evidence: Sequence[str]) -> float:
        """The probability that the evidence entails the claim."""


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["system", "user", "assistant"]
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Completion:
    text: str  # Without reasoning tags.
    finished: bool  # False when `max_tokens` cut it off.
    prompt_tokens: int
    output_tokens: int


@dataclass(frozen=True, slots=True)
class Tokens:
    prompt: int = 0
    output: int = 0

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(self.prompt + other.prompt, self.output + other.output)

    def __sub__(self, other: "Tokens") -> "Tokens":
        return Tokens(self.prompt - other.prompt, self.output - other.output)


class Chat(Protocol):
    """Only the last message may hold users' words: the state after the others goes to disk."""

    def room(self, messages: Sequence[Message]) -> int:
        """Tokens left in the window after this prompt; negative when it does not fit."""

    def complete(
        self, messages: Sequence[Message], *, max_tokens: int, grammar: str | None = None
    ) -> Completion:
        """Decode greedily under a GBNF grammar. Raises ModelError if `max_tokens` has no room."""


@dataclass(frozen=True, slots=True)
class ScoredCompletion:
    completion: Completion
    log_probabilities: tuple[float, ...]  # Of each output token.


class ScoringChat(Chat, Protocol):
    """A chat model that says how sure it is, and so can read and verify."""

    def complete_scored(
        self, messages: Sequence[Message], *, max_tokens: int, grammar: str | None = None
    ) -> ScoredCompletion: ...

    def chance_of_yes(self, messages: Sequence[Message]) -> float:
        """That the reply starts with yes rather than no."""


class Models(Protocol):
    """The model for each role, loaded on first use. A missing one raises ModelError."""

    @property
    def embedder(self) -> Embedder: ...

    @property
    def image(self) -> ImageEmbedder | None:
        """None where the optional image model is not installed."""

    @property
    def vision(self) -> Vision | None:
        """None unless the user has named one."""

    @property
    def reranker(self) -> Reranker: ...

    @property
    def reader(self) -> Reader:
        """Reads the planner's many small steps."""

    @property
    def final_reader(self) -> Reader:
        """Gives the final short answer: the same object as `reader`, or the chat model."""

    @property
    def reading_chat(self) -> ScoringChat | None:
        """The chat model behind `final_reader`, or None where the small reader answers alone."""

    @property
    def verifier(self) -> Verifier: ...

    @property
    def chat(self) -> Chat: ...

    @property
    def chat_tokens(self) -> Tokens:
        """All that chat models have read and written so far, in whichever role."""

    def identities(self) -> dict[str, str]:
        """Name and checksum of each installed role, `final_reader` too, loading none of them."""

    def close(self) -> None: ...
