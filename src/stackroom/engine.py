"""What a Library works with. The packages that build on one, as the grid does, use it too."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, get_args

from stackroom.core.arguments import Patterns, one_or_several
from stackroom.core.results import Kind
from stackroom.core.settings import Settings, require_choice
from stackroom.index.store import open_store
from stackroom.retrieval.periods import When, first_day, last_day
from stackroom.retrieval.retriever import Retriever
from stackroom.retrieval.view import Address, Filters, View
from stackroom.workers.addresses import Scheduler

if TYPE_CHECKING:
    from stackroom.models.roles import Models

_STARTING = threading.Lock()  # Threads that share a Library share its models.


class Engine:
    def __init__(
        self, settings: Settings, models: "Models | None" = None, only: Iterable[Address] = ()
    ) -> None:
        """Without `models`, the installed ones load on first use. It sees `only` these, if any."""
        self.settings = settings
        self._models = models
        self._only = tuple(only)

    @property
    def models(self) -> "Models":
        with _STARTING:
            if self._models is None:
                from stackroom.models.installed import InstalledModels

                self._models = InstalledModels(self.settings)
            return self._models

    def using(self, models: "Models") -> "Engine":
        return Engine(self.settings, models, self._only)

    def narrowed(self, documents: Iterable[Address]) -> "Engine":
        """It shares the loaded models."""
        return Engine(self.settings, self.models, documents)

    def scheduler(self, address: str | None) -> Scheduler | None:
        if address is None:
            return None
        return Scheduler(address, self.settings.library, self.settings.allow_unencrypted)

    @contextmanager
    def retriever(
        self, doc: Patterns = (), kind: Kind | None = None, after: When = None, before: When = None
    ) -> Iterator[Retriever]:
        filters = self.filters(doc, kind, after, before)
        with open_store(self.settings.library) as store:
            yield Retriever(View(store, filters), self.models)

    def filters(self, doc: Patterns, kind: Kind | None, after: When, before: When) -> Filters:
        if kind is not None:
            require_choice("kind", kind, get_args(Kind))
        return Filters(
            docs=one_or_several(doc),
            exactly=self._only,
            kind=kind,
            after=last_day(after),
            before=first_day(before),
        )

    def close(self) -> None:
        if self._models is not None:
            self._models.close()
            self._models = None
