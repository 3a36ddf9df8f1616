"""Segments that have sketches, whose thresholds are lowered here to keep the library small."""

import numpy as np
import pytest

from stackroom.index import segments, vectors
from stackroom.index.store import open_store
from stackroom.library import engine_of
from tests.files import files_holding

DOCUMENTS, ROWS = 12, 60


@pytest.fixture
def large(stocked, monkeypatch):
    monkeypatch.setattr(segments, "SKETCHED", 100)
    monkeypatch.setattr(segments, "_SHORTLIST", 80)
    monkeypatch.setattr(segments, "_SHORTLIST_PER_HIT", 1)
    monkeypatch.setattr(vectors, "_SEALED", 300)
    files = {}
    for n in range(DOCUMENTS):
        # The later a document, the less its rows are like the query "egret".
        marks = " ".join(f"mark{chr(97 + n)}{letter}x" for letter in "bcdfghjklmnp"[: n + 1])
        rows = "".join(f"egret {marks},{row}\n" for row in range(ROWS))
        files[f"{n:02}.md"] = f"---\ndate: {2000 + n}-06-01\n---\nAn egret stood in the reeds.\n\n"
        files[f"{n:02}.md"] += "|Bird|Count|\n|-|-|\n" + rows.replace(",", "|")
    return stocked(files)


def nearest(library, **filters):
    """The documents of the 40 nearest rows, before a search folds the like ones together."""
    with engine_of(library).retriever(**filters) as retriever:
        view = retriever.view
        ids = [id for id, _ in retriever._indexes.dense("egret", "table", view.contents, 40)]
        passages = view.store.passages.get(ids)
        assert {passage.kind for passage in passages.values()} == {"table"}
        return [view.names(passages[id].content)[0].doc for id in ids]


def test_the_layout_follows_the_size_and_finds_the_nearest(tmp_path):
    random = np.random.default_rng(0)
    centres = random.normal(size=(20, 64))
    points = centres[random.integers(20, size=20_050)] + random.normal(size=(20_050, 64)) + 2
    points = (points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.float32)
    queries, points = points[:50], points[50:]
    for count, least in ((segments.SKETCHED - 1, 0.99), (len(points), 0.95)):
        segments.write_segment(tmp_path / str(count), 2 * np.arange(count), points[:count])
        segment = segments.Segment(tmp_path / str(count))
        assert (segment.sketches is not None) == (count >= segments.SKETCHED)
        shares = []
        for query in queries:
            ids, scores = map(np.array, zip(*segment.search(query, 10, None), strict=True))
            assert scores == pytest.approx(points[ids // 2] @ query, abs=1e-3)
            shares.append(np.isin(ids // 2, np.argsort(points[:count] @ query)[-10:]).mean())
        assert np.mean(shares) >= least


@pytest.mark.parametrize(
    ("options", "allowed"),
    [
        ({"doc": "11.md"}, {11}),
        ({"doc": ["1?.md", "09.md"]}, {9, 10, 11}),
        ({"after": "2007"}, {8, 9, 10, 11}),
        ({"after": "2003", "before": "2010", "doc": "0*"}, {4, 5, 6, 7, 8, 9}),
    ],
)
def test_a_filter_gets_its_fill_of_hits_though_others_are_nearer(large, options, allowed):
    with open_store(large.path) as store:
        assert any(s.sketches for s in store.vectors._segments("table", "hash@1", None))
    found = nearest(large, **options)
    assert len(found) == 40
    assert found[0] == f"{min(allowed):02}.md"
    assert set(found) <= {f"{n:02}.md" for n in allowed}


def test_a_removal_leaves_no_vector_and_the_rest_as_they_were(large):
    large.remove("00.md")
    assert nearest(large)[:10] == ["01.md"] * 10
    assert files_holding(large, "markabx") == []
    with open_store(large.path) as store:
        held = [id for s in store.vectors._segments("table", "hash@1", None) for id in s.ids]
        assert len(held) == len(store.passages.get(map(int, held))) == (DOCUMENTS - 1) * (ROWS + 1)
        assert (store.vectors.faults([]), store.pending_vectors()) == ({}, 0)


def test_sketches_kept_from_an_earlier_file_of_that_name_are_not_used(tmp_path, monkeypatch):
    monkeypatch.setattr(segments, "SKETCHED", 100)
    monkeypatch.setattr(segments, "_SHORTLIST", 10)
    for seed in range(2):
        points = np.random.default_rng(seed).normal(size=(700, 33)).astype(np.float32)
        segments.write_segment(tmp_path / "1.faiss", np.arange(700), points)
        assert segments.Segment(tmp_path / "1.faiss").search(points[7], 1, None)[0][0] == 7


def test_adding_a_document_rewrites_no_sealed_segment(large, stocked):
    largest = max(large.path.glob("vectors/*"), key=lambda path: path.stat().st_size)
    stocked({"new.csv": "Bird,Count\n" + "".join(f"tern,{row}\n" for row in range(600))})
    assert largest.exists()
