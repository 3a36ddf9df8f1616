"""Remembering results on disk: calls to models, and whatever else is costly to repeat."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from stackroom.core.errors import LibraryError
from stackroom.models.roles import (
    Chat,
    Completion,
    Embedder,
    ImageEmbedder,
    Message,
    Models,
    Reader,
    Reading,
    Reranker,
    ScoredCompletion,
    ScoringChat,
    Tokens,
    Verifier,
    Vision,
)


def digest(*key: object) -> str:
    return hashlib.sha256(json.dumps(key, default=repr).encode()).hexdigest()


class Cache:
    """JSON values by key. Each is committed as it is put, so an interruption loses none."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._explained():
            self._db = sqlite3.connect(path, isolation_level=None, timeout=30)
            self._db.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, value TEXT NOT NULL)"
            )

    def get(self, key: str) -> Any:
        with self._explained():
            row = self._db.execute("SELECT value FROM results WHERE key = ?", (key,)).fetchone()
        return json.loads(row[0]) if row else None

    def put(self, key: str, value: object) -> None:
        row = key, json.dumps(value)
        with self._explained():
            self._db.execute("INSERT OR REPLACE INTO results VALUES (?, ?)", row)

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise LibraryError(
                f"Cannot use {self._path}: {error}. If the disk is full, free some space; "
                "otherwise delete the file, which only saves time."
            ) from error


class CachedModels:
    """Implements `Models`. A model whose every call is remembered is never loaded."""

    def __init__(self, models: Models, cache: Cache, version: str) -> None:
        self._models = models
        self._cache = cache
        self._identities = models.identities()
        self._version = version
        self.chat_tokens = Tokens()
        self.reranker: Reranker = _CachedRole(self, "reranker")
        self.reader: Reader = _CachedRole(self, "reader")
        self.final_reader: Reader = _CachedRole(self, "final_reader")
        self.verifier: Verifier = _CachedRole(self, "verifier")
        self.chat: Chat = _CachedRole(self, "chat")

    @property
    def embedder(self) -> Embedder:
        return self._models.embedder

    @property
    def image(self) -> ImageEmbedder | None:
        return self._models.image

    @property
    def vision(self) -> Vision | None:
        return self._models.vision

    @property
    def reading_chat(self) -> ScoringChat | None:
        return self._models.reading_chat and _CachedRole(self, "reading_chat")

    def identities(self) -> dict[str, str]:
        return self._identities

    def close(self) -> None:
        self._models.close()

    def scores(self, query: str, texts: Sequence[str]) -> list[float]:
        """Remembered pair by pair, since a change to retrieval leaves most pairs as they were."""
        keys = {text: self._key("reranker", (query, text)) for text in texts}
        if new := [text for text, key in keys.items() if self._cache.get(key) is None]:
            for text, score in zip(new, self._models.reranker.score(query, new), strict=True):
                self._cache.put(keys[text], score)
        return [self._cache.get(keys[text]) for text in texts]

    def recall(self, role: str, call: Sequence[object], compute: Callable[[Any], object]) -> Any:
        """A remembered call counts the tokens that it first took, so that costs stay true."""
        key = self._key(role, call)
        if (stored := self._cache.get(key)) is None:
            before = self._models.chat_tokens
            value = compute(getattr(self._models, role))
            stored = [value, asdict(self._models.chat_tokens - before)]
            self._cache.put(key, stored)
        self.chat_tokens += Tokens(**stored[1])
        return stored[0]

    def _key(self, role: str, call: Sequence[object]) -> str:
        identity = self._identities.get("final_reader" if role == "reading_chat" else role)
        return digest(self._version, identity, *call)


class _CachedRole:
    def __init__(self, owner: CachedModels, role: str) -> None:
        self._owner = owner
        self._role = role

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        return self._owner.scores(query, texts)

    def read(self, question: str, evidence: Sequence[str]) -> Reading:
        return Reading(**self._call("read", question, list(evidence)))

    def support(self, claim: str, evidence: Sequence[str]) -> float:
        return float(self._call("support", claim, list(evidence)))

    def room(self, messages: Sequence[Message]) -> int:
        return int(self._call("room", list(messages)))

    def complete(
        self, messages: Sequence[Message], *, max_tokens: int, grammar: str | None = None
    ) -> Completion:
        made = self._call("complete", list(messages), max_tokens=max_tokens, grammar=grammar)
        return Completion(**made)

    def complete_scored(
        self, messages: Sequence[Message], *, max_tokens: int, grammar: str | None = None
    ) -> ScoredCompletion:
        made = self._call("complete_scored", list(messages), max_tokens=max_tokens, grammar=grammar)
        return ScoredCompletion(Completion(**made["completion"]), tuple(made["log_probabilities"]))

    def chance_of_yes(self, messages: Sequence[Message]) -> float:
        return float(self._call("chance_of_yes", list(messages)))

    def _call(self, method: str, *args: object, **options: object) -> Any:
        def compute(model: object) -> object:
            result = getattr(model, method)(*args, **options)
            is_record = isinstance(result, Reading | Completion | ScoredCompletion)
            return asdict(result) if is_record else result

        return self._owner.recall(self._role, (method, args, options), compute)
