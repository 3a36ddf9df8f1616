"""What makes a file the same document as another."""

import hashlib
import re
from pathlib import Path

from stackroom.core.checksums import file_hash
from stackroom.index.exclusions import Identity

_HEADERS = (b"message-id", b"date", b"from", b"to", b"subject")
_HEADER = re.compile(rb"^([!-9;-~]+):(.*(?:\n[ \t].*)*)", re.MULTILINE)


def identify(path: Path, format: str) -> Identity:
    return Identity(file_hash(path), _message(path) if format == "mail" else None)


def _message(path: Path) -> str:
    """Mail programs write flags and labels among the headers, and may fold them afresh."""
    with path.open("rb") as file:
        head = bytearray()
        while (line := file.readline()) and (line.strip() or not head.strip()):
            head += line
        headers = {name.lower(): value for name, value in _HEADER.findall(bytes(head))}
        digest = hashlib.sha256(b"\n".join(_bare(headers.get(name, b"")) for name in _HEADERS))
        # Without an id, only the text tells two messages apart. With one, it may be edited.
        if not headers.get(b"message-id", b"").strip():
            digest.update(b"" if b"from" in headers else head)  # It may be in UTF-16.
            for line in file:
                digest.update(_bare(line))
    return digest.hexdigest()


def _bare(text: bytes) -> bytes:
    return b"".join(text.split())
