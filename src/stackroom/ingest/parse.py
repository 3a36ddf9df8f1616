"""The task that a worker runs: one file to a spool of parts, so neither side holds them all."""

import pickle
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from stackroom.core import limits
from stackroom.core.elements import Description, Element, Gap, Member, Part, Record
from stackroom.core.errors import UnreadableError, UnsupportedError
from stackroom.documents.formats import detect_format, read_document
from stackroom.documents.metadata.describing import describe
from stackroom.documents.source import ReadOptions
from stackroom.index.contents import Outcome
from stackroom.index.sqlite.failures import DISK_FULL
from stackroom.workers.serve import heartbeat

_MOST_REASONS = 5
_OPENING_CHARACTERS = 3_000
_HEAD_BYTES = 65_536  # More than it takes to tell a format,
_PACKED = (b"PK", b"\xd0\xcf")  # except for ZIP and OLE files, whose directories lie anywhere.


@dataclass(frozen=True, slots=True, kw_only=True)
class SpooledMember:
    name: str
    path: Path
    size: int
    outcome: Outcome | None  # Where it is already clear that it will not be read.


@dataclass(frozen=True, slots=True, kw_only=True)
class Parsed:
    outcome: Outcome
    description: Description = field(default_factory=Description)
    indexed_title: str = ""  # The reader's, which every passage is told.
    opening: str = ""  # The first page, or about as much.
    members: tuple[SpooledMember, ...] = ()
    spool: Path | None = None
    only_hides: bool = False  # It lacks nothing but what does not show.

    def parts(self) -> Generator[Element | Record, None, None]:
        if self.spool is not None:
            with self.spool.open("rb") as file:
                while file.peek(1):
                    yield pickle.load(file)


def parse(path: Path, format: str, options: ReadOptions, allowance: int) -> Parsed:
    """`allowance` is how many bytes the file's members may come to."""
    spool = options.scratch / "parts"
    description = Description()
    members: list[SpooledMember] = []
    gaps: list[Gap] = []
    opening = ""
    with spool.open("wb") as file:
        try:
            for part in _parts(path, format, options):
                heartbeat()
                if isinstance(part, Element | Record):
                    pickle.dump(part, file)
                    if isinstance(part, Element) and (part.page in (None, 1) or not opening):
                        opening += f"{part.text}\n"[: _OPENING_CHARACTERS - len(opening)]
                elif isinstance(part, Description):
                    description = part
                elif isinstance(part, Gap):
                    gaps.append(part)
                elif isinstance(part, Member):
                    allowance -= len(part.data)
                    if allowance < 0 or len(members) >= limits.MAX_ARCHIVE_MEMBERS:
                        return Parsed(outcome=TOO_EXPANSIVE)
                    members.append(_spool(part, options.scratch / f"member-{len(members)}"))
        except UnsupportedError as error:
            return Parsed(outcome=Outcome(state="skipped", reason=str(error)))
        except UnreadableError as error:
            gaps.append(Gap(reason=str(error)))
        outcome = _outcome(gaps, anything_read=bool(members or file.tell()))
    parsed = Parsed(
        outcome=outcome,
        indexed_title=description.title,
        opening=opening,
        members=_renamed(members),
        spool=spool,
        only_hides=all(gap.is_hidden for gap in gaps),
    )
    with closing(parsed.parts()) as parts:
        elements = (part for part in parts if isinstance(part, Element))
        return replace(parsed, description=describe(description, format, elements))


EMPTY = Outcome(state="skipped", reason="holds no text or pictures")
TOO_EXPANSIVE = Outcome(
    state="failed",
    reason=f"expands past the limit of {limits.MAX_ARCHIVE_BYTES // 1024**3} GiB "
    f"or {limits.MAX_ARCHIVE_MEMBERS:,} members; unpack it and ingest the folder",
)


def _parts(path: Path, format: str, options: ReadOptions) -> Iterator[Part]:
    try:
        yield from read_document(path, format, options)
    except (UnreadableError, UnsupportedError):
        raise
    except Exception as error:
        # A full disk is no fault of the file's, and must not be entered against it.
        if isinstance(error, OSError) and error.errno in DISK_FULL:
            raise
        raise UnreadableError(f"the parser failed ({type(error).__name__}: {error})") from error


def _spool(member: Member, path: Path) -> SpooledMember:
    """What will not be read takes no room on the library's disk."""
    name = member.name.encode("utf-8", "replace").decode() or "unnamed"
    outcome = None
    if member.problem is not None:
        outcome = Outcome(state="failed", reason=member.problem)
    elif len(member.data) > _HEAD_BYTES and not member.data.startswith(_PACKED):
        path.write_bytes(member.data[:_HEAD_BYTES])
        try:
            detect_format(path, name)
        except UnsupportedError as error:
            outcome = Outcome(state="skipped", reason=str(error))
    path.write_bytes(b"" if outcome else member.data)
    return SpooledMember(name=name, path=path, size=len(member.data), outcome=outcome)


def _renamed(members: Sequence[SpooledMember]) -> tuple[SpooledMember, ...]:
    """Give members that share a name a number each, as "scan (2).pdf"."""
    named: dict[str, SpooledMember] = {}
    numbers: dict[str, int] = defaultdict(lambda: 1)
    for member in members:
        name = member.name
        while name in named:
            numbers[member.name] += 1
            suffix = Path(member.name).suffix
            name = f"{member.name.removesuffix(suffix)} ({numbers[member.name]}){suffix}"
        named[name] = replace(member, name=name)
    return tuple(named.values())


def _outcome(gaps: Sequence[Gap], *, anything_read: bool) -> Outcome:
    if not gaps:
        return Outcome(state="read") if anything_read else EMPTY
    pages: dict[str, set[int]] = defaultdict(set)
    for gap in gaps:
        pages[gap.reason].update(gap.pages)
    reasons = [f"{_page_list(on)}: {reason}" if on else reason for reason, on in pages.items()]
    if len(reasons) > _MOST_REASONS:
        reasons[_MOST_REASONS:] = [f"and {len(reasons) - _MOST_REASONS} more"]
    return Outcome(
        state="partial" if anything_read else "failed",
        reason="; ".join(reasons).encode("utf-8", "replace").decode(),
        unread_pages=tuple(sorted(set().union(*pages.values()))),
    )


def _page_list(pages: set[int]) -> str:
    """As "pages 2-4, 9"."""
    runs = [
        [page for _, page in run]
        for _, run in groupby(enumerate(sorted(pages)), key=lambda pair: pair[1] - pair[0])
    ]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"page{'s' * (len(pages) > 1)} {listed}"
