"""Making the vectors that are pending. Each batch is published, so the work resumes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from stackroom.core.progress import OnProgress, Progress
from stackroom.index.store import Store
from stackroom.index.vectors import Space
from stackroom.ingest.cutting import Cutter
from stackroom.ingest.long_tables import mark_repeats
from stackroom.models.roles import Models, Vectors

_STEP = 32  # Passages between reports of progress.
_BATCH = 256  # Passages that an interruption can cost.
_NO_IMAGE_MODEL = (
    "The image model is no longer installed, so figures are found by their words. "
    "With it back, `stackroom ingest` makes the missing picture vectors."
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Inputs:
    """One step's texts, or else its pictures."""

    texts: Sequence[str] = ()
    pictures: Sequence[bytes] = ()


EmbedAll = Callable[[Iterator[Inputs]], Iterator[Vectors]]  # In the same order.


def adopt_models(store: Store, models: Models, cutter: Cutter) -> None:
    """Record what makes the vectors. Another embedder needs new passages, but no new parse."""
    if store.record("embedder", models.embedder.identity):
        store.contents.drop_passages()
        recut = set()
        for content, number, title, element in store.contents.all_elements():
            store.contents.add_passages(content, number, element, cutter.cut(element, title))
            recut.add(content)
        for content in recut:
            mark_repeats(store, content)
    if models.image is not None:
        store.record("image", models.image.identity)
    store.vectors.keep_only(store.vector_models())


def embed_pending(
    store: Store, models: Models, on_progress: OnProgress, embed_all: EmbedAll | None = None
) -> int:
    """`embed_all` does the work somewhere else than in this process."""
    maker = store.model_of("image")
    if maker and models.image is None and store.vectors.count_pending("image", maker):
        store.suspend_pictures()  # Or they would be pending for good.
        on_progress(Progress(_NO_IMAGE_MODEL))
    work = [
        (space, model, store.vectors.pending(space, model))
        for space, model in store.vector_models().items()
    ]
    batches = [(space, model, ids) for space, model, due in work for ids in _batches(due, _BATCH)]
    steps = (
        _inputs(store, space, step) for space, _, ids in batches for step in _batches(ids, _STEP)
    )
    results = embed_all(steps) if embed_all else (embed(models, step) for step in steps)
    total = sum(len(pending) for _, _, pending in work)
    done = 0
    for space, model, batch in batches:
        vectors = []
        for step in _batches(batch, _STEP):
            vectors.append(next(results))
            done += len(step)
            on_progress(Progress("Embedding", done, total))
        store.vectors.append(space, model, batch, np.vstack(vectors))
    return done


def embed(models: Models, inputs: Inputs) -> Vectors:
    if inputs.texts:
        return models.embedder.embed_passages(inputs.texts)
    assert models.image is not None
    return models.image.embed_pictures(inputs.pictures)


def _inputs(store: Store, space: Space, ids: list[int]) -> Inputs:
    found = store.passages.get(ids)
    passages = [found[id] for id in ids]
    if space != "image":
        return Inputs(texts=[passage.indexed for passage in passages])
    figures = (store.contents.element(passage.content, passage.element) for passage in passages)
    return Inputs(pictures=[figure.picture for figure in figures if figure.picture])


def _batches(ids: list[int], size: int) -> list[list[int]]:
    return [ids[start : start + size] for start in range(0, len(ids), size)]
