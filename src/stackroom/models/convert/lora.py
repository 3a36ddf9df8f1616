"""A LoRA adapter's weights, from PEFT's names and layout to llama.cpp's."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from stackroom.models.convert.llama import interleave_halves


def write_lora(
    weights: Mapping[str, NDArray[np.float32]], alpha: float, config: dict[str, Any], target: Path
) -> None:
    """`config` is that of the model which it adapts."""
    writer = gguf.GGUFWriter(target, config["model_type"])
    writer.add_type(gguf.GGUFType.ADAPTER)
    writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
    writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, alpha)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for key, tensor in weights.items():
        module, factor, _ = key.removeprefix("base_model.model.").rsplit(".", 2)
        # B's rows are the module's outputs, so they are reordered as the model's own are.
        if factor == "lora_B" and (count := heads.get(module.rpartition(".")[2])):
            tensor = interleave_halves(tensor, count)
        writer.add_tensor(f"{names.get_name(module)}.weight.{factor.lower()}", tensor)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
