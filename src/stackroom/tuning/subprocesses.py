"""Running the modules that need torch, which is slow to import and can clash with faiss."""

import json
import os
import subprocess
import sys
import textwrap
import threading
import time
from collections.abc import Callable
from importlib.util import find_spec
from tempfile import TemporaryFile
from typing import Any

from stackroom.core.errors import ModelError, StackroomError
from stackroom.tuning.clock import OutOfTime

_MODULES = ("datasets", "gguf", "peft", "psutil", "torch", "transformers", "trl")
_LONGEST_WAIT = threading.TIMEOUT_MAX / 2  # A timer cannot be set to infinity.

Send = Callable[[dict[str, Any]], None]


def require_extra() -> None:
    if missing := [name for name in _MODULES if not find_spec(name)]:
        raise ModelError(
            f"Tuning needs the `tune` extra, of which {', '.join(missing)} cannot be found. "
            'In Stackroom\'s source folder, run: pip install ".[tune]"'
        )


def run_child(module: str, order: dict[str, Any], send: Send, seconds: float) -> None:
    """Call the module's `main(order, send)`, and end it after so many seconds."""
    # TRL trains on one GPU, and refuses to start where it sees several.
    gpu = os.environ.get("CUDA_VISIBLE_DEVICES", "0").partition(",")[0]
    settings = {"HF_HUB_OFFLINE": "1", "CUDA_VISIBLE_DEVICES": gpu, "PYTHONIOENCODING": "utf-8"}
    command = [sys.executable, "-P", "-m", f"{__package__}.{module}", json.dumps(order)]
    with (
        TemporaryFile() as errors,
        subprocess.Popen(
            command,
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
        ) as child,
    ):
        assert child.stdout
        deadline = time.monotonic() + seconds
        timer = threading.Timer(min(seconds, _LONGEST_WAIT), child.kill)
        timer.start()
        try:
            for line in child.stdout:
                send(json.loads(line))
            child.wait()
        finally:
            timer.cancel()
            child.kill()
        if child.returncode and time.monotonic() >= deadline:
            raise OutOfTime
        if child.returncode:
            errors.seek(0)
            lines = errors.read().decode(errors="replace").strip().splitlines()
            killed = f"it ended with status {child.returncode}, perhaps out of memory"
            cause = lines[-1] if lines and child.returncode == 1 else killed
            raise ModelError(f"Training failed: {cause.removesuffix('.')}. What was done is kept.")


def serve(main: Callable[[dict[str, Any], Send], None]) -> None:
    """In the child. On failure, the last line of its standard error gives the cause."""
    channel = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Libraries print.
    try:
        main(
            json.loads(sys.argv[1]), lambda sent: print(json.dumps(sent), file=channel, flush=True)
        )
    except StackroomError as error:
        sys.exit(f"\n{error}")
    except Exception as error:
        sys.exit("\n" + textwrap.shorten(f"{type(error).__name__}: {error}", 400))
