"""The model folder: where each model lies, and what state it is in."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from stackroom.core.checksums import file_hash
from stackroom.core.errors import ModelError
from stackroom.core.settings import Settings
from stackroom.models.info import State
from stackroom.models.install.checkpoints import Checkpoint, local_checkpoint
from stackroom.models.manifest import (
    FORMAT,
    MANIFEST,
    FileRecord,
    Manifest,
    combined_checksum,
    read_manifest,
)
from stackroom.models.profiles import (
    DEFAULT_PROFILE,
    PROFILES,
    Spec,
    choose_models,
    former_standard_chat,
)


@dataclass(frozen=True, slots=True)
class Model:
    """The files of an installed model."""

    folder: Path
    manifest: Manifest


@dataclass(frozen=True, slots=True)
class ModelStatus:
    state: State
    reason: str | None = None
    model: Model | None = None
    pullable: bool = True  # False when the fault is in the user's own files.


@dataclass(frozen=True, slots=True)
class ModelFolder:
    root: Path

    def home(self, spec: Spec) -> Path:
        label = re.sub(r"[^\w.-]", "_", spec.name.replace("/", "--"))
        # Two local checkpoints can have the same name.
        suffix = "" if spec.repo else "-" + hashlib.sha256(spec.source.encode()).hexdigest()[:8]
        return self.root / spec.kind / (label + suffix)

    def staging(self, spec: Spec) -> Path:
        return self.root / "staging" / f"{spec.kind}--{self.home(spec).name}"

    def inspect(self, spec: Spec, *, verify: bool = False) -> ModelStatus:
        try:
            if spec.repo:
                return self._inspect_pulled(spec, spec.revision, verify)
            return self._inspect_local(spec, verify)
        except OSError as error:
            return ModelStatus("damaged", str(error), pullable=False)

    def profile_in_use(self, settings: Settings) -> str:
        if settings.profile:
            return settings.profile
        pulled = [name for name in PROFILES if (self.root / "profiles" / name).exists()]
        # A profile that was pulled with an override lacks that role's model without it.
        whole = [name for name in pulled if self._has_all(name, settings)]
        if "standard" in pulled and self.has_former_standard():
            return "standard"  # Its owner is told what to pull, and not moved to smaller models.
        return (whole or pulled or [DEFAULT_PROFILE])[0]

    def has_former_standard(self) -> bool:
        return self.home(former_standard_chat()).exists()

    def record_profile(self, profile: str) -> None:
        if not (marker := self.root / "profiles" / profile).exists():
            _write(marker, "")

    def record_unavailable(self, spec: Spec, reason: str) -> None:
        _write(self._refusal(spec), reason)

    def clear_unavailable(self, spec: Spec) -> None:
        self._refusal(spec).unlink(missing_ok=True)

    def _refusal(self, spec: Spec) -> Path:
        return self.home(spec).with_name(self.home(spec).name + ".unavailable")

    def _has_all(self, profile: str, settings: Settings) -> bool:
        specs = choose_models(profile, settings).values()
        return all(self.home(spec).exists() for spec in specs if spec.repo and not spec.optional)

    def _inspect_pulled(self, spec: Spec, version: str | None, verify: bool) -> ModelStatus:
        if not self.home(spec).exists():
            if spec.optional and self._refusal(spec).exists():
                return ModelStatus("unavailable", self._refusal(spec).read_text(encoding="utf-8"))
            return ModelStatus(
                "missing", "it has not been " + ("pulled" if spec.repo else "converted")
            )
        status = _inspect_converted(self.home(spec), spec, verify)
        if status.model and version not in (None, status.model.manifest.version):
            return ModelStatus("missing", "its source has changed since it was installed")
        return status

    def _inspect_local(self, spec: Spec, verify: bool) -> ModelStatus:
        path = Path(spec.source)
        if not path.exists():
            if self.home(spec).exists():  # A checkpoint may be deleted once it is converted.
                return self._inspect_pulled(spec, None, verify)
            return ModelStatus("missing", "there is no such file or folder", pullable=False)
        if (path / MANIFEST).exists():
            status = _inspect_converted(path, spec, verify)
            return ModelStatus(status.state, status.reason, status.model, pullable=False)
        try:
            checkpoint = local_checkpoint(spec.kind, path)
        except ModelError as error:
            return ModelStatus("damaged", str(error).removesuffix("."), pullable=False)
        if checkpoint.is_gguf:
            return self._inspect_gguf(spec, checkpoint, verify)
        return self._inspect_pulled(spec, checkpoint.stamp(), verify)

    def _inspect_gguf(self, spec: Spec, checkpoint: Checkpoint, verify: bool) -> ModelStatus:
        name = checkpoint.names[0]
        with (checkpoint.folder / name).open("rb") as file:
            if file.read(4) != b"GGUF":
                return ModelStatus("damaged", f"{name} is not in the GGUF format", pullable=False)
        files = tuple(self._remember(checkpoint.folder / name) for name in checkpoint.names)
        checksum = combined_checksum(files)
        manifest = Manifest(kind=spec.kind, name=name, version=None, sha256=checksum, files=files)
        damage = manifest.find_damage(checkpoint.folder, verify=verify)
        model = Model(checkpoint.folder, manifest)
        return ModelStatus("damaged" if damage else "ready", damage, model, pullable=False)

    def _remember(self, path: Path) -> FileRecord:
        """Hash a user's file once for each size and modification time that it has."""
        stat = path.stat()
        key = hashlib.sha256(repr((str(path), stat.st_size, stat.st_mtime_ns)).encode())
        memo = self.root / "checksums" / key.hexdigest()[:32]
        checksum = memo.read_text(encoding="utf-8") if memo.exists() else ""
        if not checksum:
            checksum = file_hash(path)
            with suppress(ModelError):  # A read-only model folder costs only time.
                _write(memo, checksum)
        return FileRecord(path.name, stat.st_size, checksum)


def _inspect_converted(folder: Path, spec: Spec, verify: bool) -> ModelStatus:
    try:
        manifest = read_manifest(folder)
    except ValueError as error:
        return ModelStatus("damaged", str(error))
    if manifest.kind != spec.kind:
        return ModelStatus(
            "damaged", f"its kind is {manifest.kind}, and this role needs {spec.kind}"
        )
    if manifest.format != FORMAT:
        return ModelStatus("missing", "it was converted by another version of Stackroom")
    damage = manifest.find_damage(folder, verify=verify)
    return ModelStatus("damaged" if damage else "ready", damage, Model(folder, manifest))


def _write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise ModelError(f"Cannot write to the model folder: {error}.") from error
