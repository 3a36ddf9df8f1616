"""Checking tantivy's files, which its Python binding has no call for."""

import json
import struct
import zlib
from pathlib import Path
from typing import Any

from stackroom.index.checksums import seems_intact
from stackroom.index.lexical.backend import DamagedIndexError

_PARTS = ("fast", "fieldnorm", "idx", "pos", "store", "term")
_ENDING = struct.Struct("<II")  # The length of the JSON footer before it, and a magic number.


def verify_files(folder: Path, *, thoroughly: bool) -> bool:
    """Whether all were checked: unless `thoroughly`, large ones are taken on trust."""
    try:
        segments = json.loads((folder / "meta.json").read_bytes())["segments"]
        names = [name for segment in segments for name in _files_of(segment)]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise DamagedIndexError("meta.json cannot be read") from error
    for name in names:
        path = folder / name
        if thoroughly and not path.is_file():
            raise DamagedIndexError(f"{name} is missing")
        if not (_is_intact(path) if thoroughly else seems_intact(path, _is_intact)):
            raise DamagedIndexError(f"{name} fails its checksum")
    return thoroughly or not any(seems_intact(folder / name, _distrusted) for name in names)


def _distrusted(path: Path) -> bool:
    """With this check, only a file that is not looked at seems intact."""
    return False


def _files_of(segment: Any) -> list[str]:
    deletions = [f"{segment['deletes']['opstamp']}.del"] if segment["deletes"] else []
    return [f"{segment['segment_id'].replace('-', '')}.{part}" for part in (*_PARTS, *deletions)]


def _is_intact(path: Path) -> bool:
    data = memoryview(path.read_bytes())
    try:
        end = len(data) - _ENDING.size
        start = end - _ENDING.unpack(data[end:])[0]
        return bool(json.loads(bytes(data[start:end]))["crc"] == zlib.crc32(data[:start]))
    except (KeyError, TypeError, ValueError, struct.error):
        return False
