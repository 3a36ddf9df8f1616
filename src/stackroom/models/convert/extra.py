"""The packages that only convert models. They take gigabytes, so they are an extra."""

import os
import shlex
import subprocess
import sys
from importlib.util import find_spec

from stackroom.core.errors import ModelError

MODULES = ("gguf", "onnx", "open_clip", "safetensors", "torch", "transformers")


def require_converters(source: str) -> None:
    if all(map(find_spec, MODULES)):
        return
    # This environment's own pip, which finds Stackroom installed and adds only the extra.
    words = [sys.executable, "-m", "pip", "install", "stackroom[convert]"]
    command = subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
    raise ModelError(
        f"{source} must be converted, and the packages that do so are not installed. "
        f"Run `{command}`, then pull again."
    )
