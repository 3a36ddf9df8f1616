"""Embedders, rerankers and entailment models, from transformers checkpoints to int8 ONNX."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import load_file

from stackroom.core.errors import ModelError
from stackroom.models.convert.export import (
    export_quantised,
    load_model,
    load_tokenizer,
    scale_by_token,
)
from stackroom.models.layout import NETWORK, TOKENIZER, EncoderOptions, read_json, write_options

_MOST_TOKENS = 512  # Attention's cost grows with the square of the length.
_E5_INSTRUCTION = (
    "Instruct: Given a web search query, retrieve relevant passages that answer the query\nQuery: "
)
_POOLINGS: dict[str, Callable[[torch.Tensor], torch.Tensor]] = {
    "cls": lambda states: states[:, 0],
    "lasttoken": lambda states: states[:, -1],
    "max": lambda states: states.amax(dim=1),
    "mean": lambda states: states.mean(dim=1),
}


class _Network(torch.nn.Module):
    """Takes one unpadded text, so it needs no attention mask."""

    def __init__(self, model: Any, head: torch.nn.Module) -> None:
        super().__init__()
        self.model = model
        self.head = head

    def forward(self, ids: torch.Tensor, types: torch.Tensor) -> Any:
        has_types = getattr(self.model.config, "type_vocab_size", 0) > 1
        extra = {"token_type_ids": types} if has_types else {}
        return self.head(self.model(input_ids=ids, **extra)[0])


class _Pooling(torch.nn.Module):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        # Older configs have a flag for each mode, such as pooling_mode_cls_token.
        flags = [key for key, value in config.items() if value is True]
        named = [re.fullmatch(r"pooling_mode_(\w+?)(_tokens?)?", flag) for flag in flags]
        self.mode = config.get("pooling_mode") or "+".join(name[1] for name in named if name)
        if str(self.mode) not in _POOLINGS:
            raise ModelError(f"its pooling, {self.mode}, is not one of {', '.join(_POOLINGS)}")

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        return _POOLINGS[self.mode](states)


class _Probability(torch.nn.Module):
    def __init__(self, label: int) -> None:
        super().__init__()
        self.label = label

    def forward(self, logits: torch.Tensor) -> torch.Tensor:
        return logits.softmax(dim=1)[:, self.label : self.label + 1]


def convert_embedder(folder: Path, target: Path, source: str) -> None:
    model = load_model(transformers.AutoModel, folder)
    _export(_Network(model, _embedding_head(folder)), folder, target, _prefixes(folder, source))


def convert_reranker(folder: Path, target: Path) -> None:
    model = load_model(transformers.AutoModelForSequenceClassification, folder)
    if model.config.num_labels != 1:
        raise ModelError("a reranker must be a cross-encoder with a single output")
    _export(_Network(model, torch.nn.Identity()), folder, target, {})


def convert_entailment(folder: Path, target: Path) -> None:
    model = load_model(transformers.AutoModelForSequenceClassification, folder)
    labels = model.config.id2label
    entailed = [index for index, label in labels.items() if label.lower().startswith("entail")]
    if len(labels) < 2 or len(entailed) != 1:
        raise ModelError('a verifier must be a T5 model or a classifier with an "entailment" label')
    scale_by_token(model)
    _export(_Network(model, _Probability(entailed[0])), folder, target, {})


def _embedding_head(folder: Path) -> torch.nn.Module:
    """The modules that sentence-transformers runs after the transformer."""
    layers: list[torch.nn.Module] = []
    for module in _optional_json(folder / "modules.json"):
        path = folder / module["path"]
        match module["type"].rpartition(".")[2]:
            case "Transformer" | "Normalize":
                pass
            case "Pooling":
                layers.append(_Pooling(read_json(path / "config.json")))
            case "Dense":
                layers += _dense(path)
            case other:
                raise ModelError(f"its {other} module is not supported")
    return torch.nn.Sequential(*layers or [_Pooling({"pooling_mode": "mean"})])


def _dense(folder: Path) -> list[torch.nn.Module]:
    config = read_json(folder / "config.json")
    linear = torch.nn.Linear(config["in_features"], config["out_features"], config["bias"])
    if (safe := folder / "model.safetensors").exists():
        weights = load_file(safe)
    else:
        weights = torch.load(folder / "pytorch_model.bin", map_location="cpu", weights_only=True)
    linear.load_state_dict({key.removeprefix("linear."): value for key, value in weights.items()})
    return [linear, getattr(torch.nn, config["activation_function"].rpartition(".")[2])()]


def _prefixes(folder: Path, source: str) -> dict[str, str]:
    prompts = _optional_json(folder / "config_sentence_transformers.json").get("prompts") or {}
    # The E5 family was trained with prefixes, but states them only in its model cards.
    e5 = re.findall(r"\be5-(?:small|base|large|mistral)[\w.-]*", source.lower())
    if e5 and not prompts.get("query"):
        if "instruct" in e5[-1]:
            return {"query": _E5_INSTRUCTION, "passage": ""}
        return {"query": "query: ", "passage": "passage: "}
    passage = prompts.get("document") or prompts.get("passage") or ""
    return {"query": prompts.get("query") or "", "passage": passage}


def _export(network: _Network, folder: Path, target: Path, prefixes: dict[str, str]) -> None:
    tokenizer = load_tokenizer(folder)
    tokenizer.backend_tokenizer.save(str(target / TOKENIZER))
    limits = [
        _optional_json(folder / "sentence_bert_config.json").get("max_seq_length"),
        getattr(network.model.config, "max_position_embeddings", None),
        tokenizer.model_max_length,
        _MOST_TOKENS,
    ]
    options = EncoderOptions(
        max_tokens=min(filter(None, limits)),
        query_prefix=prefixes.get("query", ""),
        passage_prefix=prefixes.get("passage", ""),
    )
    write_options(target, options)

    ids = torch.tensor([tokenizer("An example to trace the network with.")["input_ids"]])
    example = {"ids": ids, "types": torch.zeros_like(ids)}
    export_quantised(network, example, target / NETWORK, any_length=True)


def _optional_json(path: Path) -> Any:
    return read_json(path) if path.exists() else {}
