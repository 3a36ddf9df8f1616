"""The Library: the one way in for programs and for the command line."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self, get_args

from stackroom.core.arguments import Patterns, one_or_several, require_count
from stackroom.core.errors import InputError
from stackroom.core.progress import OnProgress, ignore_progress
from stackroom.core.results import (
    Answer,
    Backend,
    Effort,
    IngestResult,
    Kind,
    Length,
    Mode,
    Planner,
    Register,
    RegisterLine,
    RemoveResult,
    Report,
    SearchResult,
    Status,
    StoredText,
)
from stackroom.core.settings import PathLike, load_settings, require_choice
from stackroom.engine import Engine
from stackroom.index.revision import revision
from stackroom.index.store import Store, open_store
from stackroom.memory.results import Finding
from stackroom.models.info import ModelInfo
from stackroom.retrieval.editing import edit_document
from stackroom.retrieval.periods import When, first_day, last_day
from stackroom.retrieval.query import checked, example_picture, parse_query
from stackroom.retrieval.register import register
from stackroom.retrieval.retriever import Retriever, Stages
from stackroom.retrieval.stored_text import stored_picture, stored_text
from stackroom.retrieval.view import View

if TYPE_CHECKING:
    from stackroom.doctor import Checkup
    from stackroom.memory.catalogue import Catalogue
    from stackroom.memory.store import Memory
    from stackroom.tuning.results import Tuning


class Library:
    """A folder of indexes over your documents. Models load on first use and stay until `close`."""

    def __init__(
        self,
        path: PathLike | None = None,
        *,
        profile: str | None = None,
        models: Mapping[str, PathLike] | None = None,
        chat_url: str | None = None,
        allow_remote_chat: bool = False,
        allow_unencrypted: bool = False,
    ) -> None:
        """`models` points roles at other hub ids, files or folders, as {"chat": "my.gguf"}.

        `chat_url` is an OpenAI-compatible server for the chat role. It must be on this machine,
        unless `allow_remote_chat` lets the documents' words leave it. `allow_unencrypted` lets
        them go to a cluster's other machines over plain tcp://.
        """
        settings = load_settings(
            path,
            profile=profile,
            models=models,
            chat_url=chat_url,
            allow_remote_chat=allow_remote_chat,
            allow_unencrypted=allow_unencrypted,
        )
        self._engine = Engine(settings)

    @property
    def path(self) -> Path:
        return self._engine.settings.library

    def revision(self) -> str:
        """A value that changes whenever the library may have, whichever process changed it."""
        return revision(self.path)

    def ingest(
        self,
        *paths: PathLike | Iterable[PathLike],
        vectors: bool = True,
        retry: bool = False,
        passwords: Iterable[str] = (),
        ocr_language: str | None = None,
        lexical: Backend | None = None,
        roots: Mapping[str, PathLike] | None = None,
        scheduler: str | None = None,
        on_progress: OnProgress = ignore_progress,
    ) -> IngestResult:
        """Bring the library in line with these folders or files; with none, with those it knows.

        `retry` parses again whatever was not read in full. `roots` says where folders have moved.
        `scheduler` is the address of a Dask cluster to parse and embed on.
        """
        from stackroom.ingest.roots import existing, find_scopes, named_paths
        from stackroom.ingest.sync import IngestOptions, synchronise

        if lexical is not None:
            require_choice("lexical back end", lexical, get_args(Backend))
        named = named_paths([path for each in paths for path in one_or_several(each)], self.path)
        moved = {name: existing(folder) for name, folder in (roots or {}).items()}
        options = IngestOptions(
            vectors=vectors,
            retry=retry,
            passwords=tuple(one_or_several(passwords)),
            ocr_language=ocr_language,
            lexical=lexical,
            named_files=frozenset(filter(Path.is_file, named)),
            scheduler=self._engine.scheduler(scheduler),
        )
        _ = self._engine.models.embedder  # A missing model is reported before anything is created.
        notes: list[str] = []
        with self._changing(notes, create=bool(named)) as store:
            scopes = find_scopes(store.ledger, named, moved)
            result = synchronise(store, self._engine.models, scopes, options, on_progress)
        return replace(result, warnings=(*result.warnings, *self._memory.warnings(), *notes))

    def remove(self, *docs: Patterns, roots: Patterns = ()) -> RemoveResult:
        """Erase documents and their copies, or whole roots.

        The files are left alone. A removed document stays out until `ingest` names its file.
        """
        from stackroom.ingest.removal import withdraw

        patterns = [doc for given in docs for doc in one_or_several(given)]
        notes: list[str] = []
        with self._changing(notes) as store:
            removed = withdraw(store, patterns, one_or_several(roots))
        with open_store(self.path) as store:
            return RemoveResult(removed=removed, warnings=(*self._warnings(store), *notes))

    def status(self) -> Status:
        """What was read and what was not."""
        with open_store(self.path) as store:
            return store.status(self._warnings(store))

    def list_documents(
        self,
        *,
        doc: Patterns = (),
        after: When = None,
        before: When = None,
        match: str | None = None,
    ) -> Register:
        """Each document's title and date. `match` has words of its name, title or first page."""
        wanted = None if match is None else checked(match, "text to match")
        filters = self._engine.filters(doc, None, after, before)
        with open_store(self.path) as store:
            return register(View(store, filters, may_be_empty=True), wanted)

    def show(
        self, doc: str, *, page: int | None = None, element: int | None = None, around: int = 2
    ) -> StoredText:
        """One document's stored text: all of it, a page, or an element and `around` each side."""
        with open_store(self.path) as store:
            return stored_text(store, doc, page, element, around)

    def page_image(self, doc: str, page: int, *, pixels: int = 1600) -> bytes:
        """A page of a PDF or a picture file as a JPEG, with `pixels` on its long side at most."""
        from stackroom.export.page_images import page_image

        with open_store(self.path) as store:
            return page_image(store, doc, page, pixels)

    def picture(self, doc: str, element: int) -> bytes:
        """A figure as the library stores it: PNG or JPEG."""
        with open_store(self.path) as store:
            return stored_picture(store, doc, element)

    def edit(self, doc: str, *, title: str | None = None, date: When = None) -> RegisterLine:
        """Give a document a title or a date. "" brings back its own; the date "none" is none."""
        from stackroom.tuning.erasing import purge_tuning

        with open_store(self.path, write=True) as store:
            line = edit_document(store, doc, title, date)
            purge_tuning(self.path)
        return line

    def search(
        self,
        query: str = "",
        *,
        image: PathLike | None = None,
        k: int = 10,
        doc: Patterns = (),
        kind: Kind | None = None,
        after: When = None,
        before: When = None,
        mode: Mode = "hybrid",
        scope: bool = True,
        rerank: bool = True,
    ) -> SearchResult:
        """The `k` best passages for a query, or the figures most like an `image` file.

        A phrase in double quotes must appear word for word. `scope` and `rerank` are stages of
        the hybrid mode.
        """
        require_choice("mode", mode, get_args(Mode))
        require_count("k", k)
        if image is not None and query:
            raise InputError("Search with words or with an image, not both.")
        parsed = parse_query("" if image else checked(query, "query"), quotes=True)
        stages = Stages(mode="image" if image else mode, scope=scope, rerank=rerank)
        with self._engine.retriever(doc, kind, after, before) as retriever:
            return retriever.result(parsed, k, stages, example_picture(image) if image else None)

    def ask(
        self,
        question: str,
        *,
        doc: Patterns = (),
        kind: Kind | None = None,
        after: When = None,
        before: When = None,
        effort: Effort = "standard",
        planner: Planner = "mcts",
        max_seconds: float | None = None,
        write: bool = True,
        memory: bool = True,
        on_progress: OnProgress = ignore_progress,
    ) -> Answer:
        """A cited answer. Without `write`, its sentences are quotations rather than prose.

        After `max_seconds`, or a KeyboardInterrupt, it returns the best answer so far.
        Without `memory`, it neither uses earlier findings nor keeps this one. Nor does it with
        a `kind`, which is all that its searches find.
        """
        from stackroom.research.ask import ask
        from stackroom.research.run import AskOptions

        question = checked(question, "question")
        options = AskOptions(effort=effort, planner=planner, write=write, max_seconds=max_seconds)
        with self._engine.retriever(doc, kind, after, before) as retriever:
            models, memory = self._engine.models, memory and kind is None
            return ask(
                question, retriever, models, options, on_progress, self._memory, remember=memory
            )

    def report(
        self,
        topic: str,
        *,
        outline: str | Iterable[str] = (),
        length: Length = "medium",
        doc: Patterns = (),
        after: When = None,
        before: When = None,
        effort: Effort = "standard",
        planner: Planner = "mcts",
        max_seconds: float | None = None,
        write: bool = True,
        memory: bool = True,
        resume: bool = True,
        on_progress: OnProgress = ignore_progress,
    ) -> Report:
        """A cited report, with no sections if the library has nothing on the topic.

        `outline` is its headings, listed or one a line. With `resume`, a call that was interrupted
        goes on from where it stopped. The other options are those of `ask`, for each section.
        """
        from stackroom.research.drafts import resuming
        from stackroom.research.outline_file import headings
        from stackroom.research.report import report
        from stackroom.research.run import AskOptions, Run

        require_choice("length", length, get_args(Length))
        topic = checked(topic, "topic")
        given = headings(outline.splitlines() if isinstance(outline, str) else outline)
        options = AskOptions(effort=effort, planner=planner, write=write, max_seconds=max_seconds)
        with self._engine.retriever(doc, None, after, before) as retriever:
            view = retriever.view
            _ = view.contents  # A filter that matches nothing leaves no draft behind.
            key = topic, given, length, view.filters
            with resuming(self.path, key, self._engine.models, resume=resume) as models:
                run = Run(Retriever(view, models), models, options, on_progress, self._memory)
                if memory:
                    run.consult(topic)
                return report(topic, given, length, run)

    def outline(
        self,
        topic: str,
        *,
        length: Length = "medium",
        doc: Patterns = (),
        after: When = None,
        before: When = None,
        on_progress: OnProgress = ignore_progress,
    ) -> tuple[str, ...]:
        """The headings that `report` would choose, to edit and give back as its `outline`."""
        from stackroom.research.report import proposed_headings
        from stackroom.research.run import AskOptions, Run

        require_choice("length", length, get_args(Length))
        topic = checked(topic, "topic")
        options = AskOptions(effort="standard", planner="mcts", write=True, max_seconds=None)
        with self._engine.retriever(doc, None, after, before) as retriever:
            run = Run(retriever, self._engine.models, options, on_progress, self._memory)
            return proposed_headings(topic, length, run)

    def list_memory(self, *, since: When = None, until: When = None) -> tuple[Finding, ...]:
        """What earlier research found, newest first; `since` and `until` are both included."""
        with self._catalogue() as catalogue:
            return tuple(catalogue.between(first_day(since), last_day(until)))

    def search_memory(self, query: str, *, k: int = 5) -> tuple[Finding, ...]:
        """The `k` findings that are closest to a query, in meaning and in words."""
        require_count("k", k)
        with self._catalogue() as catalogue:
            return tuple(
                catalogue.closest(checked(query, "query"), k, self._engine.models.embedder)
            )

    def forget(
        self, *ids: int, query: str | None = None, everything: bool = False, dry_run: bool = False
    ) -> tuple[Finding, ...]:
        """Erase findings by id, or those that hold every word of `query`, and return them."""
        if [bool(ids), query is not None, everything].count(True) != 1:
            raise InputError("Say what to forget in one way: by ids, by a query, or everything.")
        with self._catalogue() as catalogue:
            if everything:
                return tuple(catalogue.forget_all(dry_run=dry_run))
            wanted = None if query is None else checked(query, "query")
            return tuple(catalogue.forget(ids, wanted, dry_run=dry_run))

    def reject(self, id: int, *, note: str = "") -> Finding:
        """Mark a finding as wrong. Its questions never get that answer from those quotes again."""
        with self._catalogue() as catalogue:
            return catalogue.reject(id, note.strip() and checked(note, "note"))

    def tune(
        self, *, max_minutes: float | None = None, on_progress: OnProgress = ignore_progress
    ) -> "Tuning":
        """Train an adapter for the chat model on this library, and use it here if it is better.

        Each call goes on from where the last one ended or was interrupted.
        """
        from stackroom.tuning.run import tune

        try:
            return tune(self._engine, max_minutes, on_progress)
        finally:
            self.close()  # The chat model may have another adapter from now on.

    def forget_tuning(self) -> bool:
        """Erase all that `tune` has made, and say whether there was anything."""
        from stackroom.tuning.erasing import erase_all

        self.close()
        return erase_all(self.path)

    @property
    def adapter(self) -> Path | None:
        """The file of the adapter that this library uses with its chat model."""
        from stackroom.models.installed import library_adapter

        adapter = library_adapter(self._engine.settings)
        return adapter.path if adapter else None

    def pull_models(
        self, *, trainable: bool | None = None, on_progress: OnProgress = ignore_progress
    ) -> tuple[ModelInfo, ...]:
        """Download and convert the profile's models. Nothing else uses the network.

        `trainable` also keeps the chat model's checkpoint, which `tune` needs. False deletes it.
        """
        from stackroom.models.install.pull import pull_models

        self.close()  # Files may be replaced, and the best profile may then be another.
        return pull_models(self._engine.settings, on_progress, trainable=trainable)

    def list_models(self, *, verify: bool = False) -> tuple[ModelInfo, ...]:
        """Each role of each profile. `verify` checks the files against their checksums."""
        from stackroom.models.installed import list_models

        return list_models(self._engine.settings, verify=verify)

    def export_models(
        self, file: PathLike, *, on_progress: OnProgress = ignore_progress
    ) -> tuple[ModelInfo, ...]:
        """Write the installed models to one checksummed file, for a machine with no network."""
        from stackroom.models.install.bundle import export_bundle

        return export_bundle(self._engine.settings, Path(file).expanduser(), on_progress)

    def import_models(
        self, file: PathLike, *, on_progress: OnProgress = ignore_progress
    ) -> tuple[ModelInfo, ...]:
        """Check a file from `export_models`, and install what it holds."""
        from stackroom.models.install.bundle import import_bundle

        self.close()
        return import_bundle(self._engine.settings, Path(file).expanduser(), on_progress)

    def doctor(
        self, *, rebuild: bool = False, on_progress: OnProgress = ignore_progress
    ) -> "Checkup":
        """Check the installation and the library. `rebuild` makes the derived indexes afresh."""
        from stackroom.doctor import examine

        return examine(
            self._engine.settings, self._engine.models, rebuild=rebuild, on_progress=on_progress
        )

    def close(self) -> None:
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @cached_property
    def _memory(self) -> "Memory":
        from stackroom.memory.store import Memory

        return Memory(self.path)

    def _warnings(self, store: Store) -> tuple[str, ...]:
        return store.backlog() + (self._memory.warnings() or self._memory.backlog(store))

    @contextmanager
    def _changing(self, warnings: list[str], *, create: bool = False) -> Iterator[Store]:
        """Memory, history, drafts and adapters follow the library, also if the change fails."""
        from stackroom.history.erasing import purge_history
        from stackroom.research.drafts import discard_drafts
        from stackroom.tuning.erasing import purge_tuning

        with ExitStack() as afterwards, open_store(self.path, write=True, create=create) as store:
            afterwards.callback(lambda: warnings.extend(purge_tuning(self.path)))
            afterwards.callback(self._memory.purge)
            afterwards.callback(lambda: warnings.extend(purge_history(self.path)))
            discard_drafts(self.path)
            yield store

    @contextmanager
    def _catalogue(self) -> Iterator["Catalogue"]:
        from stackroom.memory.catalogue import Catalogue

        with open_store(self.path) as store:
            yield Catalogue(self._memory, store)


def engine_of(library: Library) -> Engine:
    """For Stackroom's own packages. It is no part of the public API."""
    return library._engine


def library_on(engine: Engine) -> Library:
    library = Library.__new__(Library)
    library._engine = engine
    return library
