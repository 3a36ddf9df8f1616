"""Both towers of an open_clip model to ONNX, with its tokenizer and preprocessing.

The towers stay float32: CLIP's activations have outliers that 8 bits represent badly.
"""

from pathlib import Path
from typing import Any

import open_clip
import torch
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors

from stackroom.core.errors import ModelError
from stackroom.models.convert.export import export_onnx
from stackroom.models.install.checkpoints import CLIP_CONFIG, Checkpoint
from stackroom.models.layout import (
    PICTURE_TOWER,
    TEXT_TOWER,
    TOKENIZER,
    ClipOptions,
    read_json,
    write_options,
)

_ASSUMED_ARCHITECTURE = "ViT-B-32"  # For weights that come without a config.


class _Tower(torch.nn.Module):
    def __init__(self, model: Any, method: str) -> None:
        super().__init__()
        self.model = model
        self.method = method

    def forward(self, inputs: torch.Tensor) -> Any:
        return getattr(self.model, self.method)(inputs)


def convert_clip(checkpoint: Checkpoint, target: Path) -> None:
    model, tokenizer = _load(checkpoint)
    options = _options(open_clip.get_model_preprocess_cfg(model), tokenizer.context_length)
    write_options(target, options)
    _portable_tokenizer(tokenizer).save(str(target / TOKENIZER))

    torch.backends.mha.set_fastpath_enabled(False)  # The fused attention has no ONNX form.
    ids = {"ids": tokenizer(["an example"])}
    export_onnx(_Tower(model, "encode_text"), ids, target / TEXT_TOWER, any_length=False)
    pixels = {"pixels": torch.zeros(1, 3, options.side, options.side)}
    export_onnx(_Tower(model, "encode_image"), pixels, target / PICTURE_TOWER, any_length=False)


def _load(checkpoint: Checkpoint) -> tuple[Any, Any]:
    architecture = _ASSUMED_ARCHITECTURE
    if CLIP_CONFIG in checkpoint.names:
        architecture = f"local-dir:{checkpoint.folder}"
        text = read_json(checkpoint.folder / CLIP_CONFIG)["model_cfg"]["text_cfg"]
        if any(text.get(key) for key in ("hf_tokenizer_name", "tokenizer_kwargs")):
            raise ModelError("only open_clip models with CLIP's own tokenizer are supported")
    model = open_clip.create_model(architecture, load_weights=False)
    (weights,) = (name for name in checkpoint.names if name != CLIP_CONFIG)
    try:
        open_clip.load_checkpoint(model, str(checkpoint.folder / weights))
    except (RuntimeError, AssertionError) as error:
        raise ModelError(
            f"{weights} does not hold open_clip weights that fit the {CLIP_CONFIG} beside it "
            f"or, where there is none, {_ASSUMED_ARCHITECTURE}"
        ) from error
    return model, open_clip.get_tokenizer(architecture)


def _options(preprocessing: dict[str, Any], max_tokens: int) -> ClipOptions:
    size = preprocessing["size"]
    height, width = (size, size) if isinstance(size, int) else size
    if height != width or preprocessing["resize_mode"] not in ("shortest", "squash"):
        raise ModelError("only models that crop or stretch pictures to a square are supported")
    return ClipOptions(
        max_tokens=max_tokens,
        side=height,
        squash=preprocessing["resize_mode"] == "squash",
        resampling="BILINEAR" if preprocessing["interpolation"] == "bilinear" else "BICUBIC",
        mean=list(preprocessing["mean"]),
        std=list(preprocessing["std"]),
    )


def _portable_tokenizer(original: Any) -> Tokenizer:
    """open_clip's tokenizer, which imports torch, rebuilt on the `tokenizers` library."""
    merges = sorted(original.bpe_ranks, key=original.bpe_ranks.get)
    tokenizer = Tokenizer(models.BPE(original.encoder, merges, end_of_word_suffix="</w>"))
    tokenizer.normalizer = normalizers.Sequence(
        [
            normalizers.NFC(),
            normalizers.Replace(Regex("[‘’]"), "'"),
            normalizers.Replace(Regex("[“”]"), '"'),
            normalizers.Lowercase(),
        ]
    )
    words = Regex(original.pat.pattern)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(words, behavior="removed", invert=True),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    tokenizer.post_processor = processors.TemplateProcessing(
        single="start $A end",
        special_tokens=[("start", original.sot_token_id), ("end", original.eot_token_id)],
    )
    return tokenizer
