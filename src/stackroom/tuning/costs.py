"""What tuning will take of this machine: memory, which is refused if short, and time."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stackroom.core.errors import ModelError
from stackroom.models.layout import read_json
from stackroom.models.roles import Chat, Message
from stackroom.tuning import subprocesses

_BYTES = {"float32": 4, "bfloat16": 2}
_PROCESS_BYTES = 1.5e9  # torch, the adapter and its optimiser.
# The longest prompt and reply that a task has, in tokens.
_PROMPT, _REPLY = 1_700, 200
# The usual ones.
_OPENINGS, _REQUEST, _USUAL_REPLY = 2_000, 200, 50
_EFFICIENCY = 0.55  # Of a bare matrix product's speed.
_IMPORT_SECONDS = 12
_SMALL_MODELS_SECONDS = 1.5  # An excerpt.


@dataclass(frozen=True, slots=True, kw_only=True)
class Device:
    name: str
    dtype: str
    memory: int  # Free, in bytes.
    flops: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Costs:
    """In seconds."""

    start: float  # Of training, before its first step.
    step: float
    sampling: float  # An excerpt.
    scoring: float  # An excerpt, once.


def choose_device(checkpoint: Path, seconds: float) -> tuple[Device, int, str | None]:
    """The fastest that has the memory; the model's parameters; and why a GPU was passed over."""
    found: dict[str, Any] = {}
    subprocesses.run_child("probe", {"checkpoint": str(checkpoint)}, found.update, seconds)
    config, parameters = read_json(checkpoint / "config.json"), found["parameters"]
    shortages: list[str] = []
    for device in (Device(**each) for each in found["devices"]):
        needed = memory_needed(config, parameters, device.dtype)
        if needed <= device.memory:
            return device, parameters, next(iter(shortages), None)
        shortages.append(
            f"Training on the {'processor' if device.name == 'cpu' else 'GPU'} needs about "
            f"{needed / 1e9:.1f} GB of memory, and {device.memory / 1e9:.1f} GB is free."
        )
    raise ModelError(
        f"{' '.join(shortages)} Close other programs, or tune a copy of the library on a larger "
        "machine."
    )


def memory_needed(config: dict[str, Any], parameters: int, dtype: str) -> float:
    """The weights, and for both replies of a pair what each layer keeps for the backward pass."""
    width, inner = config["hidden_size"], config["intermediate_size"]
    layer = 2 * (_PROMPT * 2 * width + _REPLY * (10 * width + 4 * inner))
    return float(
        _PROCESS_BYTES + _BYTES[dtype] * (parameters + config["num_hidden_layers"] * layer)
    )


def estimate(device: Device, parameters: int, chat: Chat) -> Costs:
    token = 2 * parameters / (_EFFICIENCY * device.flops)  # One pass of torch over one token.
    reading, writing = _speeds(chat)
    return Costs(
        start=_IMPORT_SECONDS + token * _OPENINGS,
        # Two replies, each through the plain model, the adapted one, and back.
        step=token * (_REQUEST + 2 * 3 * _USUAL_REPLY),
        sampling=_SMALL_MODELS_SECONDS + reading * 3 * _REQUEST + writing * 10 * _USUAL_REPLY,
        scoring=_SMALL_MODELS_SECONDS + reading * 2 * _REQUEST + writing * 2 * _USUAL_REPLY,
    )


def _speeds(chat: Chat) -> tuple[float, float]:
    """The seconds that llama.cpp takes to read a token, and to write one."""
    chat.complete([Message("user", "Hello")], max_tokens=1)  # Brings the weights into memory.
    started = time.monotonic()
    read = chat.complete([Message("user", "Count on: " + "1 2 " * 12)], max_tokens=1)
    middle = time.monotonic()
    wrote = chat.complete([Message("user", "Hello")], max_tokens=8, grammar="root ::= [a-z ]{200}")
    ended = time.monotonic()
    return (middle - started) / read.prompt_tokens, (ended - middle) / (wrote.output_tokens + 2)
