"""Which model fills each role: the built-in profiles, and the user's overrides."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from stackroom.core.errors import InputError
from stackroom.core.settings import ROLES, Role, Settings, served

# A kind is one converter and one runtime. Several roles can share a kind, and so a model.
Kind = Literal["chat", "seq2seq", "embedder", "verifier", "reranker", "image", "vision"]

_COMPACT: dict[Role, str] = {
    "chat": "HuggingFaceTB/SmolLM2-360M-Instruct",
    "reader": "google/flan-t5-base",
    "verifier": "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "embedder": "intfloat/e5-small-v2",
    "reranker": "cross-encoder/ms-marco-MiniLM-L6-v2",
    "image": "google/siglip-base-patch16-224",
}
_STANDARD_CHAT = "ggml-org/SmolLM3-3B-GGUF/SmolLM3-Q4_K_M.gguf"
# What `standard` means in a model folder or a bundle of format 1.
FORMER_STANDARD_CHAT = "unsloth/Qwen3-4B-Instruct-2507-GGUF/Qwen3-4B-Instruct-2507-Q4_K_M.gguf"
FORMER_IMAGE = "laion/CLIP-ViT-B-32-laion2B-s34B-b79K"  # And what both profiles had for pictures.
# The checkpoint that a ready-made file came from, for hubs that lack the file.
_CHECKPOINTS = {_STANDARD_CHAT: "HuggingFaceTB/SmolLM3-3B"}

PROFILES: dict[str, dict[Role, str]] = {  # Best first.
    "standard": {**_COMPACT, "chat": _STANDARD_CHAT},
    "compact": _COMPACT,
}
DEFAULT_PROFILE = "standard"

_REVISIONS = {
    "HuggingFaceTB/SmolLM2-360M-Instruct": "a10cc1512eabd3dde888204e902eca88bddb4951",
    "HuggingFaceTB/SmolLM3-3B": "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "ggml-org/SmolLM3-3B-GGUF": "4965cb60b150737b68a0408c36aeefb65078f894",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "google/siglip-base-patch16-224": "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    "intfloat/e5-small-v2": "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
_HUB_ID = re.compile(
    r"(?P<repo>\w[\w.-]*/\w[\w.-]*(?<!\.gguf))(/(?P<file>(\w[\w.-]*/)*\w[\w.-]*\.gguf))?",
    re.ASCII | re.IGNORECASE,
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Spec:
    """One model as a setting names it, whether or not it is installed."""

    kind: Kind
    source: str  # A hub id, or an absolute path when there is no `repo`.
    repo: str | None = None
    file: str | None = None  # The GGUF file within `repo`.
    optional: bool = False
    url: str | None = None  # Of the server that runs it. Then `source` is its name there, or empty.

    @property
    def name(self) -> str:
        if self.url:
            return f"{self.source}@{self.url}".removeprefix("@")
        return self.source if self.repo else Path(self.source).name

    @property
    def revision(self) -> str | None:
        return _REVISIONS.get(self.repo, "main") if self.repo else None

    @property
    def checkpoint(self) -> "Spec | None":
        """What to convert if the hub does not have this file."""
        source = _CHECKPOINTS.get(self.source)
        return _from_hub("chat", source, optional=False) if source else None


def former_standard_chat() -> Spec:
    return _from_hub("chat", FORMER_STANDARD_CHAT, optional=False)


def former_image() -> Spec:
    return _from_hub("image", FORMER_IMAGE, optional=True)


def choose_models(profile: str, settings: Settings) -> dict[Role, Spec]:
    specs: dict[Role, Spec] = {}
    for role in ROLES:
        source = settings.models.get(role)
        if role == "chat" and settings.chat_url:
            specs[role] = Spec(kind="chat", source=(source or "").strip(), url=settings.chat_url)
        elif role == "vision" and (on_server := served(source or ""))[1]:
            specs[role] = Spec(kind="vision", source=on_server[0], url=on_server[1])
        elif source is None and role not in PROFILES[profile]:
            continue
        elif source is None:
            specs[role] = _from_hub(role, PROFILES[profile][role], optional=role == "image")
        elif source == "chat" and role in ("reader", "verifier"):
            specs[role] = specs["chat"]
        else:
            specs[role] = _from_user(role, source)
    if specs["verifier"].source == specs["reader"].source:  # One model, converted and loaded once.
        specs["verifier"] = specs["reader"]
    return specs


def pull_command(profile: str, settings: Settings) -> str:
    words = ["stackroom", "models", "pull", "--profile", profile]
    for role, source in settings.models.items():
        words += ["--model", f"{role}={source}"]
    if settings.chat_url:
        words += ["--chat-url", settings.chat_url]
    if settings.chat_url or served(settings.models.get("vision", ""))[1]:
        words += ["--allow-remote-chat"] * settings.allow_remote_chat
    return shlex.join(words)


def _from_user(role: Role, source: str) -> Spec:
    if not source.strip():
        raise InputError(f"The {role} model is empty. Give a hub id (owner/name) or a path.")
    path = Path(source).expanduser()
    if _HUB_ID.fullmatch(source) and not path.exists():
        return _from_hub(role, source, optional=False)
    return Spec(kind=_kind(role, source), source=str(path.resolve()))


def _from_hub(role: Role, source: str, *, optional: bool) -> Spec:
    parts = _HUB_ID.fullmatch(source)
    assert parts
    kind = _kind(role, source)
    return Spec(kind=kind, source=source, repo=parts["repo"], file=parts["file"], optional=optional)


def _kind(role: Role, source: str) -> Kind:
    is_gguf = source.lower().endswith(".gguf")
    if role == "vision":
        return role
    if is_gguf and role not in ("chat", "reader", "verifier"):
        raise InputError(
            f"A GGUF file can be the chat, reader, verifier or vision model, not the {role}."
        )
    if is_gguf:
        return "chat"
    return "seq2seq" if role == "reader" else role
