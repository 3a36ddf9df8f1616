"""Llama checkpoints with SmolLM's kind of tokenizer, from safetensors to Q8_0 GGUF."""

from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from stackroom.core.errors import ModelError
from stackroom.models.layout import TOKENIZER, read_json

_QUANTISED = gguf.GGMLQuantizationType.Q8_0
_BLOCK = gguf.GGML_QUANT_SIZES[_QUANTISED][0]


def convert_llama(folder: Path, target: Path) -> None:
    config = read_json(folder / "config.json")
    config.setdefault("num_key_value_heads", config["num_attention_heads"])
    writer = gguf.GGUFWriter(target / "model.gguf", "llama")
    _add_shape(writer, config)
    _add_vocabulary(writer, folder, config)
    _add_tensors(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise ModelError(
            f"only chat models built like SmolLM2 are converted, and {problem}. "
            "Use a GGUF file of it: --model chat=owner/name/file.gguf"
        )


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    scaling = rope.get("rope_type") or rope.get("type") or "default"
    _require(scaling == "default", f"it uses {scaling} position scaling")
    head_size = config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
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
    # llama.cpp has a hard-coded splitter for each family; with the wrong one it reads garble.
    steps = (tokenizer["pre_tokenizer"] or {}).get("pretokenizers", [tokenizer["pre_tokenizer"]])
    splitter = {("Digits", "ByteLevel"): "smollm", ("ByteLevel",): "gpt-2"}.get(
        tuple(step["type"] for step in steps if step)
    )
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


def _add_tensors(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    paths = sorted(folder.glob("model*.safetensors"))
    _require(paths, "its weights are not safetensors")
    for path in paths:
        with safe_open(path, framework="pt") as weights:  # numpy has no bfloat16.
            for key in weights.keys():  # noqa: SIM118 - not a dict
                name = names.get_name(key, try_suffixes=(".weight", ".bias"))
                _require(name, f"it has an unknown tensor, {key}")
                tensor = weights.get_tensor(key).float().numpy()
                if count := heads.get(key.split(".")[-2]):
                    tensor = _interleave_halves(tensor, count)
                if tensor.ndim == 2 and tensor.shape[1] % _BLOCK == 0:
                    packed = gguf.quantize(tensor, _QUANTISED)
                    writer.add_tensor(str(name), packed, raw_dtype=_QUANTISED)
                else:
                    writer.add_tensor(str(name), tensor)


def _interleave_halves(tensor: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """RoPE rotates pairs of a head's rows: (i, i + half) in transformers, neighbours in ggml."""
    rows = np.arange(len(tensor)).reshape(heads, 2, -1).transpose(0, 2, 1)
    return tensor[rows.ravel()]
