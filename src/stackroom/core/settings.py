"""Settings, from arguments, then the environment, then the library's stackroom.toml."""

import ipaddress
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, cast, get_args
from urllib.parse import urlsplit

from platformdirs import user_cache_path

from stackroom.core.errors import InputError

Role = Literal["chat", "reader", "verifier", "embedder", "reranker", "image", "vision"]
ROLES: tuple[Role, ...] = get_args(Role)
PROFILE_NAMES = ("standard", "compact")
PathLike = str | os.PathLike[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    library: Path
    models_dir: Path
    profile: str | None = None  # None: the best one that has been pulled.
    models: Mapping[Role, str] = field(default_factory=dict)  # Hub ids or local paths.
    chat_url: str | None = None
    allow_remote_chat: bool = False
    allow_unencrypted: bool = False  # Plain tcp:// to a cluster's other machines.

    def __post_init__(self) -> None:
        for url in (self.chat_url, served(self.models.get("vision", ""))[1]):
            if url and not _is_on_this_machine(url) and not self.allow_remote_chat:
                raise InputError(
                    f"The model server {url} is not at localhost or a loopback address, and it "
                    "would receive the documents' words. Add --allow-remote-chat to permit that."
                )


def load_settings(
    library: PathLike | None = None,
    *,
    profile: str | None = None,
    models: Mapping[str, PathLike] | None = None,
    chat_url: str | None = None,
    allow_remote_chat: bool = False,
    allow_unencrypted: bool = False,
) -> Settings:
    folder = library_folder(library)
    stored, stored_models = _read_file(folder / "stackroom.toml")
    profile = profile or os.environ.get("STACKROOM_PROFILE") or stored.get("profile")
    if profile is not None:
        require_choice("profile", profile, PROFILE_NAMES)

    sources = {role: _beside(folder, source) for role, source in stored_models.items()}
    for role in ROLES:
        if source := os.environ.get(f"STACKROOM_{role.upper()}_MODEL"):
            sources[role] = source
    sources |= {role: os.fspath(source) for role, source in (models or {}).items()}
    for name in sources:
        require_choice("model role", name, ROLES)

    models_dir = os.environ.get("STACKROOM_MODELS") or user_cache_path("stackroom") / "models"
    return Settings(
        library=folder,
        models_dir=Path(models_dir).expanduser().absolute(),
        profile=profile,
        models=cast("dict[Role, str]", sources),
        chat_url=chat_url or os.environ.get("STACKROOM_CHAT_URL") or stored.get("chat_url"),
        allow_remote_chat=allow_remote_chat or _switch("STACKROOM_ALLOW_REMOTE_CHAT"),
        allow_unencrypted=allow_unencrypted or _switch("STACKROOM_ALLOW_UNENCRYPTED"),
    )


def served(source: str) -> tuple[str, str | None]:
    """The name and the address in NAME@URL, where the name may be left out. Else no address."""
    parts = re.fullmatch(r"(?:(.*?)@)??(https?://.*)", source, re.IGNORECASE | re.DOTALL)
    return (parts[1] or "", parts[2]) if parts else (source, None)


def library_folder(given: PathLike | None) -> Path:
    return (
        Path(given or os.environ.get("STACKROOM_LIBRARY") or ".stackroom").expanduser().absolute()
    )


def require_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {name} {value!r}. Use one of: {', '.join(choices)}.")


def usable_cores() -> int:
    """The cores this process may run on, which in a container is fewer than the machine has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def is_loopback(host: str) -> bool:
    """By its spelling alone: even looking a name up would tell another machine something."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _is_on_this_machine(url: str) -> bool:
    try:
        parts = urlsplit(url)
        host = parts.hostname if parts.port != 0 else None
    except ValueError:
        host = None
    plain = re.fullmatch(r"https?://[\w.:%/~\[\]-]+", url, re.ASCII | re.IGNORECASE)
    if not host or not plain:
        # Not repeated, as it may hold a password.
        raise InputError(
            "A model server's address must look like http://localhost:8080/v1, with no user, "
            "password or query. A key goes in STACKROOM_CHAT_API_KEY."
        )
    return is_loopback(host)


def _switch(variable: str) -> bool:
    value = os.environ.get(variable, "").lower() or "0"
    require_choice(f"value of {variable}:", value, ("1", "true", "yes", "0", "false", "no"))
    return value in ("1", "true", "yes")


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
    for key in stored.keys() - {"allow_remote_chat"}:
        require_choice(f"setting in {path}:", key, ("profile", "chat_url", "models"))
    # The file travels with a library, so whoever wrote it must not choose where questions go.
    urls = stored.get("chat_url"), served(str(models.get("vision", "")))[1]
    is_remote = any(isinstance(url, str) and not _is_on_this_machine(url) for url in urls)
    if "allow_remote_chat" in stored or is_remote:
        raise InputError(
            f"{path} may name a model server on this machine only. Remove that setting, and for "
            "another machine use --chat-url with --allow-remote-chat."
        )
    for key, value in (stored | models).items():
        if not isinstance(value, str):
            raise InputError(f"In {path}, {key} must be a string in quotes.")
    return stored, models


def _beside(folder: Path, source: str) -> str:
    """A relative path in a settings file starts at that file, wherever the command is run."""
    return str(folder / source) if source.startswith(".") else source
