"""A library on each worker of a cluster: a read-only snapshot, with the worker's own models."""

import pickle
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from stackroom.batch.snapshot import snapshot
from stackroom.core.settings import load_settings
from stackroom.library import Library, engine_of
from stackroom.models.adapters import without_adapter
from stackroom.models.folder import ModelFolder
from stackroom.workers.addresses import Scheduler
from stackroom.workers.agreement import model_facts, require_same
from stackroom.workers.cluster import ClusterPool
from stackroom.workers.connection import connect
from stackroom.workers.payloads import Payload
from stackroom.workers.pool import Executor
from stackroom.workers.serve import home_folder

_LIBRARY = "library"
_CHOICE = "models.pickle"


@dataclass(frozen=True, slots=True, kw_only=True)
class _Choice:
    """The models that the driving machine would use."""

    profile: str
    models: Mapping[str, str]
    chat_url: str | None
    allow_remote_chat: bool

    def open(self) -> Library:
        """A worker's environment may say where that machine keeps a local model."""
        folder = home_folder() / _LIBRARY
        own = {str(role): source for role, source in load_settings(folder).models.items()}
        return Library(
            folder,
            profile=self.profile,
            models={**self.models, **own},
            chat_url=self.chat_url,
            allow_remote_chat=self.allow_remote_chat,
        )


@contextmanager
def replicas(library: Library, scheduler: Scheduler) -> Iterator[Executor]:
    """A pool whose tasks may call `open_replica`."""
    settings = engine_of(library).settings
    choice = _Choice(
        profile=ModelFolder(settings.models_dir).profile_in_use(settings),
        models={role: _absolute(source) for role, source in settings.models.items()},
        chat_url=settings.chat_url,
        allow_remote_chat=settings.allow_remote_chat,
    )
    with connect(scheduler) as client:
        # The models come first, so that an unfit worker is not sent the documents.
        setup = [Payload(scheduler.library, _adopt, choice, _plain_identities(library))]
        with snapshot(library.path, library.adapter) as copy:
            setup.append(Payload(scheduler.library, _install, copy))
        # One slot, since the models use all of a machine's cores.
        with ClusterPool(scheduler, client, setup, slots=1) as pool:
            yield pool


@cache
def open_replica() -> Library:
    """The choice is on disk, since a process that crashes is replaced by one that starts afresh."""
    choice: _Choice = pickle.loads((home_folder() / _CHOICE).read_bytes())
    return choice.open()


def _adopt(choice: _Choice, identities: Mapping[str, str]) -> None:
    (home_folder() / _CHOICE).write_bytes(pickle.dumps(choice))
    require_same(model_facts(identities), model_facts(_plain_identities(open_replica())))


def _plain_identities(library: Library) -> dict[str, str]:
    """An adapter comes later, with the documents."""
    identities = engine_of(library).models.identities()
    return {role: without_adapter(identity) for role, identity in identities.items()}


def _install(copy: Path) -> None:
    for path in filter(Path.is_file, copy.rename(home_folder() / _LIBRARY).rglob("*")):
        path.chmod(stat.S_IRUSR)
    open_replica().close()  # Its models were chosen before the adapter was there.


def _absolute(source: str) -> str:
    return str(Path(source).resolve()) if Path(source).exists() else source
