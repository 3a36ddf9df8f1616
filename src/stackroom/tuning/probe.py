"""A child process: the model's size, and each device's free memory and speed."""

import math
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
import torch
from safetensors import safe_open

from stackroom.tuning.subprocesses import Send, serve

_SIDE = 1024
_SECONDS = 0.2
# A container's limit and use, in the two versions of cgroups.
_CGROUPS = (
    ("memory.max", "memory.stat", "anon"),
    ("memory/memory.limit_in_bytes", "memory/memory.stat", "total_rss"),
)


def main(order: dict[str, Any], send: Send) -> None:
    devices = []
    if torch.cuda.is_available():
        dtype = "bfloat16" if torch.cuda.is_bf16_supported(False) else "float32"
        devices.append(_device("cuda", dtype, torch.cuda.mem_get_info()[0]))
    elif torch.backends.mps.is_available():
        shared = min(torch.mps.recommended_max_memory(), free_memory())
        devices.append(_device("mps", "float32", shared))
    # Most processors only emulate bfloat16, many times slower.
    devices.append(_device("cpu", "float32", free_memory()))
    send({"parameters": _parameters(Path(order["checkpoint"])), "devices": devices})


def free_memory(cgroups: Path = Path("/sys/fs/cgroup")) -> int:
    free = [int(psutil.virtual_memory().available)]
    for limit, usage, field in _CGROUPS:
        with suppress(OSError, ValueError, KeyError):  # No container, or "max".
            used = dict(line.split() for line in (cgroups / usage).read_text().splitlines())
            free.append(int((cgroups / limit).read_text()) - int(used[field]))
    return min(free)


def _device(name: str, dtype: str, memory: int) -> dict[str, Any]:
    matrix = torch.ones(_SIDE, _SIDE, device=name, dtype=getattr(torch, dtype))
    (matrix @ matrix)[0, 0].item()  # The first one starts the device.
    count, started = 0, time.perf_counter()
    while (seconds := time.perf_counter() - started) < _SECONDS:
        (matrix @ matrix)[0, 0].item()
        count += 1
    return {"name": name, "dtype": dtype, "memory": memory, "flops": 2 * count * _SIDE**3 / seconds}


def _parameters(checkpoint: Path) -> int:
    total = 0
    for path in checkpoint.glob("model*.safetensors"):
        with safe_open(path, framework="pt") as weights:
            names = weights.keys()
            total += sum(math.prod(weights.get_slice(name).get_shape()) for name in names)
    return total


if __name__ == "__main__":
    serve(main)
