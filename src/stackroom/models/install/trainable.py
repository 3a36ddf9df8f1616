"""The checkpoint that `tune` trains on. It lies in its chat model's folder, among its files."""

import shutil
from dataclasses import replace
from pathlib import Path

from stackroom.core.errors import ModelError
from stackroom.models.folder import Model
from stackroom.models.install.checkpoints import Checkpoint
from stackroom.models.manifest import FileRecord, combined_checksum, record_files
from stackroom.models.profiles import Spec

_FOLDER = "trainable"


def trainable_checkpoint(model: Model) -> Path | None:
    return model.folder / _FOLDER if any(map(_is_trainable, model.manifest.files)) else None


def trainable_source(spec: Spec) -> Spec:
    """Refuses a model of which there is no checkpoint to be had."""
    if spec.url:
        raise ModelError("A model on a server cannot be tuned. Leave out --chat-url.")
    if not spec.checkpoint and spec.source.lower().endswith(".gguf"):
        raise ModelError(
            f"{spec.name} cannot be tuned, as the checkpoint that it was made from is not known. "
            "Name a SmolLM2 or SmolLM3 checkpoint instead: --model chat=owner/name, or a folder."
        )
    return spec.checkpoint or spec


def keep(checkpoint: Checkpoint, spec: Spec, model: Model) -> None:
    """The manifest names the files only once they are all there."""
    if checkpoint.is_gguf:
        raise ModelError(f"{spec.name} cannot be tuned, as it holds no checkpoint, only GGUF.")
    for name in checkpoint.names:
        (target := model.folder / _FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.move if spec.repo else shutil.copyfile)(checkpoint.folder / name, target)
    files = record_files(model.folder, (f"{_FOLDER}/{name}" for name in checkpoint.names))
    # A ready-made file has a checksum of its own, and both it and its checkpoint are pinned.
    if not spec.checkpoint and combined_checksum(files) != model.manifest.sha256:
        shutil.rmtree(model.folder / _FOLDER)
        raise ModelError(
            f"{spec.source} has changed since it was converted. Delete {model.folder}, and pull "
            "again."
        )
    replace(model.manifest, files=model.manifest.files + files).write(model.folder)


def drop(model: Model) -> None:
    files = tuple(file for file in model.manifest.files if not _is_trainable(file))
    replace(model.manifest, files=files).write(model.folder)
    shutil.rmtree(model.folder / _FOLDER)


def _is_trainable(file: FileRecord) -> bool:
    return file.name.startswith(f"{_FOLDER}/")
