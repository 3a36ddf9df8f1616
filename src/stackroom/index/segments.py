"""One immutable faiss file of vectors, followed by its CRC-32.

Every vector is kept in half precision. A large segment also has a sketch of each, of two bits a
dimension (product quantisation). That is twenty times quicker to scan, and picks a shortlist to
score exactly.
"""

import os
import zlib
from pathlib import Path
from typing import Any, cast

import faiss
import numpy as np
from numpy.typing import NDArray

from stackroom.index.lexical import Scored
from stackroom.models.roles import Vectors

Ids = NDArray[np.int64]
Mask = NDArray[np.bool_]

SKETCHED = 16_384  # Fewer vectors than this are scanned exactly, in under 2 ms.
_SHORTLIST = 400
_SHORTLIST_PER_HIT = 4
_CRC_BYTES = 4


class Segment:
    def __init__(self, path: Path) -> None:
        # Plain IO_FLAG_MMAP would read the whole file.
        self._file = cast("faiss.IndexIDMap", faiss.read_index(str(path), faiss.IO_FLAG_MMAP_IFC))
        inner: Any = faiss.downcast_index(self._file.index)
        sketched = isinstance(inner, faiss.IndexRefine)
        self._sketches = inner.base_index if sketched else None
        self._exact = inner.refine_index if sketched else inner
        self.ids: Ids = faiss.vector_to_array(self._file.id_map)

    def search(self, query: Vectors, limit: int, among: Ids | None) -> Scored:
        """The scores are always exact. So is the choice, unless many vectors are eligible."""
        eligible = None if among is None else self.within(among)
        count = len(self.ids) if eligible is None else int(eligible.sum())
        if not count:
            return []
        shortlist = max(_SHORTLIST, _SHORTLIST_PER_HIT * limit)
        if self._sketches is not None and count >= max(SKETCHED, shortlist):
            _, rows = _best(self._sketches, query, shortlist, eligible)
            eligible = np.zeros(len(self.ids), bool)
            eligible[rows] = True
        scores, rows = _best(self._exact, query, min(limit, count), eligible)
        return list(zip(self.ids[rows].tolist(), scores.tolist(), strict=True))

    def within(self, ranges: Ids) -> Mask:
        """Which vectors' ids lie in any of these rows of first and last."""
        ranges = ranges[(ranges[:, 0] <= self.ids[-1]) & (ranges[:, 1] >= self.ids[0])]
        starts = self.ids.searchsorted(ranges[:, 0]).tolist()
        stops = self.ids.searchsorted(ranges[:, 1], "right").tolist()
        inside = np.zeros(len(self.ids), bool)
        for start, stop in zip(starts, stops, strict=True):
            inside[start:stop] = True
        return inside

    def vectors(self) -> Vectors:
        stored: Vectors = self._exact.reconstruct_n(0, len(self.ids))
        return stored


def write_segment(path: Path, ids: Ids, vectors: Vectors) -> None:
    # Half precision needs no training, so a vector scores the same in whichever segment it lies.
    dimensions = vectors.shape[1]
    parts = dimensions if dimensions % 2 else dimensions // 2
    layout = f"PQ{parts}x4fs,Refine(SQfp16)" if len(ids) >= SKETCHED else "SQfp16"
    codes = faiss.index_factory(dimensions, layout, faiss.METRIC_INNER_PRODUCT)
    codes.train(vectors)  # Afresh each time, so that nothing is kept of a removed vector.
    index = faiss.IndexIDMap(codes)
    index.add_with_ids(vectors, ids)
    data = faiss.serialize_index(index).data
    with path.open("wb") as file:
        file.writelines([data, _crc(data)])
        file.flush()
        os.fsync(file.fileno())


def is_intact(path: Path) -> bool:
    """faiss itself would take a changed byte for another number."""
    data = memoryview(path.read_bytes() if path.is_file() else b"")
    return len(data) > _CRC_BYTES and data[-_CRC_BYTES:] == _crc(data[:-_CRC_BYTES])


def _crc(data: memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(_CRC_BYTES, "little")


def _best(index: Any, query: Vectors, limit: int, eligible: Mask | None) -> tuple[Vectors, Ids]:
    options = faiss.SearchParameters()
    if eligible is not None:
        bits = np.packbits(eligible, bitorder="little")
        options.sel = selector = faiss.IDSelectorBitmap(len(bits), faiss.swig_ptr(bits))  # noqa: F841
    scores, rows = index.search(query.reshape(1, -1), limit, params=options)
    return scores[0][rows[0] >= 0], rows[0][rows[0] >= 0]
