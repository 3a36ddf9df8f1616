"""`models export` and `models import`: one profile's models, carried as one file."""

import json
import shlex
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from filelock import FileLock

from stackroom.core.errors import InputError, ModelError
from stackroom.core.progress import OnProgress, Progress
from stackroom.core.settings import ROLES, Role, Settings
from stackroom.models.folder import Model, ModelFolder
from stackroom.models.info import ModelInfo
from stackroom.models.install.bundle_file import (
    INDEX,
    check_seal,
    require_inside,
    unpack,
    write_bundle,
)
from stackroom.models.install.steps import publish
from stackroom.models.install.trials import prepare
from stackroom.models.installed import list_models
from stackroom.models.layout import read_json
from stackroom.models.manifest import MANIFEST
from stackroom.models.profiles import (
    FORMER_IMAGE,
    FORMER_STANDARD_CHAT,
    PROFILES,
    Spec,
    choose_models,
    former_image,
    pull_command,
)

FORMAT = 2


@dataclass(frozen=True, slots=True, kw_only=True)
class _Index:
    format: int = FORMAT
    profile: str
    overrides: dict[Role, str]  # Hub ids, or "./kind/name" for what was a local file.
    served: bool = False  # A server had the chat role, so the bundle has no model for it.

    def settings(self, settings: Settings, root: Path) -> Settings:
        """Those that use the bundle's models, once they lie in `root`."""
        sources = {
            role: str(root / source) if source.startswith("./") else source
            for role, source in self.overrides.items()
        }
        return replace(settings, models_dir=root, profile=self.profile, models=sources)

    def packed(self, settings: Settings, root: Path) -> list[Spec]:
        """Whether or not a server has the chat role on this machine."""
        specs = choose_models(self.profile, replace(self.settings(settings, root), chat_url=None))
        return [
            spec
            for role, spec in specs.items()
            if not spec.url and not (self.served and "chat" in (role, self.overrides.get(role)))
        ]


def export_bundle(settings: Settings, path: Path, on_progress: OnProgress) -> tuple[ModelInfo, ...]:
    """Pack the profile in use, with its overrides, and return its models."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file, such as {path / 'models.tar'}.")
    folder = ModelFolder(settings.models_dir)
    profile = folder.profile_in_use(settings)
    specs = choose_models(profile, settings)
    try:
        models = _intact((spec for spec in specs.values() if not spec.url), folder)
    except ModelError as error:
        raise ModelError(
            f"Nothing was exported: {error}. Run: {pull_command(profile, settings)}"
        ) from error
    if specs["image"] not in models:
        on_progress(Progress("The optional image model is not installed, so it is left out."))
    if settings.chat_url:
        on_progress(Progress("The chat model is on a server, so it is left out."))

    homes = {spec: folder.home(spec).relative_to(folder.root).as_posix() for spec in models}
    overrides = {
        role: source if source == "chat" or specs[role].repo else f"./{homes[specs[role]]}"
        for role, source in settings.models.items()
        if not specs[role].url or source == "chat"
    }
    index = _Index(profile=profile, overrides=overrides, served=bool(settings.chat_url))
    members: dict[str, Path | bytes] = {INDEX: json.dumps(asdict(index)).encode()}
    for spec, model in models.items():
        members[f"{homes[spec]}/{MANIFEST}"] = model.manifest.text().encode()
        members |= {f"{homes[spec]}/{f.name}": model.folder / f.name for f in model.manifest.files}
    write_bundle(path, members, on_progress)
    return tuple(info for info in list_models(settings) if info.active)


def import_bundle(settings: Settings, path: Path, on_progress: OnProgress) -> tuple[ModelInfo, ...]:
    """Nothing is installed until all of the bundle has been unpacked aside and found sound."""
    if not path.is_file():
        raise InputError(f"{path} is not a file. Name one that `stackroom models export` wrote.")
    folder = ModelFolder(settings.models_dir.resolve())
    with _explained(path, folder):
        check_seal(path, on_progress)
        with _staging(folder) as staging:
            unpacked = ModelFolder(staging / "unpacked")
            unpack(path, unpacked.root, on_progress)
            index = _read_index(unpacked.root)
            models = _intact(index.packed(settings, unpacked.root), unpacked)
            for number, home in enumerate({_home(model, unpacked) for model in models.values()}):
                publish(unpacked.root / home, folder.root / home, staging / f"replaced-{number}")
    folder.record_profile(index.profile)

    imported = index.settings(settings, folder.root)
    # Prepared files go by the model's path as the settings spell it, links and all.
    prepare(replace(imported, models_dir=settings.models_dir), index.profile, on_progress)
    if flags := [f"--model={role}={source}" for role, source in imported.models.items()]:
        on_progress(
            Progress(f"To use the bundle's own choice of models, pass: {shlex.join(flags)}")
        )
    if index.served and not settings.chat_url:
        on_progress(Progress("The bundle has no chat model. Name a server with --chat-url."))
    return tuple(info for info in list_models(imported) if info.active)


def _intact(specs: Iterable[Spec], folder: ModelFolder) -> dict[Spec, Model]:
    """Each model, checked against its checksums. Only an optional one may be absent."""
    models = {}
    for spec in dict.fromkeys(specs):
        status = folder.inspect(spec, verify=True)
        if status.state == "ready" and status.model:
            for file in status.model.manifest.files:
                require_inside(file.name)
            models[spec] = status.model
        elif status.state == "damaged" or not spec.optional:
            raise ModelError(f"the model {spec.name} is {status.state} ({status.reason})")
    return models


def _home(model: Model, unpacked: ModelFolder) -> Path:
    """Where a model belongs in any model folder, as kind/name."""
    if model.folder.parent != unpacked.root / model.manifest.kind:
        raise ModelError(f"it names {model.folder}, which is not one of its models")
    return model.folder.relative_to(unpacked.root)


def _read_index(root: Path) -> _Index:
    try:
        index = _migrated(_Index(**read_json(root / INDEX)), ModelFolder(root))
        known = index.format == FORMAT and index.profile in PROFILES
        if not known or not set(index.overrides).issubset(ROLES):
            raise ValueError(index)
        for source in index.overrides.values():
            require_inside(source.removeprefix("./"))
    except (AttributeError, FileNotFoundError, TypeError, ValueError) as error:
        raise ModelError("another version of Stackroom wrote it. Use the same on both") from error
    return index


def _migrated(index: _Index, unpacked: ModelFolder) -> _Index:
    """In format 1, the profiles had other models. They become the bundle's own choice."""
    if index.format != 1:
        return index
    implied = index.profile == "standard" and not index.served
    overrides: dict[Role, str] = {"chat": FORMER_STANDARD_CHAT} if implied else {}
    if unpacked.home(former_image()).exists():
        overrides["image"] = FORMER_IMAGE
    return replace(index, format=FORMAT, overrides=overrides | index.overrides)


@contextmanager
def _staging(folder: ModelFolder) -> Iterator[Path]:
    staging = folder.root / "staging" / "import"
    staging.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(staging.with_suffix(".lock")):
        shutil.rmtree(staging, ignore_errors=True)  # What a killed import left.
        try:
            yield staging
        finally:
            shutil.rmtree(staging, ignore_errors=True)


@contextmanager
def _explained(path: Path, folder: ModelFolder) -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        raise ModelError(f"Nothing was imported from {path}: {error}.") from error
    except OSError as error:
        raise ModelError(
            f"Cannot import {path} into {folder.root}: {error}. Check the permissions and the "
            "free space, or point STACKROOM_MODELS at another folder."
        ) from error
