"""The installed model for each role. A runtime is imported only when its role is first used."""

import threading
from contextlib import ExitStack, closing
from functools import cached_property
from typing import TYPE_CHECKING

from stackroom.core.errors import ModelError
from stackroom.core.settings import Role, Settings
from stackroom.models.adapters import TUNING, Adapter, adapter_in_use, tuning_folder, with_adapter
from stackroom.models.folder import Model, ModelFolder, ModelStatus
from stackroom.models.info import ModelInfo
from stackroom.models.layout import NETWORK
from stackroom.models.profiles import (
    FORMER_STANDARD_CHAT,
    PROFILES,
    Spec,
    choose_models,
    pull_command,
)
from stackroom.models.roles import (
    Chat,
    Embedder,
    ImageEmbedder,
    Reader,
    Reranker,
    ScoringChat,
    Tokens,
    Verifier,
    Vision,
)
from stackroom.models.runtimes.prepared import Prepared

if TYPE_CHECKING:
    from stackroom.models.runtimes.chat_reader import ChatReader
    from stackroom.models.runtimes.gguf.chat import GgufChat
    from stackroom.models.runtimes.seq2seq import Seq2SeqReader
    from stackroom.models.runtimes.served_chat import ServedChat


class InstalledModels:
    """Implements `roles.Models`."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._folder = ModelFolder(settings.models_dir)
        self._prepared = Prepared(settings.models_dir / "prepared")
        self.profile = self._folder.profile_in_use(settings)
        self._specs = choose_models(self.profile, settings)
        self._final_role: Role = "chat" if self.profile == "standard" else "reader"
        # By model, not by role, so that roles which name the same one share it.
        self._chats: dict[Spec, GgufChat | ServedChat] = {}
        self._readers: dict[Spec, ChatReader | Seq2SeqReader] = {}
        self._open = ExitStack()
        self._loading = threading.RLock()  # Two threads must not each load gigabytes.

    @cached_property
    def embedder(self) -> Embedder:
        from stackroom.models.runtimes.encoders import OnnxEmbedder

        return OnnxEmbedder(self._require("embedder"), self._prepared)

    @cached_property
    def image(self) -> ImageEmbedder | None:
        spec = self._specs["image"]
        if spec.optional and self._folder.inspect(spec).state in ("missing", "unavailable"):
            return None
        from stackroom.models.runtimes.image import OnnxClip

        return OnnxClip(self._require("image"), self._prepared)

    @cached_property
    def vision(self) -> Vision | None:
        if not (spec := self._specs.get("vision")):
            return None
        if spec.url:
            from stackroom.models.runtimes.served_chat import ServedChat

            is_allowed = self._settings.allow_remote_chat
            return ServedChat(spec.url, spec.source, allow_remote=is_allowed, role="vision")
        from stackroom.models.runtimes.vision import GgufVision

        return self._open.enter_context(closing(GgufVision(self._require("vision"))))

    @cached_property
    def reranker(self) -> Reranker:
        from stackroom.models.runtimes.encoders import OnnxReranker

        return OnnxReranker(self._require("reranker"), self._prepared)

    @property
    def reader(self) -> Reader:
        return self._reader("reader")

    @property
    def final_reader(self) -> Reader:
        return self._reader(self._final_role)

    @property
    def reading_chat(self) -> ScoringChat | None:
        is_chat = self._specs[self._final_role].kind == "chat"
        return self._chat(self._final_role) if is_chat else None

    @cached_property
    def verifier(self) -> Verifier:
        if self._specs["verifier"].kind == "verifier":
            model = self._require("verifier")
            if (model.folder / NETWORK).exists():
                from stackroom.models.runtimes.encoders import OnnxVerifier

                return OnnxVerifier(model, self._prepared)
        return self._reader("verifier")

    @property
    def chat(self) -> Chat:
        return self._chat("chat")

    @property
    def chat_tokens(self) -> Tokens:
        return sum((chat.tokens for chat in self._chats.values()), Tokens())

    def identities(self) -> dict[str, str]:
        found: dict[str, str] = {}
        adapter = self._adapter
        for role, spec in self._specs.items():
            if spec.url:
                found[role] = spec.name
            elif (status := self._folder.inspect(spec)).state == "ready" and status.model:
                found[role] = status.model.manifest.identity
                if adapter and spec == self._specs["chat"] and adapter.path.exists():
                    found[role] = with_adapter(found[role], adapter)
        if self._final_role in found:
            found["final_reader"] = found[self._final_role]
        return found

    def close(self) -> None:
        """Free the models' memory. A role that is used again is loaded again."""
        self._open.close()
        self._chats.clear()
        vars(self).pop("_adapter", None)
        self._readers.clear()
        for name in ("embedder", "image", "reranker", "verifier", "vision"):
            vars(self).pop(name, None)

    def _chat(self, role: Role) -> ScoringChat:
        with self._loading:
            return self._loaded_chat(role)

    def _reader(self, role: Role) -> "ChatReader | Seq2SeqReader":
        with self._loading:
            return self._loaded_reader(role)

    def _loaded_chat(self, role: Role) -> ScoringChat:
        spec = self._specs[role]
        if spec.url and spec not in self._chats:
            from stackroom.models.runtimes.served_chat import ServedChat

            self._chats[spec] = ServedChat(
                spec.url, spec.source, allow_remote=self._settings.allow_remote_chat
            )
        elif spec not in self._chats:
            model = self._require(role)
            from stackroom.models.runtimes.gguf.tunable_chat import TunableChat

            adapter = self._adapter if spec == self._specs["chat"] else None
            chat = TunableChat(model.folder / model.manifest.files[0].name, self._prepared, adapter)
            self._chats[spec] = self._open.enter_context(closing(chat))
        return self._chats[spec]

    def _loaded_reader(self, role: Role) -> "ChatReader | Seq2SeqReader":
        spec = self._specs[role]
        if spec not in self._readers:
            if spec.kind == "chat":
                from stackroom.models.runtimes.chat_reader import ChatReader

                self._readers[spec] = ChatReader(self._chat(role))
            else:
                from stackroom.models.runtimes.seq2seq import Seq2SeqReader

                self._readers[spec] = Seq2SeqReader(self._require(role).folder)
        return self._readers[spec]

    @cached_property
    def _adapter(self) -> Adapter | None:
        """Chosen once, so that one which is trained meanwhile cannot enter a run half way."""
        return library_adapter(self._settings)

    def _require(self, role: Role) -> Model:
        spec = self._specs[role]
        status = self._folder.inspect(spec)
        if status.state == "ready" and status.model:
            return status.model
        advice = (
            f"Run: {pull_command(self.profile, self._settings)}"
            if status.pullable
            else f"Point the {role} role at another file, folder or hub id (owner/name)."
        )
        if spec.source == PROFILES["standard"]["chat"] and self._folder.has_former_standard():
            advice += (
                "\nThe standard profile's chat model has changed. To go on with the one that you "
                f"have, set STACKROOM_CHAT_MODEL={FORMER_STANDARD_CHAT}"
            )
        raise ModelError(
            f"The {role} model {spec.source} is {status.state}: {status.reason}. {advice}"
        )


