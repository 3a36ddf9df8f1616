"""ZIP files within the limits, and documents that are made of XML parts in one."""

import posixpath
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from urllib.parse import unquote

from stackroom.core import limits
from stackroom.core.errors import UnreadableError
from stackroom.documents.detection import CAPPED_METHODS
from stackroom.documents.failures import damaged, parsing
from stackroom.documents.markup import Node, attribute, parse_xml


def check_expansion(entries: Sequence[zipfile.ZipInfo]) -> None:
    """Declared sizes can be relied on: `zipfile` gives no byte beyond them."""
    if len(entries) > limits.MAX_ARCHIVE_MEMBERS:
        raise UnreadableError(
            f"It holds more than the limit of {limits.MAX_ARCHIVE_MEMBERS:,} files."
        )
    if sum(entry.file_size for entry in entries) > limits.MAX_ARCHIVE_BYTES:
        raise UnreadableError(
            f"It expands to more than the limit of {limits.MAX_ARCHIVE_BYTES:,} bytes."
        )


def oversize(entry: zipfile.ZipInfo) -> str | None:
    if entry.file_size <= limits.MAX_FILE_BYTES:
        return None
    return f"{entry.filename} expands to more than the limit of {limits.MAX_FILE_BYTES:,} bytes."


def resolve(base: str, reference: str) -> str:
    """The part that a reference inside the part `base` points to."""
    joined = posixpath.join(posixpath.dirname(base), unquote(reference.partition("#")[0]))
    return posixpath.normpath(joined).lstrip("/")


@dataclass(frozen=True, slots=True)
class Link:
    kind: str  # The last word of the relationship's type, such as "image".
    part: str


class Package:
    def __init__(self, archive: zipfile.ZipFile, kind: str) -> None:
        check_expansion(archive.infolist())
        if problem := next(filter(None, map(oversize, archive.infolist())), None):
            raise UnreadableError(problem)
        if any(entry.compress_type not in CAPPED_METHODS for entry in archive.infolist()):
            raise damaged(kind, "it is compressed in a way that the format does not allow")
        self._archive = archive
        self._kind = kind
        self._entries = {e.filename.lower().replace("\\", "/"): e for e in archive.infolist()}
        self._links: dict[str, dict[str, Link]] = {}

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._entries

    def open(self, part: str) -> IO[bytes]:
        if part not in self:
            raise damaged(self._kind, f"{part or 'its main part'} is missing")
        return self._archive.open(self._entries[part.lower()])

    def read(self, part: str) -> bytes:
        with self.open(part) as file:
            # Asking for a size caps what is inflated, whatever the entry declares.
            return file.read(self._entries[part.lower()].file_size + 1)

    def xml(self, part: str) -> Node:
        with self.open(part) as file:
            return parse_xml(file)

    def links(self, part: str) -> dict[str, Link]:
        """An Office part's relationships to other parts, by id. "" is the package itself."""
        if part not in self._links:
            folder, name = posixpath.split(part)
            listing = posixpath.join(folder, "_rels", f"{name}.rels")
            self._links[part] = {
                attribute(link, "Id"): Link(
                    posixpath.basename(attribute(link, "Type")),
                    resolve(part, attribute(link, "Target")),
                )
                for link in (self.xml(listing) if listing in self else ())
                if attribute(link, "TargetMode") != "External"
            }
        return self._links[part]

    def target(self, part: str, link_id: str) -> str:
        link = self.links(part).get(link_id)
        return link.part if link else ""

    def linked(self, part: str, *kinds: str) -> list[str]:
        links = self.links(part).values()
        return [link.part for link in links if link.kind in kinds and link.part in self]

    def linked_xml(self, part: str, kind: str) -> Node | None:
        return next(map(self.xml, self.linked(part, kind)), None)

    def main_part(self) -> str:
        return next(iter(self.linked("", "officeDocument")), "")


@contextmanager
def open_package(path: Path, kind: str) -> Iterator[Package]:
    """`kind` is what the file should be, such as "a Word document"."""
    with parsing(kind), zipfile.ZipFile(path) as archive:
        yield Package(archive, kind)
