"""Install one model: fetch and convert it in a staging folder, then publish it by a rename."""

import os
import shutil
import uuid
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from stackroom.core.errors import ModelError
from stackroom.core.progress import OnProgress, Progress
from stackroom.models.convert import check_architecture, convert
from stackroom.models.convert.extra import require_converters
from stackroom.models.folder import ModelFolder
from stackroom.models.install.checkpoints import Checkpoint, local_checkpoint, select_files
from stackroom.models.install.trainable import drop, keep, trainable_checkpoint, trainable_source
from stackroom.models.manifest import Manifest, combined_checksum, record_files
from stackroom.models.profiles import Spec


def install(
    spec: Spec, folder: ModelFolder, on_progress: OnProgress, *, trainable: bool | None = None
) -> None:
    """Do nothing if the model is there and intact. `trainable` keeps or drops its checkpoint."""
    staging = folder.staging(spec)
    if trainable is None and not _needs_building(spec, folder) and not staging.exists():
        return
    try:
        staging.parent.mkdir(parents=True, exist_ok=True)
        lock = _acquire(staging.with_name(staging.name + ".lock"), spec, on_progress)
        try:
            if _needs_building(spec, folder):  # Another pull may have built it meanwhile.
                _build(spec, staging, folder.home(spec), on_progress)
                folder.clear_unavailable(spec)
            if trainable is not None:
                _set_trainable(spec, folder, trainable, on_progress)
            shutil.rmtree(staging, ignore_errors=True)
        finally:
            lock.release()
    except OSError as error:
        raise ModelError(
            f"Cannot install {spec.source} in {folder.root}: {error}. "
            "Free some space there, or point STACKROOM_MODELS at a folder you can write to."
        ) from error


def _needs_building(spec: Spec, folder: ModelFolder) -> bool:
    status = folder.inspect(spec, verify=True)
    if status.state != "ready" and not status.pullable:
        raise ModelError(f"Cannot use {spec.source}: {status.reason}.")
    return status.state != "ready"


def _acquire(path: Path, spec: Spec, on_progress: OnProgress) -> FileLock:
    lock = FileLock(path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        on_progress(Progress(f"Waiting for another pull of {spec.name}"))
        lock.acquire()
    return lock


def _build(spec: Spec, staging: Path, home: Path, on_progress: OnProgress) -> None:
    for leftover in staging.glob("build-*"):
        shutil.rmtree(leftover, ignore_errors=True)
    if spec.repo:
        checkpoint = _fetch(spec, staging / "download", on_progress)
    else:
        checkpoint = local_checkpoint(spec.kind, Path(spec.source))
    version = spec.revision or checkpoint.stamp()
    originals = record_files(checkpoint.folder, checkpoint.names)

    if checkpoint.is_gguf:
        built, files = checkpoint.folder, originals
    else:
        check_architecture(spec, checkpoint)
        on_progress(Progress(f"Converting {spec.name}"))
        # A fresh name, because the converter of a pull that was killed may still be writing.
        built = staging / f"build-{uuid.uuid4().hex}"
        built.mkdir(parents=True)
        require_converters(spec.source)
        convert(spec, checkpoint, built)
        files = record_files(built, (path.name for path in built.iterdir()))

    checksum = combined_checksum(originals)
    manifest = Manifest(
        kind=spec.kind, name=spec.name, version=version, sha256=checksum, files=files
    )
    manifest.write(built)
    publish(built, home, staging / "build-replaced")


def _set_trainable(spec: Spec, folder: ModelFolder, wanted: bool, on_progress: OnProgress) -> None:
    model = folder.inspect(spec).model
    assert model
    if wanted == bool(trainable_checkpoint(model)):
        return
    if model.folder != folder.home(spec):
        raise ModelError(f"{spec.source} is used where it lies, so a pull does not change it.")
    if not wanted:
        drop(model)
    elif spec.repo:  # What has just been converted is still there, and is not fetched again.
        target = folder.staging(spec) / "download"
        keep(_download(trainable_source(spec), target, on_progress), spec, model)
    else:
        keep(local_checkpoint(spec.kind, Path(spec.source)), spec, model)


def _fetch(spec: Spec, target: Path, on_progress: OnProgress) -> Checkpoint:
    from stackroom.models.install.hub import NotServedError

    try:
        return _download(spec, target, on_progress)
    except NotServedError:
        if not spec.checkpoint:
            raise
    on_progress(
        Progress(
            f"The hub does not have {spec.name}, so it is made from {spec.checkpoint.name}. "
            "That is a larger download, and takes some minutes."
        )
    )
    return _download(spec.checkpoint, target, on_progress)


def _download(spec: Spec, target: Path, on_progress: OnProgress) -> Checkpoint:
    from stackroom.models.install.hub import NotServedError, Repository

    assert spec.repo and spec.revision
    repository = Repository(spec.repo, spec.revision)
    remote = repository.list_files()
    if spec.checkpoint and spec.file not in remote:
        raise NotServedError(f"{spec.repo} has no {spec.file}.")
    names = select_files(spec.kind, remote, spec.file, source=spec.source)
    if any(name.startswith("/") or ".." in name or "\\" in name or ":" in name for name in names):
        raise ModelError(f"{spec.repo} lists a file whose name leads out of its folder.")
    if not Checkpoint(target, names).is_gguf:
        require_converters(spec.source)
    total = sum(remote[name].bytes for name in names)

    def report(before: int, received: int) -> None:
        on_progress(Progress(f"Downloading {spec.name}", before + received, total))

    done = 0
    for name in sorted(names, key=lambda name: remote[name].bytes):
        repository.download(remote[name], target / name, partial(report, done))
        done += remote[name].bytes
        if name == "config.json":
            check_architecture(spec, Checkpoint(target, names))
    return Checkpoint(target, names)


def publish(built: Path, home: Path, discard: Path) -> None:
    for path in built.rglob("*"):
        if path.is_file():
            with path.open("rb+") as file:
                os.fsync(file.fileno())  # Or a power cut could keep the rename and lose the data.
    home.parent.mkdir(parents=True, exist_ok=True)
    if home.exists():
        home.rename(discard)
    built.rename(home)
