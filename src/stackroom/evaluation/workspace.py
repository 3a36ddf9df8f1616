"""The folder in which one set's library, checkpoints and model calls are kept between runs."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from stackroom.core.checksums import code_version
from stackroom.core.errors import InputError
from stackroom.core.settings import PathLike
from stackroom.evaluation.question_set import QuestionSet
from stackroom.library import Library, engine_of, library_on
from stackroom.models.cache import Cache, CachedModels, digest


def workspace(work_dir: PathLike, question_set: QuestionSet) -> Path:
    name = f"{question_set.name}-{digest(str(question_set.corpus))[:8]}"
    folder = Path(work_dir).expanduser() / name
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make {folder}: {error.strerror}. Use --work-dir.") from error
    return folder


@contextmanager
def remembering(library: Library, folder: Path) -> Iterator[Library]:
    """A twin whose models answer from the folder's record of earlier calls."""
    engine = engine_of(library)
    with closing(Cache(folder / "cache.sqlite")) as cache:
        models = CachedModels(engine.models, cache, code_version("models/runtimes"))
        yield library_on(engine.using(models))
