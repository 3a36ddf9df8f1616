"""Which files of a hub repository or local folder make up a model."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from stackroom.core.errors import ModelError
from stackroom.models.profiles import Kind

CLIP_CONFIG = "open_clip_config.json"
PREPROCESSOR = "preprocessor_config.json"
_CLIP_WEIGHTS = (
    r"open_clip\w*\.safetensors",
    r"open_clip\w*\.(bin|pth?)",
    r"[\w.-]+\.(safetensors|bin|pth?)",
)
_MODULE = r"(\d+_\w+/)?"  # A sentence-transformers module, such as 1_Pooling/.
_WEIGHTS = (
    _MODULE + r"model(-\d+-of-\d+)?\.safetensors(\.index\.json)?",
    _MODULE + r"pytorch_model(-\d+-of-\d+)?\.bin(\.index\.json)?",
)
_SETTINGS = (
    _MODULE + r"config\.json|(generation|sentence_bert|tokenizer)_config\.json"
    r"|(added_tokens|config_sentence_transformers|modules|special_tokens_map|tokenizer)\.json"
    r"|vocab\.(json|txt)|merges\.txt|chat_template\.jinja|(spiece|sentencepiece\.bpe)\.model"
)
_SHARD = re.compile(r"-\d{5}(?=-of-\d{5}\.gguf$)")


@dataclass(frozen=True, slots=True)
class Checkpoint:
    folder: Path
    names: tuple[str, ...]

    @property
    def is_gguf(self) -> bool:
        return is_gguf(self.names[0])

    def stamp(self) -> str:
        """Changes when the files do, without reading them."""
        stats = [(name, (self.folder / name).stat()) for name in self.names]
        text = repr([(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats])
        return hashlib.sha256(text.encode()).hexdigest()[:16]


def is_gguf(name: str) -> bool:
    return name.lower().endswith(".gguf")


def is_projector(name: str) -> bool:
    """llama.cpp's converter gives a vision model's projector this name."""
    return is_gguf(name) and "mmproj" in name.lower()


def local_checkpoint(kind: Kind, path: Path) -> Checkpoint:
    folder, file = (path, None) if path.is_dir() else (path.parent, path.name)
    paths = [*folder.glob("*"), *folder.glob("[0-9]*_*/*")]
    names = [found.relative_to(folder).as_posix() for found in paths if found.is_file()]
    return Checkpoint(folder, select_files(kind, names, file, source=str(path)))


def select_files(
    kind: Kind, names: Collection[str], file: str | None, *, source: str
) -> tuple[str, ...]:
    """Repositories hold the same weights in several formats; this takes one of them."""
    # LAION's repositories hold both formats.
    is_open_clip = file or PREPROCESSOR not in names or _first_matching(_CLIP_WEIGHTS[:2], names)
    if kind == "image" and not is_open_clip:
        chosen = [*_select_transformers(names, source), PREPROCESSOR]
    elif kind == "image":
        chosen = _select_clip(names, file, source)
    elif kind == "vision":
        weights = [name for name in names if not is_projector(name)]
        chosen = _select_gguf(weights, file, source)
        return (*chosen, _select_projector(names, chosen[0], source))
    elif kind == "chat" and (file or ("config.json" not in names and any(map(is_gguf, names)))):
        chosen = _select_gguf(names, file, source)
    else:
        chosen = _select_transformers(names, source)
    return tuple(sorted(chosen))


def _select_clip(names: Collection[str], file: str | None, source: str) -> list[str]:
    weights = [file] if file else _first_matching(_CLIP_WEIGHTS, names)
    if len(weights) != 1:
        raise ModelError(f"{source} should hold one open_clip weights file, not {len(weights)}.")
    return [*weights, CLIP_CONFIG] if CLIP_CONFIG in names else weights


def _select_gguf(names: Collection[str], file: str | None, source: str) -> list[str]:
    ggufs = sorted(filter(is_gguf, names))
    if file and not is_gguf(file):
        raise ModelError(f"{source} is not a .gguf file. Name one, or a checkpoint's folder.")
    chosen = [name for name in ggufs if not file or _SHARD.sub("", name) == _SHARD.sub("", file)]
    if len({_SHARD.sub("", name) for name in chosen}) != 1:
        listed = ", ".join(ggufs) or "there are none"
        raise ModelError(f"{source} must name one of the GGUF files there: {listed}.")
    return chosen


def _select_projector(names: Collection[str], weights: str, source: str) -> str:
    """Of several, the one whose name is most like the model's."""
    projectors = sorted(filter(is_projector, names))
    if not projectors:
        raise ModelError(f"{source} needs its projector beside it, in a file named *mmproj*.gguf.")
    return max(projectors, key=lambda name: SequenceMatcher(None, name, weights).ratio())


def _select_transformers(names: Collection[str], source: str) -> list[str]:
    # Each module has its own choice of formats.
    modules: dict[str, list[str]] = {"": []}
    for name in names:
        modules.setdefault(name.rpartition("/")[0], []).append(name)
    weights = [name for held in modules.values() for name in _first_matching(_WEIGHTS, held)]
    if not set(weights) & set(modules[""]) or "config.json" not in names:
        raise ModelError(f"{source} is not a checkpoint: it needs config.json and the weights.")
    return weights + _first_matching([_SETTINGS], names)


def _first_matching(patterns: Collection[str], names: Collection[str]) -> list[str]:
    matches = ([name for name in names if re.fullmatch(pattern, name)] for pattern in patterns)
    return next(filter(None, matches), [])
