"""Turn checkpoints into the files that the runtimes load.

The converters need torch, which is slow to import and clashes with faiss on some systems, so
they only ever run in a child process.
"""

import os
import subprocess
import sys
from pathlib import Path

from stackroom.core.errors import ModelError
from stackroom.models.install.checkpoints import PREPROCESSOR, Checkpoint
from stackroom.models.layout import read_json
from stackroom.models.profiles import Spec

SEQ2SEQ_FAMILIES = ["t5", "mt5"]


def check_architecture(spec: Spec, checkpoint: Checkpoint) -> None:
    """Needs only config.json, so that a model can be refused before its weights are fetched."""
    if spec.kind == "chat":
        supported = ["llama", "smollm3"]
        advice = "Use a GGUF file of it: --model chat=owner/name/file.gguf"
    elif spec.kind == "seq2seq":
        supported, advice = SEQ2SEQ_FAMILIES, "A reader must be a T5 model, a .gguf file or `chat`."
    elif spec.kind == "image" and PREPROCESSOR in checkpoint.names:
        supported, advice = ["siglip"], "An image model must be SigLIP, or in open_clip's format."
    else:
        return
    try:
        family = read_json(checkpoint.folder / "config.json")["model_type"]
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(f"The config.json of {spec.source} names no model_type.") from error
    if family not in supported:
        raise ModelError(f"Cannot convert {spec.source}: its architecture is {family}. {advice}")


def convert(spec: Spec, checkpoint: Checkpoint, target: Path) -> None:
    arguments = [spec.kind, spec.source, str(target), str(checkpoint.folder), *checkpoint.names]
    child = subprocess.run(
        [sys.executable, "-P", "-m", __name__, *arguments],  # -P: import nothing from the cwd.
        env=os.environ | {"HF_HUB_OFFLINE": "1", "PYTHONIOENCODING": "utf-8"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if child.returncode:
        lines = child.stderr.strip().splitlines()
        killed = f"the converter ended with status {child.returncode}, perhaps out of memory"
        cause = lines[-1] if lines and child.returncode == 1 else killed
        raise ModelError(f"Cannot convert {spec.source}: {cause.removesuffix('.')}.")
