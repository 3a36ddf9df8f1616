"""Steps that several converters share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

from stackroom.core.errors import ModelError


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


def load_tokenizer(folder: Path) -> Any:
    from transformers import AutoTokenizer

    tokenizer: Any = AutoTokenizer.from_pretrained(folder)
    # Without its files, transformers makes up a tokenizer that knows only the special tokens.
    if len(tokenizer) <= len(tokenizer.all_special_tokens) + 1:
        raise ModelError("its tokenizer files are missing")
    return tokenizer