def library_adapter(settings: Settings) -> Adapter | None:
    """The one that this library uses with the chat model that the settings choose."""
    if settings.chat_url or not (settings.library / TUNING).exists():
        return None
    folder = ModelFolder(settings.models_dir)
    model = folder.inspect(choose_models(folder.profile_in_use(settings), settings)["chat"]).model
    if model is None:
        return None
    return adapter_in_use(tuning_folder(settings.library, model.manifest.identity))


def list_models(settings: Settings, *, verify: bool = False) -> tuple[ModelInfo, ...]:
    """Every role of both profiles, with the overrides applied."""
    folder = ModelFolder(settings.models_dir)
    in_use = folder.profile_in_use(settings)
    statuses: dict[Spec, ModelStatus] = {}
    infos = []
    for profile in PROFILES:
        for role, spec in choose_models(profile, settings).items():
            if spec not in statuses:
                # A server needs nothing installed. `doctor` is what tries it.
                statuses[spec] = (
                    ModelStatus("ready") if spec.url else folder.inspect(spec, verify=verify)
                )
            infos.append(_describe(profile, role, spec, statuses[spec], profile == in_use))
    return tuple(infos)


def _describe(profile: str, role: Role, spec: Spec, status: ModelStatus, active: bool) -> ModelInfo:
    model = status.model
    return ModelInfo(
        profile=profile,
        role=role,
        source=spec.name if spec.url else spec.source,
        state=status.state,
        reason=status.reason,
        path=str(model.folder) if model else None,
        bytes=sum(file.bytes for file in model.manifest.files) if model else 0,
        sha256=model.manifest.sha256 if model else None,
        active=active,
    )
