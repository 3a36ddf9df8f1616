"""Making the vectors that are pending. Each batch is published, so the work resumes."""

import numpy as np

from stackroom.core.progress import OnProgress, Progress
from stackroom.index.store import Store
from stackroom.index.vectors import SPACES, Space
from stackroom.ingest.cutting import Cutter
from stackroom.models.roles import Models, Vectors

_STEP = 32  # Passages between reports of progress.
_BATCH = 256  # Passages that an interruption can cost.


def adopt_models(store: Store, models: Models, cutter: Cutter) -> None:
    """Record what makes the vectors. Another embedder needs new passages, but no new parse."""
    if store.record("embedder", models.embedder.identity):
        store.contents.drop_passages()
        for content, number, title, element in store.contents.all_elements():
            store.contents.add_passages(content, number, element, cutter.cut(element, title))
    if models.image is not None:
        store.record("image", models.image.identity)
    for space in SPACES:
        if model := store.model_of(space):
            store.vectors.keep_only(space, model)
    store.vectors.sweep()


def embed_pending(store: Store, models: Models, on_progress: OnProgress) -> int:
    work = [
        (space, model, store.vectors.pending(space, model))
        for space in SPACES
        if (model := store.model_of(space)) and (space != "image" or models.image is not None)
    ]
    total = sum(len(pending) for _, _, pending in work)
    done = 0
    for space, model, pending in work:
        for batch in _batches(pending, _BATCH):
            vectors = []
            for ids in _batches(batch, _STEP):
                vectors.append(_embed(store, models, space, ids))
                done += len(ids)
                on_progress(Progress("Embedding", done, total))
            store.vectors.append(space, model, batch, np.vstack(vectors))
    return done


def _embed(store: Store, models: Models, space: Space, ids: list[int]) -> Vectors:
    found = store.passages.get(ids)
    passages = [found[id] for id in ids]
    if space != "image":
        return models.embedder.embed_passages([passage.indexed for passage in passages])
    assert models.image is not None
    figures = (store.contents.element(passage.content, passage.element) for passage in passages)
    return models.image.embed_pictures([figure.picture for figure in figures if figure.picture])


def _batches(ids: list[int], size: int) -> list[list[int]]:
    return [ids[start : start + size] for start in range(0, len(ids), size)]
