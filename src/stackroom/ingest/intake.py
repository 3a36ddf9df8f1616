"""Turning files into stored content: look up by hash, else parse, members and all."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from stackroom.core import limits
from stackroom.core.elements import Description, Element, Record
from stackroom.core.errors import UnsupportedError
from stackroom.documents.formats import detect_format
from stackroom.documents.source import ReadOptions
from stackroom.index.contents import Child, Outcome
from stackroom.index.store import Store
from stackroom.ingest.cutting import Cutter
from stackroom.ingest.parse import EMPTY, TOO_EXPANSIVE, Parsed, parse
from stackroom.ingest.walk import cannot_open, file_hash, signature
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
    done: Callable[[int], None]  # Takes the content's id.
    depth: int = 0
    allowance: Allowance = field(default_factory=Allowance)


@dataclass(frozen=True, slots=True, kw_only=True)
class _Job:
    request: Request
    sha256: str
    format: str
    signature: str
    scratch: Path
    members: dict[str, int] = field(default_factory=dict)  # Content ids, as they become known.


class Intake:
    def __init__(self, store: Store, cutter: Cutter, pool: Executor, options: ReadOptions) -> None:
        self._contents = store.contents
        self._marks = store.marks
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
                return request.done(self._contents.add(_TOO_LARGE))
            format = detect_format(request.path, request.name)
            sha256 = file_hash(request.path)
        except UnsupportedError as error:
            return request.done(self._contents.add(Outcome(state="skipped", reason=str(error))))
        except OSError as error:
            return request.done(self._contents.add(cannot_open(error)))
        if (known := self._contents.find(sha256, format)) is not None:
            return request.done(known)
        scratch = Path(tempfile.mkdtemp(dir=self._options.scratch))
        options = replace(self._options, scratch=scratch)
        future = self._pool.submit(parse, request.path, format, options, request.allowance.left)
        self._running[future] = _Job(
            request=request,
            sha256=sha256,
            format=format,
            signature=signature(status),
            scratch=scratch,
        )
        return None

    def _collect(self, job: _Job, future: Future[Parsed]) -> None:
        self.parsed += 1
        try:
            parsed = future.result()
        except WorkerLostError as error:
            parsed = Parsed(outcome=Outcome(state="failed", reason=f"the parser {error}"))
        request = job.request
        if not request.path.exists() or signature(request.path.stat()) != job.signature:
            return self._release(job, self._contents.add(_CHANGED))
        if not parsed.members:
            return self._finish(job, parsed)
        size = sum(member.size for member in parsed.members)
        if size > request.allowance.left:  # Archives unpacked side by side share the allowance.
            return self._finish(job, Parsed(outcome=TOO_EXPANSIVE))
        request.allowance.left -= size
        for member in reversed(parsed.members):
            done = partial(self._member_done, job, parsed, member.name)
            if member.problem is not None:
                earlier = self._contents.earlier_reading(job.sha256, job.format, member.name)
                done(earlier or self._contents.add(Outcome(state="failed", reason=member.problem)))
            elif request.depth >= limits.MAX_NESTING:
                done(self._contents.add(_TOO_DEEP))
            else:
                self._waiting.append(
                    replace(
                        request,
                        path=member.path,
                        name=member.name,
                        done=done,
                        depth=request.depth + 1,
                    )
                )
        return None

    def _member_done(self, job: _Job, parsed: Parsed, name: str, content: int) -> None:
        # A container is stored after its members, so an interrupted run never has half of one.
        job.members[name] = content
        if len(job.members) == len(parsed.members):
            self._finish(job, parsed)

    def _finish(self, job: _Job, parsed: Parsed) -> None:
        # A copy may have been parsed alongside.
        content = self._contents.find(job.sha256, job.format)
        if content is None and parsed.outcome.state in _UNREAD and parsed.outcome != EMPTY:
            # The same bytes were read before, with a password or a program that is lacking now.
            content = self._contents.earlier_reading(job.sha256, job.format)
        self._release(job, self._store(job, parsed) if content is None else content)

    def _release(self, job: _Job, content: int) -> None:
        shutil.rmtree(job.scratch)
        job.request.done(content)

    def _store(self, job: _Job, parsed: Parsed) -> int:
        children = [Child(name=name, content=content) for name, content in job.members.items()]
        if self._contents.reach(children) > limits.MAX_ARCHIVE_MEMBERS:
            return self._contents.add(TOO_EXPANSIVE, job.sha256, job.format)
        content = self._contents.add(parsed.outcome, job.sha256, job.format, parsed.description)
        for number, part in enumerate(parsed.parts()):
            if isinstance(part, Record):
                children.append(Child(name=part.id, content=self._record(part), is_record=True))
            else:
                self._add(content, number, part, parsed.description.title)
        self._marks.describe(content, parsed.description, parsed.opening)
        self._contents.add_children(content, children)
        return content

    def _record(self, record: Record) -> int:
        sha256, element = record.sha256, record.element
        content = self._contents.find(sha256, "record")
        if content is None:
            about = Description(title=record.title)
            if not element.text.strip():
                return self._contents.add(EMPTY, sha256, "record")
            content = self._contents.add(Outcome(state="read"), sha256, "record", about)
            self._add(content, 0, element, record.title)
        return content

    def _add(self, content: int, number: int, element: Element, title: str) -> None:
        self._contents.add_element(content, number, element)
        self._contents.add_passages(content, number, element, self._cutter.cut(element, title))
