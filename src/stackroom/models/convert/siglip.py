"""Both towers of a SigLIP model in transformers' format to int8 ONNX (Zhai et al., 2023)."""

import shutil
from pathlib import Path
from typing import Any

import torch
import transformers
from PIL import Image

from stackroom.core.errors import ModelError
from stackroom.models.convert.export import export_quantised, load_model, scale_by_token
from stackroom.models.install.checkpoints import PREPROCESSOR
from stackroom.models.layout import (
    PICTURE_TOWER,
    TEXT_TOWER,
    TOKENIZER,
    ClipOptions,
    read_json,
    write_options,
)

_PADDING = 1  # It was trained with the end token as padding, and pools the last place.
# Its sigmoid was fitted among 32,000 pictures a batch, so a true match is seldom given even odds.
_MATCH_LOGIT = -7.0


class _Tower(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, inputs: torch.Tensor) -> Any:
        return self.model(inputs).pooler_output


def convert_siglip(folder: Path, target: Path) -> None:
    model = load_model(transformers.SiglipModel, folder)
    options = _options(model, read_json(folder / PREPROCESSOR))
    write_options(target, options)
    shutil.copyfile(folder / TOKENIZER, target / TOKENIZER)

    torch.backends.mha.set_fastpath_enabled(False)  # The fused attention has no ONNX form.
    ids = {"ids": torch.full((1, options.max_tokens), _PADDING)}
    pixels = {"pixels": torch.zeros(1, 3, options.side, options.side)}
    for tower, example, name in (
        (model.text_model, ids, TEXT_TOWER),
        (model.vision_model, pixels, PICTURE_TOWER),
    ):
        scale_by_token(tower.encoder)
        export_quantised(_Tower(tower), example, target / name, any_length=False)


def _options(model: Any, preprocessing: dict[str, Any]) -> ClipOptions:
    side = model.config.vision_config.image_size
    if preprocessing["size"] != {"height": side, "width": side}:
        raise ModelError("only models that stretch pictures to a square are supported")
    return ClipOptions(
        max_tokens=model.config.text_config.max_position_embeddings,
        side=side,
        squash=True,
        resampling=Image.Resampling(preprocessing["resample"]).name,
        mean=preprocessing["image_mean"],
        std=preprocessing["image_std"],
        padding=_PADDING,
        match=(_MATCH_LOGIT - model.logit_bias.item()) / model.logit_scale.exp().item(),
    )
