"""T5-family readers, from transformers checkpoints to int8 CTranslate2."""

from pathlib import Path

from ctranslate2.converters import TransformersConverter

from stackroom.core.errors import ModelError
from stackroom.models.convert.export import load_tokenizer
from stackroom.models.layout import TOKENIZER, read_json


def convert_seq2seq(folder: Path, target: Path) -> None:
    family = read_json(folder / "config.json").get("model_type")
    if family not in ("t5", "mt5"):
        raise ModelError(
            f"a reader or verifier must be a T5 model, a .gguf file or `chat`, and this is {family}"
        )
    tokenizer = load_tokenizer(folder)
    TransformersConverter(str(folder)).convert(str(target), quantization="int8", force=True)
    tokenizer.backend_tokenizer.save(str(target / TOKENIZER))
