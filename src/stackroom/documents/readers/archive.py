"""ZIP archives, with or without a password."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from zipfile import ZipInfo

from pyzipper import AESZipFile

from stackroom.core.elements import Member, Part, Tick
from stackroom.core.errors import UnreadableError
from stackroom.documents.decoding import decode
from stackroom.documents.detection import CAPPED_METHODS
from stackroom.documents.failures import parsing, password_needed
from stackroom.documents.package import check_expansion, oversize
from stackroom.documents.source import ReadOptions

_KIND = "a ZIP archive"
_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
_SIP_BYTES = 64  # Enough for only two or three bzip2 blocks, of at most 46 MB each.


def read(path: Path, options: ReadOptions) -> Iterator[Part]:
    with parsing(_KIND), AESZipFile(path) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        check_expansion(entries)
        locked = []
        for entry, name in zip(entries, _names(entries), strict=True):
            member = _member(archive, entry, name, options)
            if member.problem == password_needed(options):
                locked.append(member)
                yield Tick()
            else:
                yield member
    if locked and len(locked) == len(entries):
        raise UnreadableError(password_needed(options))
    yield from locked


def _member(archive: AESZipFile, entry: ZipInfo, name: str, options: ReadOptions) -> Member:
    if problem := oversize(entry):
        return Member(name=name, problem=problem)
    if entry.flag_bits & _ENCRYPTED:
        for password in options.passwords:
            # One wrong password in 256 passes the first check, and then looks like damage.
            with suppress(UnreadableError):
                return Member(name=name, data=_extract(archive, entry, password.encode()))
        return Member(name=name, problem=password_needed(options))
    try:
        return Member(name=name, data=_extract(archive, entry, None))
    except UnreadableError as error:
        return Member(name=name, problem=str(error))


def _extract(archive: AESZipFile, entry: ZipInfo, password: bytes | None) -> bytes:
    with parsing("stored in a way that can be read"), archive.open(entry, pwd=password) as file:
        if entry.compress_type in CAPPED_METHODS:
            # Asking for a size caps what is inflated, whatever the entry declares.
            return bytes(file.read(entry.file_size + 1))
        # Bzip2 and LZMA inflate all that they are given, so they are given little at a time.
        file.MIN_READ_SIZE = _SIP_BYTES
        data = bytearray()
        while piece := file.read(_SIP_BYTES):
            data += piece
        return bytes(data)


def _names(entries: Sequence[ZipInfo]) -> list[str]:
    """Names not marked as UTF-8 are decoded together, since one alone is too short to judge."""
    # `zipfile` has read each of their bytes as a character of code page 437.
    unmarked = [entry.filename for entry in entries if not entry.flag_bits & _UTF8_NAME]
    lines = b"\n".join(name.encode("cp437").replace(b"\n", b" ") for name in unmarked)
    decoded = dict(zip(unmarked, decode(lines).split("\n"), strict=False))
    paths = (decoded.get(e.filename, e.filename).replace("\\", "/").split("/") for e in entries)
    return ["/".join(s for s in steps if s not in ("", ".", "..")) or "unnamed" for steps in paths]
