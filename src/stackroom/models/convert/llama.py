"""Llama and SmolLM3 checkpoints with SmolLM's kinds of tokenizer, from safetensors to GGUF."""

import ctypes
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import llama_cpp
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from stackroom.core.errors import ModelError
from stackroom.core.settings import usable_cores
from stackroom.models.layout import TOKENIZER, read_json
from stackroom.models.runtimes.gguf.llama_backends import start_backends

_FILE_TYPES = {
    "llama": gguf.LlamaFileType.MOSTLY_Q8_0,
    "smollm3": gguf.LlamaFileType.MOSTLY_Q4_K_M,
}
# llama.cpp has a hard-coded splitter for each family; with the wrong one it reads garble.
_SPLITTERS = {
    ("llama", "Digits", "ByteLevel"): "smollm",
    ("llama", "ByteLevel"): "gpt-2",
    ("smollm3", "Split", "ByteLevel"): "smaug-bpe",
}
_NO_ROPE_INTERVAL = 4  # Also hard-coded there, for SmolLM3.
_BF16 = gguf.GGMLQuantizationType.BF16


def convert_llama(folder: Path, target: Path) -> None:
    config = read_json(folder / "config.json")
    config.setdefault("num_key_value_heads", config["num_attention_heads"])
    unquantised = target / "bf16.gguf"
    writer = gguf.GGUFWriter(unquantised, config["model_type"])
    _add_shape(writer, config)
    _add_vocabulary(writer, folder, config)
    _write(writer, folder, config)
    _quantise(unquantised, target / "model.gguf", _FILE_TYPES[config["model_type"]])
    unquantised.unlink()


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise ModelError(
            f"only chat models built like SmolLM2 or SmolLM3 are converted, and {problem}. "
            "Use a GGUF file of it: --model chat=owner/name/file.gguf"
        )


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    scaling = rope.get("rope_type") or rope.get("type") or "default"
    _require(scaling == "default", f"it uses {scaling} position scaling")
    interval = config.get("no_rope_layer_interval", _NO_ROPE_INTERVAL)
    _require(interval == _NO_ROPE_INTERVAL, "other layers than every fourth go without positions")
    head_size = config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    writer.add_rope_freq_base(rope.get("rope_theta") or config.get("rope_theta", 10_000))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = read_json(folder / TOKENIZER)
    steps = (tokenizer["pre_tokenizer"] or {}).get("pretokenizers", [tokenizer["pre_tokenizer"]])
    splitter = _SPLITTERS.get((config["model_type"], *(step["type"] for step in steps if step)))
    _require(splitter and tokenizer["model"]["type"] == "BPE", "its tokenizer is of another kind")

    tokens = [f"[unused {index}]" for index in range(config["vocab_size"])]
    types = [gguf.TokenType.UNUSED] * len(tokens)
    for text, index in tokenizer["model"]["vocab"].items():
        tokens[index], types[index] = text, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]], types[added["id"]] = added["content"], kind
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(str(splitter))
    writer.add_token_list(tokens)
    writer.add_token_types(types)

    special = gguf.SpecialVocab(folder, load_merges=True, n_vocab=len(tokens))
    if not special.chat_template:
        raise ModelError("it has no chat template. Use the model's Instruct or Chat version")
    special.add_special_token.setdefault("bos", False)
    special.add_to_gguf(writer)


def _write(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    """The header lists every tensor first, so that only one need be in memory at a time."""
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for key, weights in _keys(folder):
        name = names.get_name(key, try_suffixes=(".weight", ".bias"))
        _require(name, f"it has an unknown tensor, {key}")
        shape = weights.get_slice(key).get_shape()
        dtype, raw = (np.dtype(np.int16), _BF16) if len(shape) == 2 else (np.dtype("f4"), None)
        writer.add_tensor_info(str(name), shape, dtype, int(np.prod(shape)) * dtype.itemsize, raw)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for key, weights in _keys(folder):
        tensor = weights.get_tensor(key).float().numpy()
        if count := heads.get(key.split(".")[-2]):
            tensor = interleave_halves(tensor, count)
        writer.write_tensor_data(gguf.quantize(tensor, _BF16) if tensor.ndim == 2 else tensor)
    writer.close()


def _keys(folder: Path) -> Iterator[tuple[str, Any]]:
    paths = sorted(folder.glob("model*.safetensors"))
    _require(paths, "its weights are not safetensors")
    for path in paths:
        with safe_open(path, framework="pt") as weights:  # numpy has no bfloat16.
            yield from ((key, weights) for key in weights.keys())  # noqa: SIM118 - not a dict


def _quantise(source: Path, target: Path, file_type: gguf.LlamaFileType) -> None:
    params = llama_cpp.llama_model_quantize_default_params()
    params.ftype, params.nthread = file_type, usable_cores()
    start_backends()
    paths = os.fsencode(source), os.fsencode(target)
    if llama_cpp.llama_model_quantize(*paths, ctypes.byref(params)):
        raise ModelError("llama.cpp could not quantise it. Check the free space on the disk")


def interleave_halves(tensor: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """RoPE rotates pairs of a head's rows: (i, i + half) in transformers, neighbours in ggml."""
    rows = np.arange(len(tensor)).reshape(heads, 2, -1).transpose(0, 2, 1)
    return tensor[rows.ravel()]
