"""One immutable faiss file of vectors."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import faiss
import numpy as np
from numpy.typing import NDArray

from stackroom.index.lexical import Scored
from stackroom.models.roles import Vectors

Ids = NDArray[np.int64]


class Segment:
    def __init__(self, path: Path) -> None:
        # Plain IO_FLAG_MMAP would read the whole file.
        self._index = cast("faiss.IndexIDMap", faiss.read_index(str(path), faiss.IO_FLAG_MMAP_IFC))

    def search(self, query: Vectors, limit: int, among: Sequence[int] | None) -> Scored:
        options = faiss.SearchParameters()
        if among is not None:
            options.sel = selector = faiss.IDSelectorBatch(np.array(among, np.int64))  # noqa: F841
        limit = min(limit, self._index.ntotal)
        scores, ids = self._index.search(query.reshape(1, -1), limit, params=options)
        return [(int(id), float(s)) for id, s in zip(ids[0], scores[0], strict=True) if id >= 0]

    def rows(self) -> tuple[Ids, Vectors]:
        stored = self._index.index
        return faiss.vector_to_array(self._index.id_map), stored.reconstruct_n(0, stored.ntotal)


def write_segment(path: Path, ids: Ids, vectors: Vectors) -> None:
    # Half precision needs no training, so a vector scores the same in whichever segment it lies.
    codes = faiss.IndexScalarQuantizer(
        vectors.shape[1], faiss.ScalarQuantizer.QT_fp16, faiss.METRIC_INNER_PRODUCT
    )
    index = faiss.IndexIDMap(codes)
    index.add_with_ids(vectors, ids)
    with path.open("wb") as file:
        file.write(faiss.serialize_index(index).data)
        file.flush()
        os.fsync(file.fileno())
