"""Checking tantivy's files, which its Python binding has no call for."""

import json
import struct
import zlib
from pathlib import Path
from typing import Any

from stackroom.index.checksums import seems_intact
from stackroom.index.lexical.backend import DamagedIndexError

META = "meta.json"
_QUICK_BYTES = 64 * 1024**2  # In all. Reading more would delay every command; `doctor` does it.
_PARTS = ("fast", "fieldnorm", "idx", "pos", "store", "term")
_ENDING = struct.Struct("<II")  # The length of the JSON footer before it, and a magic number.


def verify_files(folder: Path, *, thoroughly: bool) -> bool:
    """Whether all were checked: unless `thoroughly`, large ones may be taken on trust."""
    try:
        segments = json.loads((folder / META).read_bytes())["segments"]
        segments.sort(key=lambda segment: segment["max_doc"])
        names = [name for segment in segments for name in files_of(segment)]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise DamagedIndexError("meta.json cannot be read") from error
    left = _QUICK_BYTES
    for name in names:
        path = folder / name
        left -= path.stat().st_size if path.is_file() else 0
        if left < 0 and not thoroughly:
            return False
        if thoroughly and not path.is_file():
            raise DamagedIndexError(f"{name} is missing")
        if not (_is_intact(path) if thoroughly else seems_intact(path, _is_intact)):
            raise DamagedIndexError(f"{name} fails its checksum")
    return thoroughly or not any(seems_intact(folder / name, _distrusted) for name in names)


def _distrusted(path: Path) -> bool:
    """With this check, only a file that is not looked at seems intact."""
    return False


def files_of(segment: Any) -> list[str]:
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
