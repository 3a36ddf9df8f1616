"""T5-family readers, from transformers checkpoints to int8 CTranslate2."""

from pathlib import Path

from ctranslate2.converters import TransformersConverter

from stackroom.models.convert.export import load_tokenizer
from stackroom.models.layout import TOKENIZER


def convert_seq2seq(folder: Path, target: Path) -> None:
    tokenizer = load_tokenizer(folder)
    TransformersConverter(str(folder)).convert(str(target), quantization="int8", force=True)
    tokenizer.backend_tokenizer.save(str(target / TOKENIZER))
