"""Turning files into stored content: look up by hash, else parse, members and all."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from stackroom.core import limits
from stackroom.core.checksums import file_hash
from stackroom.core.elements import Description, Element, Record
from stackroom.core.errors import UnsupportedError
from stackroom.documents.formats import detect_format
from stackroom.documents.metadata.describing import describe
from stackroom.documents.source import ReadOptions
from stackroom.index.contents import Child, Outcome
from stackroom.index.exclusions import DocumentPath, Identity
from stackroom.index.store import Store
from stackroom.ingest.cutting import Cutter
from stackroom.ingest.identity import identify
from stackroom.ingest.long_tables import mark_repeats
from stackroom.ingest.parse import EMPTY, TOO_EXPANSIVE, Parsed, parse
from stackroom.ingest.walk import cannot_open, signature
from stackroom.workers.pool import Executor, WorkerLostError

_IDLE_SECONDS = 0.5
_UNREAD = ("failed", "skipped")
_TOO_LARGE = Outcome(
    state="failed", reason=f"larger than the limit of {limits.MAX_FILE_BYTES // 1024**3} GiB"
)
_TOO_DEEP = Outcome(
    state="failed", reason=f"nested more than {limits.MAX_NESTING} archives or mails deep"
)
_CHANGED = Outcome(state="failed", reason="changed while it was being read; ingest it again")


@dataclass(slots=True)
class Allowance:
    """Bytes that one file on disk may still expand to."""

    left: int = field(default_factory=lambda: limits.MAX_ARCHIVE_BYTES)


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    path: Path
    name: str
    place: DocumentPath
    done: Callable[[int], None]  # Takes the content's id.
    postponed: Callable[[Outcome], None] | None = None  # For a file that cannot be read just now.
    is_removed: bool = False  # Though neither its place nor its identity says so.
    depth: int = 0
    allowance: Allowance = field(default_factory=Allowance)


@dataclass(frozen=True, slots=True, kw_only=True)
class _Job:
    request: Request
    sha256: str
    message: str | None
    format: str
    signature: str
    scratch: Path
    members: dict[str, int] = field(default_factory=dict)  # Content ids, as they become known.


class Intake:
    def __init__(self, store: Store, cutter: Cutter, pool: Executor, options: ReadOptions) -> None:
        self._library = store
        self._contents = store.contents
        self._marks = store.marks
        self._exclusions = store.exclusions
        self._any_removed = store.exclusions.exist()
        self._cutter = cutter
        self._pool = pool
        self._options = options
        self._waiting: list[Request] = []
        self._running: dict[Future[Parsed], _Job] = {}
        self.parsed = 0

    def run(self, requests: Iterable[Request]) -> Iterator[None]:
        """Yields at each moment when what is stored is whole, so the caller may commit it."""
        self._waiting = list(requests)[::-1]
        while self._waiting or self._running:
            if self._waiting and len(self._running) < 2 * self._pool.size:
                # Last in, first out: a container's members finish before the next one unpacks.
                self._start(self._waiting.pop())
            else:
                for future in wait(self._running, _IDLE_SECONDS, FIRST_COMPLETED).done:
                    self._collect(self._running.pop(future), future)
            yield

    def _start(self, request: Request) -> None:
        try:
            status = request.path.stat()
            if status.st_size > limits.MAX_FILE_BYTES:
                return request.done(self._unopened(request.place, _TOO_LARGE))
            format = detect_format(request.path, request.name)
            identity = identify(request.path, format)
        except UnsupportedError as error:
            skipped = Outcome(state="skipped", reason=str(error))
            return request.done(self._unopened(request.place, skipped))
        except OSError as error:
            return self._postpone(request, cannot_open(error))
        is_removed = request.is_removed or self._is_removed(request.place)
        if (known := self._known(identity, format, is_removed=is_removed)) is not None:
            return request.done(known)
        assert identity.sha256 is not None
        scratch = Path(tempfile.mkdtemp(dir=self._options.scratch))
        options = replace(self._options, scratch=scratch)
        future = self._pool.submit(parse, request.path, format, options, request.allowance.left)
        self._running[future] = _Job(
            request=request,
            sha256=identity.sha256,
            message=identity.message,
            format=format,
            signature=signature(status),
            scratch=scratch,
        )
        return None

    def _known(self, identity: Identity, format: str, *, is_removed: bool) -> int | None:
        """The content for a document that need not be parsed, or must not be."""
        content = self._contents.find(identity.sha256 or "", format)
        if is_removed and self._exclusions.holders(identity):
            return self._contents.add_withdrawn(None)  # What it is now a copy of stays.
        if content is None and (is_removed or self._is_removed(identity)):
            content = self._contents.add_withdrawn(identity.sha256)
        if content is not None:
            self._marks.message(content, identity.message)
        return content

    def _is_removed(self, what: DocumentPath | Identity) -> bool:
        return self._any_removed and self._exclusions.covers(what)

    def _unopened(self, place: DocumentPath, outcome: Outcome) -> int:
        if self._is_removed(place):
            return self._contents.add_withdrawn(None)
        return self._contents.add(outcome)

    def _postpone(self, request: Request, outcome: Outcome) -> None:
        if request.postponed is None:
            request.done(self._unopened(request.place, outcome))
        else:
            request.postponed(outcome)

    def _collect(self, job: _Job, future: Future[Parsed]) -> None:
        self.parsed += 1
        try:
            parsed = future.result()
        except WorkerLostError as error:
            parsed = Parsed(outcome=Outcome(state="failed", reason=f"the parser {error}"))
        except OSError as error:
            error.strerror = f"{error.strerror}, while reading {job.request.place.doc}"
            raise
        request = job.request
        if not request.path.exists() or signature(request.path.stat()) != job.signature:
            shutil.rmtree(job.scratch)
            return self._postpone(request, _CHANGED)
        if not parsed.members:
            return self._finish(job, parsed)
        size = sum(member.size for member in parsed.members)
        if size > request.allowance.left:  # Archives unpacked side by side share the allowance.
            return self._finish(job, Parsed(outcome=TOO_EXPANSIVE))
        request.allowance.left -= size
        changed = self._changed_removals(job, parsed)
        for member in reversed(parsed.members):
            place = replace(request.place, doc=f"{request.place.doc}/{member.name}")
            done = partial(self._member_done, job, parsed, member.name)
            if member.outcome is not None:
                earlier = self._contents.earlier_reading(job.sha256, job.format, member.name)
                done(earlier or self._unopened(place, member.outcome))
            elif request.depth >= limits.MAX_NESTING:
                done(self._unopened(place, _TOO_DEEP))
            else:
                self._waiting.append(
                    replace(
                        request,
                        path=member.path,
                        name=member.name,
                        place=place,
                        done=done,
                        postponed=None,
                        is_removed=place.doc in changed,
                        depth=request.depth + 1,
                    )
                )
        return None

    def _changed_removals(self, job: _Job, parsed: Parsed) -> set[str]:
        """The first release knew a mail by its hash alone. If that is gone, its number must do."""
        if job.format != "mbox" or not self._any_removed:
            return set()
        place = job.request.place
        removed = self._exclusions.known_by_hash_only(place.root.name, place.file)
        present = {file_hash(each.path) for each in parsed.members if removed and not each.outcome}
        return {doc for doc, sha256 in removed.items() if sha256 not in present}

    def _member_done(self, job: _Job, parsed: Parsed, name: str, content: int) -> None:
        # A container is stored after its members, so an interrupted run never has half of one.
        job.members[name] = content
        if len(job.members) == len(parsed.members):
            self._finish(job, parsed)

    def _finish(self, job: _Job, parsed: Parsed) -> None:
        # A copy may have been parsed alongside.
        content = self._contents.find(job.sha256, job.format)
        if content is None and parsed.outcome.state in _UNREAD and not parsed.only_hides:
            # The same bytes were read before, with a password or a program that is lacking now.
            content = self._contents.earlier_reading(job.sha256, job.format)
        self._release(job, self._store(job, parsed) if content is None else content)

    def _release(self, job: _Job, content: int) -> None:
        self._marks.message(content, job.message)
        shutil.rmtree(job.scratch)
        job.request.done(content)

    def _store(self, job: _Job, parsed: Parsed) -> int:
        children = [Child(name=name, content=content) for name, content in job.members.items()]
        if self._contents.reach(children) > limits.MAX_ARCHIVE_MEMBERS:
            return self._contents.add(TOO_EXPANSIVE, job.sha256, job.format)
        about, title = parsed.description, parsed.indexed_title
        content = self._contents.add(parsed.outcome, job.sha256, job.format, about, title)
        for number, part in enumerate(parsed.parts()):
            if isinstance(part, Record):
                record = self._record(part, replace(job.request.place, doc=part.id))
                children.append(Child(name=part.id, content=record, is_record=True))
            else:
                self._add(content, number, part, title)
        mark_repeats(self._library, content)
        self._marks.describe(content, replace(about, title=title), parsed.opening)
        self._contents.add_children(content, children)
        return content

    def _record(self, record: Record, place: DocumentPath) -> int:
        sha256, element = record.sha256, record.element
        content = self._known(Identity(sha256), "record", is_removed=self._is_removed(place))
        if content is None:
            if not element.text.strip():
                return self._contents.add(EMPTY, sha256, "record")
            about = describe(Description(title=record.title), "record", [element])
            content = self._contents.add(Outcome(state="read"), sha256, "record", about)
            self._add(content, 0, element, record.title)
        return content

    def _add(self, content: int, number: int, element: Element, title: str) -> None:
        self._contents.add_element(content, number, element)
        self._contents.add_passages(content, number, element, self._cutter.cut(element, title))
