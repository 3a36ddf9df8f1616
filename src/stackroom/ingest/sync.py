"""One run of `ingest`."""

import shutil
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from pathlib import Path

from stackroom.core import limits
from stackroom.core.errors import UnsupportedError
from stackroom.core.progress import OnProgress, Progress
from stackroom.core.results import Backend, Document, IngestResult
from stackroom.core.settings import usable_cores
from stackroom.documents.formats import detect_format
from stackroom.documents.source import ReadOptions
from stackroom.index.contents import Outcome
from stackroom.index.exclusions import DocumentPath, Identity
from stackroom.index.ledger import KnownFile, Root
from stackroom.index.store import Store
from stackroom.ingest import distribution
from stackroom.ingest.cutting import Cutter
from stackroom.ingest.embedding import adopt_models, embed_pending
from stackroom.ingest.identity import identify
from stackroom.ingest.intake import Intake, Request
from stackroom.ingest.rereading import expire, unrevised
from stackroom.ingest.roots import Scope, lineage
from stackroom.ingest.walk import ListedFile, walk
from stackroom.models.roles import Models
from stackroom.workers.addresses import Scheduler
from stackroom.workers.pool import Executor, LocalPool

_PUBLISH_SECONDS = 2.0


@dataclass(frozen=True, slots=True, kw_only=True)
class IngestOptions:
    vectors: bool
    retry: bool
    passwords: tuple[str, ...]
    ocr_language: str | None  # None keeps the library's.
    lexical: Backend | None  # So does this.
    named_files: frozenset[Path]  # Naming a file undoes its removal.
    scheduler: Scheduler | None = None  # Of a Dask cluster whose workers do the work.


def synchronise(
    store: Store,
    models: Models,
    scopes: Sequence[Scope],
    options: IngestOptions,
    on_progress: OnProgress,
) -> IngestResult:
    if options.lexical is not None:
        store.record("lexical", options.lexical)
    store.reconcile_lexical()  # A back end that cannot start is reported before it is committed.
    store.exclusions.note_withdrawn()
    cutter = Cutter(models.embedder)
    language = expire(store, options.ocr_language, retry=options.retry or bool(options.passwords))
    prefixes = {(scope.root.name, scope.prefix) for scope in scopes}
    survey = _Survey(store)
    # An unfit cluster is reported before anything is committed.
    with _scratch(store.scratch) as scratch, _parsers(models, options, language) as pool:
        store.set_unfinished(store.unfinished() | prefixes)
        adopt_models(store, models, cutter)
        store.publish()

        for scope in scopes:
            if scope.path in options.named_files:
                _restore(store, scope)
        for scope in scopes:
            survey.compare(scope)
        reading = ReadOptions(scratch=scratch, passwords=options.passwords, ocr_language=language)
        intake = Intake(store, cutter, pool, reading)
        published = time.monotonic()
        for _ in intake.run(survey.requests):
            on_progress(Progress("Reading", survey.bytes_done, survey.bytes))
            if time.monotonic() - published > _PUBLISH_SECONDS:
                store.publish()
                published = time.monotonic()
    store.exclusions.note_withdrawn()
    store.set_unfinished(place for place in store.unfinished() if not _covers(prefixes, *place))
    store.publish()
    store.purge()

    embedded = _embed(store, models, options.scheduler, on_progress) if options.vectors else 0
    return IngestResult(
        added=survey.counts["added"],
        changed=survey.counts["changed"],
        unchanged=survey.counts["unchanged"],
        removed=survey.counts["removed"],
        parsed=intake.parsed,
        embedded=embedded,
        pending_vectors=store.pending_vectors(),
        documents=_documents(store, prefixes),
        warnings=store.backlog() + unrevised(store),
    )


def _restore(store: Store, scope: Scope) -> None:
    """A file that is new to the ledger may be a removed one under another name."""
    if not store.exclusions.exist():
        return
    identity = Identity(None)
    if not store.ledger.files(scope.root.name, scope.prefix):
        with suppress(OSError, UnsupportedError):  # The ledger will say so.
            identity = identify(scope.path, detect_format(scope.path, scope.path.name))
    store.exclusions.restore(scope.root, scope.prefix, identity)


