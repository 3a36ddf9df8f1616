"""Parsing and embedding on a cluster. This process still cuts passages and writes the library."""

from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial

from stackroom.core import limits
from stackroom.core.settings import Role, load_settings
from stackroom.documents.ocr import tesseract
from stackroom.documents.readers.legacy_office import find_libreoffice
from stackroom.ingest.embedding import EmbedAll, Inputs, embed
from stackroom.models.roles import Models, Vectors
from stackroom.workers.addresses import Scheduler
from stackroom.workers.agreement import ClusterError, model_facts, require_same
from stackroom.workers.cluster import ClusterPool
from stackroom.workers.connection import connect
from stackroom.workers.payloads import Payload
from stackroom.workers.pool import Executor, WorkerLostError
from stackroom.workers.serve import home_folder

_AHEAD = 8  # Steps a worker. They are stored in order, and a slow worker must not idle the rest.


@dataclass(frozen=True, slots=True)
class _Embedders:
    """The identities of the models that make a library's vectors."""

    text: str
    image: str | None

    @classmethod
    def of(cls, models: Models) -> "_Embedders":
        return cls(models.embedder.identity, models.image.identity if models.image else None)

    def by_role(self) -> dict[Role, str]:
        return (
            {"embedder": self.text, "image": self.image} if self.image else {"embedder": self.text}
        )


@contextmanager
def parsers(scheduler: Scheduler, language: str, models: Models | None) -> Iterator[Executor]:
    """With `models`, a worker that could not embed is reported before the parsing."""
    with connect(scheduler) as client:
        setup = [Payload(scheduler.library, _check_tools, language, _tools(language))]
        setup += (
            [Payload(scheduler.library, _check_models, _Embedders.of(models))] if models else []
        )
        with ClusterPool(
            scheduler, client, setup, silent_seconds=limits.MAX_SILENT_SECONDS
        ) as pool:
            yield pool


@contextmanager
def embedding(scheduler: Scheduler, models: Models) -> Iterator[EmbedAll]:
    embedders = _Embedders.of(models)
    with (
        connect(scheduler) as client,
        # One slot, since a model uses all of a machine's cores.
        ClusterPool(
            scheduler, client, [Payload(scheduler.library, _check_models, embedders)], slots=1
        ) as pool,
    ):
        yield partial(_embed_all, pool, embedders)


def _embed_all(pool: Executor, embedders: _Embedders, steps: Iterator[Inputs]) -> Iterator[Vectors]:
    running: deque[Future[Vectors]] = deque()
    for step in steps:
        running.append(pool.submit(_embed, embedders, step))
        if len(running) >= _AHEAD * pool.size:
            yield _vectors(running.popleft())
    yield from map(_vectors, running)


def _vectors(future: Future[Vectors]) -> Vectors:
    try:
        return future.result()
    except WorkerLostError as error:
        raise ClusterError(
            f"The embedder {error}. `stackroom ingest` makes the vectors that are left."
        ) from error


def _embed(embedders: _Embedders, inputs: Inputs) -> Vectors:
    return embed(_installed(embedders), inputs)


def _tools(language: str) -> dict[str, str]:
    return {
        f"OCR engine for {language}": "Tesseract" if tesseract.knows(language) else "RapidOCR",
        "LibreOffice": "installed" if find_libreoffice() else "missing",
    }


def _check_tools(language: str, wanted: Mapping[str, str]) -> None:
    require_same(wanted, _tools(language))


def _check_models(embedders: _Embedders) -> None:
    require_same(model_facts(embedders.by_role()), model_facts(_installed(embedders).identities()))


@cache
def _installed(embedders: _Embedders) -> Models:
    """A hub model is found by its name; a local one, by the worker's own environment."""
    from stackroom.models.installed import InstalledModels

    own = load_settings(home_folder())
    names = {role: identity.rpartition("@")[0] for role, identity in embedders.by_role().items()}
    from_hub = {role: name for role, name in names.items() if "/" in name}
    return InstalledModels(replace(own, models={**from_hub, **own.models}))
