"""What converters write and runtimes read: file names, and each model's own options."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

OPTIONS = "options.json"
TOKENIZER = "tokenizer.json"
NETWORK = "model.onnx"
TEXT_TOWER = "text.onnx"
PICTURE_TOWER = "picture.onnx"


@dataclass(frozen=True, slots=True, kw_only=True)
class EncoderOptions:
    max_tokens: int
    query_prefix: str = ""
    passage_prefix: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class ClipOptions:
    max_tokens: int
    side: int  # Of the square that the picture tower sees, in pixels.
    squash: bool  # Stretch a picture to that square, instead of cropping its middle.
    resampling: str  # The name of a Pillow filter.
    mean: list[float]
    std: list[float]
    padding: int = 0  # The token that fills a short text up.
    match: float = 0.25  # The cosine from which a picture likely shows what a text describes.


def write_options(folder: Path, options: EncoderOptions | ClipOptions) -> None:
    (folder / OPTIONS).write_text(json.dumps(asdict(options), indent=2), encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))
