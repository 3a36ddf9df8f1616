"""From a source back to the document that it cites, without a library."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from stackroom.core import limits
from stackroom.core.checksums import file_hash
from stackroom.core.elements import Description, Member, Part, Record
from stackroom.core.errors import UnreadableError, UnsupportedError
from stackroom.documents.formats import detect_format, read_document
from stackroom.documents.prose import join_prose
from stackroom.documents.source import ReadOptions
from stackroom.workers.serve import heartbeat

_HOLDERS_OF_RECORDS = frozenset({"archive", "collection", "mail", "mbox", "outlook"})
_NUMBERED = re.compile(r" \(\d+\)")  # What tells apart members that share a name.


@dataclass(frozen=True, slots=True, kw_only=True)
class Original:
    """A document as it is now."""

    sha256: str
    name: str
    path: Path  # A member's is a copy in the scratch folder; a record's is its collection's.
    record: Record | None = None

    @property
    def format(self) -> str:
        return "record" if self.record else detect_format(self.path, self.name)

    def parts(self, options: ReadOptions) -> Iterator[Part]:
        if self.record is None:
            return read_document(self.path, self.format, options)
        return iter([self.record.element])

    def parts_on(self, pages: Collection[int], options: ReadOptions) -> Iterator[Part]:
        """Only these pages of a PDF. What others add, such as a table's header, may be absent."""
        from stackroom.documents.layout.document import read_pages
        from stackroom.documents.layout.page_content import PageContent
        from stackroom.documents.pdf.pdf_pages import PdfPages

        class Chosen(PdfPages):
            def content(self, number: int) -> PageContent:
                if number not in pages:
                    raise UnreadableError("The page was not asked for.")
                return super().content(number)

        with closing(Chosen(self.path, options)) as chosen:
            yield from join_prose(read_pages(chosen, Description()))


def relocated(path: str, doc: str, root: Path) -> Path:
    """Where the file that was at `path` is, now that its root is the folder `root`."""
    steps = _steps(path)
    if file := _file_steps(path, doc):
        return root.joinpath(*file)
    # A record goes by its id, which does not say how much of the path lay below the root.
    places = [root.joinpath(*steps[start:]) for start in range(1, len(steps))]
    return next((place for place in places if place.is_file()), root / steps[-1])


def find_original(path: Path, doc: str, sha256: str, options: ReadOptions) -> Original:
    """The document `doc`, which is the file at `path` or lies within it.

    Of several that answer to the name, the one with this hash is preferred. Raises
    UnreadableError where there is none.
    """
    file = _file_steps(str(path), doc)
    inner = "/".join(doc.split("/")[len(file) :]) if file else None
    first = None
    try:
        if not path.is_file():
            raise UnreadableError(f"There is no file at {path}.")
        for original in _answering(path, path.name, inner, doc, options, limits.MAX_NESTING):
            if original.sha256 == sha256:
                return original
            first = first or original
    except OSError as error:
        raise UnreadableError(f"{path} cannot be opened: {error.strerror}.") from error
    except UnsupportedError as error:
        raise UnreadableError(f"{path} cannot be opened. {error}") from error
    if first is None:
        raise UnreadableError(f"{path} no longer holds it.")
    return first


def _answering(
    path: Path, name: str, inner: str | None, doc: str, options: ReadOptions, depth: int
) -> Iterator[Original]:
    """`inner` is the rest of the way to a member, or None where only a record's id is known."""
    if inner == "":
        yield Original(sha256=file_hash(path), name=name, path=path)
        return
    format = detect_format(path, name)
    if depth < 0 or (inner is None and format not in _HOLDERS_OF_RECORDS):
        return
    for part in read_document(path, format, options):
        heartbeat()
        if isinstance(part, Record) and part.id == doc:
            yield Original(sha256=part.sha256, name=name, path=path, record=part)
        elif isinstance(part, Member) and (inner is None or _leads(part.name, inner)):
            yield from _within(part, inner, doc, options, depth - 1)


def _within(
    member: Member, inner: str | None, doc: str, options: ReadOptions, depth: int
) -> Iterator[Original]:
    if member.problem and inner is not None:
        raise UnreadableError(member.problem)
    copy = options.scratch / uuid4().hex
    copy.write_bytes(member.data)
    rest = inner and "/".join(inner.split("/")[member.name.count("/") + 1 :])
    try:
        yield from _answering(copy, member.name, rest, doc, options, depth)
    except (UnreadableError, UnsupportedError):
        if inner is not None:  # In a search for a record, the other members are of no account.
            raise
    finally:
        if inner is None:
            copy.unlink()


def _leads(name: str, inner: str) -> bool:
    return _NUMBERED.sub("", f"{inner}/").startswith(_NUMBERED.sub("", f"{name or 'unnamed'}/"))


def _file_steps(path: str, doc: str) -> Sequence[str]:
    """The start of `doc` that names the file on disk. A record's has none."""
    steps = doc.split("/")
    starts = (steps[:end] for end in range(len(steps), 0, -1))
    whole = "/".join(["", *_steps(path)])
    return next((s for s in starts if whole.endswith("/".join(["", *_steps("/".join(s))]))), ())


def _steps(path: str) -> list[str]:
    """Of a path that another operating system may have written."""
    return re.split(r"[\\/]", path)
