"""The embedder, the reranker and the entailment verifier, on onnxruntime."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from tokenizers import Encoding, Tokenizer

from stackroom.models.folder import Model
from stackroom.models.layout import NETWORK, OPTIONS, EncoderOptions, read_json
from stackroom.models.roles import Vectors
from stackroom.models.runtimes.loading import encodable, load_tokenizer, loading
from stackroom.models.runtimes.onnx_network import Inputs, Network
from stackroom.models.runtimes.prepared import Prepared
from stackroom.models.runtimes.reading import fit_evidence


class _Encoder:
    def __init__(self, model: Model, prepared: Prepared) -> None:
        self.identity = model.manifest.identity
        self._folder = model.folder
        self._network = Network(model.folder / NETWORK, prepared)
        with loading(model.folder / OPTIONS):
            self._options = EncoderOptions(**read_json(model.folder / OPTIONS))

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return load_tokenizer(self._folder, truncate_at=self._options.max_tokens)

    @cached_property
    def _counter(self) -> Tokenizer:
        return load_tokenizer(self._folder)

    def _inputs(self, text: str, second: str | None = None) -> Inputs:
        return _as_inputs(self._tokenizer.encode(encodable(text), second and encodable(second)))


class OnnxEmbedder(_Encoder):
    @cached_property
    def window(self) -> int:
        return self._options.max_tokens - len(self._counter.encode(self._options.passage_prefix))

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        return [
            len(self._counter.encode(encodable(text), add_special_tokens=False)) for text in texts
        ]

    def embed_query(self, query: str) -> Vectors:
        return self._network.embed([self._options.query_prefix + query], self._inputs)

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        prefixed = [self._options.passage_prefix + text for text in texts]
        return self._network.embed(prefixed, self._inputs)


class OnnxReranker(_Encoder):
    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        logits = self._network.run(texts, lambda text: self._inputs(query, text))
        return [float(row[0]) for row in logits]


class OnnxVerifier(_Encoder):
    def support(self, claim: str, evidence: Sequence[str]) -> float:
        if not any(map(str.strip, evidence)):
            return 0.0

        def encode(premise: str) -> Encoding:
            return self._counter.encode(encodable(premise), encodable(claim))

        # Only the evidence is ever cut: the end of a claim must not go unjudged.
        premise = fit_evidence(evidence, lambda text: len(encode(text)) <= self._options.max_tokens)
        return float(self._network.run([encode(premise)], _as_inputs)[0, 0])


def _as_inputs(encoding: Encoding) -> Inputs:
    return {"ids": np.array(encoding.ids, np.int64), "types": np.array(encoding.type_ids, np.int64)}
