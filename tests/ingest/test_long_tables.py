"""A long table has vectors for its distinct wordings, and every row is found by its words."""

import pytest

from stackroom.index.store import open_store
from stackroom.ingest.long_tables import LONG_ROWS
from stackroom.retrieval.fusion import fuse, ranks_of
from tests.stand_ins import HashEmbedder

ROWS = 3 * LONG_ROWS
PARTIES = ("Holt Cranes", "Ostrel", "Quill & Fay")


def table(memo=lambda n: "Rope", rows=ROWS):
    lines = (
        f"2024-01-{1 + n % 28:02},INV-{n:x}f{1000 + n},{PARTIES[n % 3]},{memo(n)},{n}.50\n"
        for n in range(rows)
    )
    return "Date,Invoice,Supplier,Memo,Amount\n" + "".join(lines)


def spelt(number):
    return "".join("bcdfghklmn"[int(digit)] + "a" for digit in str(number))


def test_only_new_wordings_are_embedded_and_every_row_is_found(stocked, models):
    models.embedder.synonyms = {"boat": "dinghi"}
    library = stocked({"ledger.csv": table(lambda n: "Dinghy" if n == 500 else "Rope")})
    assert len(models.embedder.embedded) == 1 + len(PARTIES) + 1  # With the header, and the dinghy.
    assert "Dinghy" in library.search("boat", mode="dense").hits[0].text
    with open_store(library.path) as store:
        assert (store.pending_vectors(), store.vectors.faults([])) == (0, {})
    for n in range(3, ROWS, 37):
        for rerank in True, False:
            (hit,) = library.search(f"invoice {1000 + n}", k=1, rerank=rerank).hits
            assert f"f{1000 + n}\t" in hit.text


@pytest.mark.parametrize(
    ("memo", "rows", "vectors"),
    [
        (lambda n: "Rope", LONG_ROWS, LONG_ROWS),
        (lambda n: f"The {spelt(n)} came late", ROWS, ROWS),
        (lambda n: f"{spelt(n % 24)} {spelt(100 + n // 24)}", ROWS, 24 + 24),
        (lambda n: f"Paid {spelt(n % 24)} for {spelt(100 + n // 24)}", ROWS, 24 + 24),
        (lambda n: "The crane hit a ship" if n == 9 else "The ship hit a crane", ROWS, 3 + 1),
        (lambda n: f"第{n}号绳索" if n != 9 else "第9号柴油", ROWS, 3 + 1),
    ],
    ids=["short", "free text", "names", "a formula", "another order", "Chinese"],
)
def test_what_counts_as_a_new_wording(stocked, models, memo, rows, vectors):
    stocked({"ledger.csv": table(memo, rows)})
    assert len(models.embedder.embedded) == 1 + vectors


def test_each_document_keeps_its_own_vectors(stocked):
    library = stocked({"a.csv": table(), "b.csv": table(rows=ROWS + 1)})
    library.remove("a.csv")
    assert {hit.source.doc for hit in library.search("rope", mode="dense").hits} == {"b.csv"}


def test_the_same_rows_are_pending_later_and_for_another_embedder(stocked, models):
    library = stocked({"ledger.csv": table()}, vectors=False)
    assert library.status().pending_vectors == library.ingest().embedded == 4
    models.embedder = HashEmbedder("hash@2")
    assert library.ingest().embedded == 4


def test_rows_that_tie_on_the_headers_do_not_outvote_the_one_that_is_named():
    by_words = ranks_of([("named", 9.0), *((row, 0.1) for row in range(99))])
    by_sense = ranks_of([*((row, 0.9 - row / 100) for row in range(9)), ("named", 0.7)])
    fused = fuse([(1.0, by_words), (1.0, by_sense)])
    assert max(fused, key=fused.get) == "named"
