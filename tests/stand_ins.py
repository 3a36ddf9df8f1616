"""Small scripted models behind the real Protocols."""

import zlib
from concurrent.futures import Future

import numpy as np

from stackroom.core.errors import ModelError
from stackroom.models.roles import Completion, Reading, Tokens
from stackroom.text.terms import key_terms


class HashEmbedder:
    """A bag of words, in which each synonym counts as the word it stands for."""

    def __init__(self, identity="hash@1", window=120, synonyms=None):
        self.identity = identity
        self.window = window
        self.synonyms = synonyms or {}
        self.embedded = []

    def count_tokens(self, texts):
        return [sum(1 + len(word) // 12 for word in text.split()) for text in texts]

    def embed_query(self, query):
        return self._vector(query)[None]

    def embed_passages(self, texts):
        assert max(self.count_tokens(texts)) <= self.window, "a passage would be truncated"
        self.embedded += texts
        return np.stack([self._vector(text) for text in texts])

    def _vector(self, text):
        vector = np.full(512, 1e-4, np.float32)
        for term in key_terms(text):
            vector[zlib.crc32(self.synonyms.get(term, term).encode()) % 512] += 1
        return vector / np.linalg.norm(vector)


def overlap(wanted, text):
    terms = key_terms(wanted)
    return len(terms & key_terms(text)) / max(len(terms), 1)


class OverlapReranker:
    def __init__(self):
        self.calls = 0

    def score(self, query, texts):
        self.calls += 1
        return [20 * overlap(query, text) - 10 for text in texts]


class OverlapVerifier:
    def support(self, claim, evidence):
        return 0.95 if overlap(claim, " ".join(evidence)) >= 0.7 else 0.05


class ScriptedReader(OverlapVerifier):
    """Gives the answer of the first rule whose words are all in the question and evidence."""

    def __init__(self):
        self.rules = []

    def knows(self, answer, *needed, asked=""):
        self.rules.append((answer, needed or (answer,), asked))

    def read(self, question, evidence):
        text = " ".join(evidence)
        for answer, needed, asked in self.rules:
            if asked in question and all(words in text for words in needed):
                return Reading(answer, 0.98)
        return Reading(None, 0.9)


class ScriptedChat:
    """Replies by the first rule whose cue is in the last message. A word is a token."""

    def __init__(self):
        self.window = 2000
        self.rules = {}
        self.prompts = []
        self.tokens = Tokens()

    def room(self, messages):
        return self.window - sum(len(message.text.split()) for message in messages)

    def complete(self, messages, *, max_tokens, grammar=None):
        if self.room(messages) < max_tokens:
            raise ModelError("the prompt overflows the window")
        self.prompts.append(messages[-1].text)
        text = next((reply for cue, reply in self.rules.items() if cue in messages[-1].text), "")
        used = Tokens(self.window - self.room(messages), len(text.split()))
        self.tokens += used
        return Completion(
            text=text, finished=bool(text), prompt_tokens=used.prompt, output_tokens=used.output
        )


class StandIns:
    def __init__(self):
        self.embedder = HashEmbedder()
        self.image = self.vision = None
        self.reranker = OverlapReranker()
        self.reader = self.final_reader = ScriptedReader()
        self.reading_chat = None  # As in the compact profile, until a test asks for `llm`.
        self.verifier = OverlapVerifier()
        self.chat = ScriptedChat()

    @property
    def chat_tokens(self):
        return self.chat.tokens + (self.reading_chat.tokens if self.reading_chat else Tokens())

    def identities(self):
        roles = ("reranker", "reader", "verifier", "chat")
        named = {"embedder": self.embedder.identity, "final_reader": "reader@1"}
        return named | {role: f"{role}@1" for role in roles}

    def close(self):
        pass


class InlinePool:
    """Parses in this process, which spares most tests the start-up of workers."""

    size = 1

    def __init__(self, *args, **options):
        pass

    def submit(self, task, *args):
        future = Future()
        future.set_result(task(*args))
        return future

    def __enter__(self):
        return self

    def __exit__(self, *error):
        pass
