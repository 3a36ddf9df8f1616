"""Steps that several converters share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

from stackroom.core.errors import ModelError


class _ScaledByToken(torch.nn.Module):
    """The same linear layer, given each token's activations scaled to the same range.

    Dynamic quantisation has one scale for the whole text. A few tokens of DeBERTa's are so large
    that the others would round to nothing, which moves its probabilities by up to 0.7.
    """

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        scale = states.abs().amax(dim=-1, keepdim=True) + 1e-6
        scaled = torch.nn.functional.linear(states / scale, self.weight) * scale
        return scaled if self.bias is None else scaled + self.bias


def scale_by_token(model: torch.nn.Module) -> None:
    for name, module in list(model.named_modules()):
        if isinstance(module, torch.nn.Linear):
            model.set_submodule(name, _ScaledByToken(module))


def export_onnx(
    module: torch.nn.Module, example: Mapping[str, torch.Tensor], path: Path, *, any_length: bool
) -> None:
    """The graph takes one input at a time, as a batch of one, and has a single output."""
    torch.onnx.export(
        module.eval(),
        tuple(example.values()),
        path,
        input_names=list(example),
        dynamic_axes={name: {1: "tokens"} for name in example if any_length},
        opset_version=17,
        dynamo=False,  # Tracing takes seconds, and needs no further package.
    )


def export_quantised(
    module: torch.nn.Module, example: Mapping[str, torch.Tensor], path: Path, *, any_length: bool
) -> None:
    from onnxruntime.quantization import quantize_dynamic

    exact = path.with_name("float32.onnx")
    export_onnx(module, example, exact, any_length=any_length)
    # reduce_range keeps weights to 7 bits. With 8, sums of products saturate on CPUs that have
    # AVX2 but not VNNI, and a converted model may be carried to such a machine.
    quantize_dynamic(
        exact, path, ["MatMul", "Gather", "Transpose"], per_channel=True, reduce_range=True
    )
    exact.unlink()


def load_model(auto_class: Any, folder: Path) -> Any:
    model, report = auto_class.from_pretrained(
        folder, dtype=torch.float32, attn_implementation="eager", output_loading_info=True
    )
    # transformers fills missing weights with random ones. An embedder never uses its pooler.
    missing = sorted(key for key in report["missing_keys"] if not key.startswith("pooler."))
    if missing:
        raise ModelError(f"it is not made for this role, as it has no weights for {missing[0]}")
    return model


def load_tokenizer(folder: Path) -> Any:
    from transformers import AutoTokenizer

    tokenizer: Any = AutoTokenizer.from_pretrained(folder)
    # Without its files, transformers makes up a tokenizer that knows only the special tokens.
    if len(tokenizer) <= len(tokenizer.all_special_tokens) + 1:
        raise ModelError("its tokenizer files are missing")
    return tokenizer
