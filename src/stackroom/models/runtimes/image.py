"""CLIP or SigLIP on onnxruntime. Each tower is loaded only when it is needed."""

from collections.abc import Sequence
from functools import cached_property
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps
from tokenizers import Tokenizer

from stackroom.core.errors import UnreadableError
from stackroom.models.folder import Model
from stackroom.models.layout import OPTIONS, PICTURE_TOWER, TEXT_TOWER, ClipOptions, read_json
from stackroom.models.roles import Vectors
from stackroom.models.runtimes.loading import encodable, load_tokenizer, loading
from stackroom.models.runtimes.onnx_network import Inputs, Network
from stackroom.models.runtimes.prepared import Prepared

_LONGEST_STRIP = 8  # Times its width.


class OnnxClip:
    def __init__(self, model: Model, prepared: Prepared) -> None:
        self.identity = model.manifest.identity
        self._folder = model.folder
        self._text = Network(model.folder / TEXT_TOWER, prepared)
        self._picture = Network(model.folder / PICTURE_TOWER, prepared)
        with loading(model.folder / OPTIONS):
            self._options = ClipOptions(**read_json(model.folder / OPTIONS))
        self.match = self._options.match

    def embed_query(self, query: str) -> Vectors:
        return self._text.embed([query], self._ids)

    def embed_pictures(self, pictures: Sequence[bytes]) -> Vectors:
        return self._picture.embed(pictures, self._pixels)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return load_tokenizer(self._folder, truncate_at=self._options.max_tokens)

    def _ids(self, text: str) -> Inputs:
        ids = np.array(self._tokenizer.encode(encodable(text)).ids, np.int64)
        room = self._options.max_tokens - len(ids)
        return {"ids": np.pad(ids, (0, room), constant_values=self._options.padding)}

    def _pixels(self, data: bytes) -> Inputs:
        options = self._options
        pixels = np.asarray(_to_square(_decode(data), options), np.float32) / 255
        return {"pixels": ((pixels - options.mean) / options.std).transpose(2, 0, 1).astype("f4")}


def _decode(data: bytes) -> Image.Image:
    """The picture as a viewer shows it: upright, and on white where it is transparent."""
    try:
        picture = ImageOps.exif_transpose(Image.open(BytesIO(data))).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise UnreadableError(f"A picture cannot be decoded: {error}") from error
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


def _to_square(picture: Image.Image, options: ClipOptions) -> Image.Image:
    """Rounds as torchvision's Resize and CenterCrop do, to give the pixels seen in training."""
    side, resampling = options.side, Image.Resampling[options.resampling]
    if options.squash:
        return picture.resize((side, side), resampling)
    shortest = min(picture.size)
    # Enlarging the whole of a hairline rule would take gigabytes, and only its middle is kept.
    picture = _middle(picture, *(min(n, shortest * _LONGEST_STRIP) for n in picture.size))
    size = (side * picture.width // shortest, side * picture.height // shortest)
    return _middle(picture.resize(size, resampling), side, side)


def _middle(picture: Image.Image, width: int, height: int) -> Image.Image:
    left, top = round((picture.width - width) / 2), round((picture.height - height) / 2)
    return picture.crop((left, top, left + width, top + height))
