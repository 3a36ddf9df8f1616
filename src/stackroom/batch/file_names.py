"""File names made from users' words: harmless, and distinct on any file system."""

import hashlib
from unicodedata import category, normalize

_PART_BYTES = 100  # Two parts, a checksum and a suffix stay within the usual 255.
_DEVICES = ["con", "prn", "aux", "nul", *(f"{p}{n}" for p in ("com", "lpt") for n in range(10))]


class FileNames:
    def __init__(self, *reserved: str) -> None:
        self._taken = {*reserved, *_DEVICES}

    def claim(self, title: str, place: str) -> str:
        """A name without a suffix. A place too long keeps its end, which tells it from others."""
        start = _plain(title).encode()[:_PART_BYTES].decode(errors="ignore").strip("-")
        end = _plain(place).encode()[-_PART_BYTES:].decode(errors="ignore").strip("-")
        name = wanted = "--".join(filter(None, (start or "report", end)))
        # A checksum rather than a count, so that a new namesake does not rename all the others.
        checksum = hashlib.sha256(ascii((title, place)).encode())
        while _folded(name) in self._taken:
            name = f"{wanted}-{checksum.hexdigest()[:6]}"
            checksum.update(b"+")
        self._taken.add(_folded(name))
        return name

    def claim_unnamed(self, title: str, place: str) -> str:
        """One that stays the same for a place, and does not spell it out."""
        return self.claim(title, hashlib.sha256(ascii((title, place)).encode()).hexdigest()[:10])


def _plain(text: str) -> str:
    kept = (c if category(c)[0] in "LMN" or c == "_" else " " for c in normalize("NFC", text))
    return "-".join("".join(kept).split())


def _folded(name: str) -> str:
    return normalize("NFKC", name).upper().casefold()
