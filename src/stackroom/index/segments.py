"""One immutable file of vectors.

It holds a faiss index of them all, in half precision. In a large segment a second index and its
length follow: a sketch of each vector, of two bits a dimension (product quantisation), which is
twenty times quicker to scan and picks a shortlist to score exactly. A CRC-32 ends the file.
"""

import os
import zlib
from functools import lru_cache
from pathlib import Path
from typing import cast

import faiss
import numpy as np
from numpy.typing import NDArray

from stackroom.index.checksums import seems_intact
from stackroom.index.lexical.backend import Scored
from stackroom.models.roles import Vectors

Ids = NDArray[np.int64]
Mask = NDArray[np.bool_]

SKETCHED = 16_384  # Fewer vectors than this are scanned exactly, in under 2 ms.
_SHORTLIST = 400
_SHORTLIST_PER_HIT = 4
_LENGTH_BYTES = 8
_CRC_BYTES = 4
_KEPT_SKETCHES = 64  # Enough for five million vectors, in 500 MB.


class Segment:
    """Raises OSError, RuntimeError or ValueError if the file is missing or makes no sense."""

    def __init__(self, path: Path, *, exact: bool = False) -> None:
        if not (exact or seems_intact(path, is_intact)):
            raise RuntimeError("the file fails its checksum")
        # Mapped here, since on Windows faiss can open only paths in the local code page.
        self._mapped = np.memmap(path, np.uint8, "r")
        start, length = faiss.swig_ptr(self._mapped), len(self._mapped)
        reader = faiss.ZeroCopyIOReader(start, length)  # type: ignore[attr-defined]
        self._file = cast("faiss.IndexIDMap", faiss.read_index(reader))
        self._exact = self._file.index
        self.ids: Ids = faiss.vector_to_array(self._file.id_map)
        exact = exact or len(self.ids) < SKETCHED
        self.sketches = None if exact else _sketches(path, _ending(path))

    def search(self, query: Vectors, limit: int, among: Ids | None) -> Scored:
        """The scores are always exact. So is the choice, unless many vectors are eligible."""
        eligible = None if among is None else self.within(among)
        count = len(self.ids) if eligible is None else int(eligible.sum())
        if not count:
            return []
        shortlist = max(_SHORTLIST, _SHORTLIST_PER_HIT * limit)
        if self.sketches is not None and count >= max(SKETCHED, shortlist):
            _, rows = _best(self.sketches, query, shortlist, eligible)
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
    exact = faiss.index_factory(vectors.shape[1], "IDMap,SQfp16", faiss.METRIC_INNER_PRODUCT)
    exact.add_with_ids(vectors, ids)
    data = bytearray(faiss.serialize_index(exact).data)
    if len(ids) >= SKETCHED:
        sketches = faiss.serialize_index(_sketched(vectors)).data
        data += bytes(sketches) + len(sketches).to_bytes(_LENGTH_BYTES, "little")
    with path.open("wb") as file:
        file.writelines([data, _crc(memoryview(data))])
        file.flush()
        os.fsync(file.fileno())


def is_intact(path: Path) -> bool:
    """faiss itself would take a changed byte for another number."""
    data = memoryview(path.read_bytes() if path.is_file() else b"")
    return len(data) > _CRC_BYTES and data[-_CRC_BYTES:] == _crc(data[:-_CRC_BYTES])


def _crc(data: memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(_CRC_BYTES, "little")


def _sketched(vectors: Vectors) -> faiss.Index:
    dimensions = vectors.shape[1]
    parts = dimensions if dimensions % 2 else dimensions // 2
    index = faiss.IndexPQFastScan(dimensions, parts, 4, faiss.METRIC_INNER_PRODUCT)
    # A third of the time of faiss's defaults, which were most of a removal, for 3% more error.
    index.pq.cp.niter, index.pq.cp.max_points_per_centroid = 10, 128
    index.train(vectors)  # Afresh each time, so that nothing is kept of a removed vector.
    index.add(vectors)
    return index


def _ending(path: Path) -> bytes:
    with path.open("rb") as file:
        file.seek(-_LENGTH_BYTES - _CRC_BYTES, os.SEEK_END)
        return file.read()


@lru_cache(maxsize=_KEPT_SKETCHES)
def _sketches(path: Path, ending: bytes) -> faiss.Index:
    """faiss cannot map these, and reading them takes longer than a search, so they are kept.

    The ending's checksum tells this file from an earlier one of the same name.
    """
    length = int.from_bytes(ending[:_LENGTH_BYTES], "little")
    with path.open("rb") as file:
        file.seek(-min(length + len(ending), path.stat().st_size), os.SEEK_END)
        return faiss.deserialize_index(np.frombuffer(file.read(), np.uint8))


def _best(
    index: faiss.Index, query: Vectors, limit: int, eligible: Mask | None
) -> tuple[Vectors, Ids]:
    options = faiss.SearchParameters()
    if eligible is not None:
        bits = np.packbits(eligible, bitorder="little")
        options.sel = selector = faiss.IDSelectorBitmap(len(bits), faiss.swig_ptr(bits))  # noqa: F841
    scores, rows = index.search(query.reshape(1, -1), limit, params=options)
    return scores[0][rows[0] >= 0], rows[0][rows[0] >= 0]
