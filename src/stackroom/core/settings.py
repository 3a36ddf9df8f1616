"""Settings, from arguments, then the environment, then the library's stackroom.toml."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, cast, get_args

from platformdirs import user_cache_path

from stackroom.core.errors import InputError

Role = Literal["chat", "reader", "verifier", "embedder", "reranker", "image"]
ROLES: tuple[Role, ...] = get_args(Role)
PathLike = str | os.PathLike[str]

_CHOICES = {"profile": ("standard", "compact")}


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    library: Path
    models_dir: Path
    profile: str | None = None  # None: the best one that has been pulled.
    models: Mapping[Role, str] = field(default_factory=dict)  # Hub ids or local paths.
    chat_url: str | None = None
    allow_remote_chat: bool = False


def load_settings(
    library: PathLike | None = None,
    *,
    profile: str | None = None,
    models: Mapping[str, PathLike] | None = None,
    chat_url: str | None = None,
    allow_remote_chat: bool = False,
) -> Settings:
    folder = Path(library or os.environ.get("STACKROOM_LIBRARY") or ".stackroom").expanduser()
    stored, stored_models = _read_file(folder / "stackroom.toml")
    profile = profile or os.environ.get("STACKROOM_PROFILE") or stored.get("profile")
    if profile is not None:
        require_choice("profile", profile, _CHOICES["profile"])

    sources = {role: _beside(folder, source) for role, source in stored_models.items()}
    for role in ROLES:
        if source := os.environ.get(f"STACKROOM_{role.upper()}_MODEL"):
            sources[role] = source
    sources |= {role: os.fspath(source) for role, source in (models or {}).items()}
    for name in sources:
        require_choice("model role", name, ROLES)

    models_dir = os.environ.get("STACKROOM_MODELS") or user_cache_path("stackroom") / "models"
    return Settings(
        library=folder.absolute(),
        models_dir=Path(models_dir).expanduser().absolute(),
        profile=profile,
        models=cast("dict[Role, str]", sources),
        chat_url=chat_url,
        allow_remote_chat=allow_remote_chat,
    )


def require_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {name} {value!r}. Use one of: {', '.join(choices)}.")


def usable_cores() -> int:
    """The cores this process may run on, which in a container is fewer than the machine has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _read_file(path: Path) -> tuple[dict[str, str], dict[str, str]]:
    if not path.is_file():
        return {}, {}
    try:
        stored = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {error}") from error
    models = stored.pop("models", {})
    if not isinstance(models, dict):
        raise InputError(f'In {path}, models must be a table: [models], then chat = "..."')
    for key in stored:
        require_choice(f"setting in {path}:", key, (*_CHOICES, "models"))
    for key, value in (stored | models).items():
        if not isinstance(value, str):
            raise InputError(f"In {path}, {key} must be a string in quotes.")
    return stored, models


def _beside(folder: Path, source: str) -> str:
    """A relative path in a settings file starts at that file, wherever the command is run."""
    return str(folder / source) if source.startswith(".") else source
