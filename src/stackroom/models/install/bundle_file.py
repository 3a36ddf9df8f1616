"""A bundle's container: a plain tar archive, followed by the SHA-256 of all of its bytes."""

import hashlib
import io
import re
import shutil
import tarfile
from collections.abc import Mapping
from pathlib import Path

from stackroom.core.errors import ModelError
from stackroom.core.files import replacing
from stackroom.core.progress import OnProgress, Progress

INDEX = "stackroom-bundle.json"  # The first member, so a bundle begins with these very bytes.
_SEAL_BYTES = 64
_CHUNK = 1 << 22
# Windows takes a backslash for a separator and a colon for a drive, and drops a final dot or space.
_PLAIN_PART = re.compile(r"[^\\:\x00-\x1f]*[^\\:\x00-\x1f. ]")


def write_bundle(path: Path, members: Mapping[str, Path | bytes], on_progress: OnProgress) -> None:
    with replacing(path) as draft:
        with tarfile.open(draft, "w") as archive:
            for done, (name, source) in enumerate(members.items(), 1):
                with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
                    member = tarfile.TarInfo(name)
                    member.size = file.seek(0, io.SEEK_END)
                    file.seek(0)
                    archive.addfile(member, file)
                on_progress(Progress("Packing", done, len(members)))
        seal = _seal(draft, draft.stat().st_size, on_progress)
        with draft.open("ab") as end:
            end.write(seal)


def check_seal(path: Path, on_progress: OnProgress) -> None:
    with path.open("rb") as file:
        if file.read(len(INDEX)) != INDEX.encode():
            raise ModelError("it is not a file that `stackroom models export` wrote")
        sealed = file.seek(max(path.stat().st_size - _SEAL_BYTES, 0))
        if file.read() != _seal(path, sealed, on_progress):
            raise ModelError(
                "it does not match its checksum, so it is damaged or cut short. Copy it again"
            )


def unpack(path: Path, target: Path, on_progress: OnProgress) -> None:
    """Only bytes are taken from the archive: no link, device, owner or permission."""
    try:
        with tarfile.open(path, "r:") as archive:
            members = archive.getmembers()
            for member in members:
                # A sparse member could unpack to far more than the bundle's own size.
                if member.type != tarfile.REGTYPE or member.issparse():
                    raise ModelError(f"its member {member.name!r} is a link, or not a plain file")
                require_inside(member.name)
            for done, member in enumerate(members, 1):
                (target / member.name).parent.mkdir(parents=True, exist_ok=True)
                packed = archive.extractfile(member)
                assert packed is not None
                with (target / member.name).open("xb") as file:
                    shutil.copyfileobj(packed, file, _CHUNK)
                on_progress(Progress("Unpacking", done, len(members)))
    except tarfile.TarError as error:
        raise ModelError(f"it is damaged ({error})") from error


def require_inside(name: str) -> None:
    if not all(map(_PLAIN_PART.fullmatch, name.split("/"))):
        raise ModelError(f"{name!r} would land outside the model folder")


def _seal(path: Path, size: int, on_progress: OnProgress) -> bytes:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(min(_CHUNK, size - file.tell())):
            digest.update(chunk)
            on_progress(Progress("Checksum", file.tell(), size))
    return digest.hexdigest().encode()