def _parsers(
    models: Models, options: IngestOptions, language: str
) -> AbstractContextManager[Executor]:
    if options.scheduler is None:
        return LocalPool(usable_cores(), silent_seconds=limits.MAX_SILENT_SECONDS)
    return distribution.parsers(options.scheduler, language, models if options.vectors else None)


def _embed(
    store: Store, models: Models, scheduler: Scheduler | None, on_progress: OnProgress
) -> int:
    if scheduler is None or not store.pending_vectors():
        return embed_pending(store, models, on_progress)
    with distribution.embedding(scheduler, models) as embed_all:
        return embed_pending(store, models, on_progress, embed_all)


def _documents(store: Store, prefixes: set[tuple[str, str]]) -> tuple[Document, ...]:
    found = dict(each for place in prefixes for each in store.ledger.documents_in(*place))
    return tuple(found[name] for name in sorted(found, key=attrgetter("root", "file", "doc")))


def _covers(prefixes: set[tuple[str, str]], root: str, file: str) -> bool:
    return any((root, prefix) in prefixes for prefix in lineage(file))


class _Survey:
    """Compares the disk with the ledger, and asks for the files that may differ."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.requests: list[Request] = []
        self.counts: Counter[str] = Counter()
        self.bytes = 0
        self.bytes_done = 0

    def compare(self, scope: Scope) -> None:
        root = scope.root.name
        known = self._store.ledger.files(root, scope.prefix)
        unseen = set(known)
        unlisted = set()
        exists = scope.path.exists()
        for found in walk(scope.root.path, scope.path, self._store.folder) if exists else ():
            unseen.discard(found.file)
            self._compare(scope.root, found, known.get(found.file))
            if found.problem and found.problem.state == "failed":
                unlisted.add(found.file)
        # What cannot be listed, such as a link to an unplugged drive, is not gone.
        for file in unseen:
            if unlisted.isdisjoint(lineage(file)):
                self._store.ledger.forget(root, file)
                self.counts["removed"] += 1

    def _compare(self, root: Root, found: ListedFile, known: KnownFile | None) -> None:
        if found.problem is not None:
            self._unread(root.name, found, known, found.problem)
        elif known and found.signature and known.signature == found.signature and not known.stale:
            self.counts["unchanged"] += 1
        else:
            self.bytes += found.size
            request = Request(
                path=found.path,
                name=found.path.name,
                place=DocumentPath(root, found.file, found.file),
                done=partial(self._enter, root.name, found, known),
                postponed=partial(self._unread, root.name, found, known),
            )
            self.requests.append(request)

    def _unread(
        self, root: str, found: ListedFile, known: KnownFile | None, outcome: Outcome
    ) -> None:
        """A failure here may pass, so it does not cost the version that was last read."""
        if known and known.sha256 and found.signature and known.signature == found.signature:
            self._enter(root, found, known, known.content)  # It was only due a new reading.
        elif known and known.sha256 and outcome.state == "failed":
            self._store.ledger.keep_earlier(root, found.file, outcome.reason or outcome.state)
            self.bytes_done += found.size
            self.counts["changed"] += 1
        else:
            self._enter(root, found, known, self._store.contents.add(outcome))

    def _enter(self, root: str, found: ListedFile, known: KnownFile | None, content: int) -> None:
        contents = self._store.contents
        opened = contents.sha256(content) is not None
        # A file that was never opened is looked at again each time: that costs next to nothing.
        self._store.ledger.link(root, found.file, content, found.signature if opened else None)
        self.bytes_done += found.size
        sha256 = contents.sha256(content)
        change = "added" if not known else "unchanged" if known.sha256 == sha256 else "changed"
        self.counts[change] += 1


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    folder.mkdir(exist_ok=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
