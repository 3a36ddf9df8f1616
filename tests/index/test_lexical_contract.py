"""What every lexical back end must do."""

import math
import os
import random
import shutil
import string
from contextlib import ExitStack, closing
from typing import get_args

import pytest

from stackroom.core.errors import LibraryError
from stackroom.core.results import Backend
from stackroom.index.lexical.backend import LexicalQuery
from stackroom.index.lexical.opening import open_lexical
from tests.index.backends import found, passage, query, require_lucene, run, start

HARBOUR = [
    passage(1, "The export cable failed in March.", content=10),
    passage(2, "Cable for export was ordered.", content=10, kind="table"),
    passage(3, "The harbour dues rose.", content=20),
    passage(4, "Cable, cable and more cable.", content=30, kind="figure"),
]


@pytest.fixture(params=get_args(Backend))
def backend(request):
    if request.param == "lucene":
        require_lucene()
    return request.param


@pytest.fixture
def opened(tmp_path, backend):
    with ExitStack() as stack:
        yield lambda write=False: stack.enter_context(
            closing(open_lexical(tmp_path, backend, write=write))
        )


@pytest.fixture
def index(opened):
    return opened(write=True)


@pytest.fixture
def harbour(index):
    index.add(HARBOUR)
    return index


def purge(index, passages, *removed):
    kept = {p.id: p for p in passages if not any(a <= p.id <= b for a, b in removed)}
    index.purge(removed, lambda ids: {id: kept[id] for id in ids if id in kept})


def size(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def test_a_missing_folder_reads_as_an_empty_index_and_is_not_created(opened, tmp_path):
    index = opened()
    assert (index.last_id(), index.frequency("cabl"), found(index, "cable")) == (0, 0, [])
    assert not list(tmp_path.iterdir())


def test_an_index_with_nothing_added_is_empty(index, opened):
    assert (opened().last_id(), found(index, "cable")) == (0, [])


def test_what_is_added_is_there_for_the_next_reader(harbour, opened):
    harbour.add([passage(2**40, "Dredging", content=2**41, context="Port plan")])
    reader = opened()
    assert reader.last_id() == 2**40
    assert found(reader, "port", contents=[2**41]) == [2**40]
    assert found(reader, "dues") == [3]


def test_scores_are_bm25(harbour):
    def bm25(count, length, holders):
        idf = math.log(1 + (4 - holders + 0.5) / (holders + 0.5))
        return idf * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * length / 5))

    expected = [
        (2, bm25(1, 5, 3) + bm25(1, 5, 2)),
        (1, bm25(1, 6, 3) + bm25(1, 6, 2)),
        (4, bm25(3, 5, 3)),
    ]
    assert harbour.search(query("cable", "export"), 10) == [
        (id, pytest.approx(score, rel=1e-5)) for id, score in expected
    ]


def test_the_limit_keeps_the_best(harbour):
    assert found(harbour, "cable", limit=2) == [4, 2]


def test_a_query_with_no_terms_finds_nothing(harbour):
    assert found(harbour) == found(harbour, kind="text", contents=[10]) == []


def test_a_phrase_needs_its_words_together_and_in_order(harbour):
    assert found(harbour, "export cable") == [1]
    assert found(harbour, "cable export") == []
    assert found(harbour, "cable cable") == [4]


def test_required_phrases_choose_and_optional_ones_rank(harbour):
    assert found(harbour, required=["export"]) == [2, 1]
    assert found(harbour, "march", "harbour", required=["export"]) == [1, 2]
    assert found(harbour, required=["export", "was ordered"]) == [2]
    assert found(harbour, "cable", required=["absent"]) == []


def test_filters_apply_before_the_limit_and_leave_scores_alone(harbour):
    scores = dict(harbour.search(query("cable"), 10))
    assert harbour.search(query("cable", kind="text"), 1) == [(1, scores[1])]
    assert harbour.search(query("cable", contents={10, 20}), 1) == [(2, scores[2])]
    assert found(harbour, "cable", kind="figure", contents=[10]) == []
    assert found(harbour, "cable", contents=[]) == []


def test_a_filter_may_name_tens_of_thousands_of_contents(harbour):
    assert found(harbour, "cable", "dues", contents=frozenset(range(11, 80_000))) == [3, 4]


def test_a_query_may_have_thousands_of_phrases(harbour):
    assert found(harbour, *(f"{n} {n + 1}" for n in range(2_000)), "dues") == [3]


def test_no_term_is_syntax(harbour):
    for term in ("*", "cab*", "cabl~", "kind:text", '"', "(", "/c.*/", "cabl export", ""):
        assert harbour.search(LexicalQuery(optional=((term,),)), 10) == []


@pytest.mark.parametrize(
    "words", ["INV-2024-0071", "12.3(b)", "AT&T", "Café", "电缆", "𠮷野", "ναός"]
)
def test_identifiers_and_other_scripts_match(harbour, words):
    harbour.add([passage(5, f"See {words} here"), passage(6, "0071 12 T 缆电 𠮟野")])
    assert found(harbour, words) == [5]


@pytest.mark.parametrize(
    "word", ["x" * 127, "x" * 255, "x" * 300, "𐐨" * 200, "x" * 40_000], ids=len
)
def test_a_long_term_matches_itself_only(index, word):
    index.add([passage(1, f"before {word} after"), passage(2, f"before {word}z after")])
    assert found(index, word) == found(index, f"before {word} after") == [1]
    assert index.frequency(word) == 0.5


def test_an_enormous_term_costs_no_other(index):
    index.add([passage(1, f"before {'x' * 2_000_000} after")])
    assert found(index, required=["before", "after"]) == [1]
    assert found(index, "before after") == []


def test_frequency_is_a_share_of_passages(harbour):
    harbour.add([passage(5, "")])
    assert [harbour.frequency(term) for term in ("cabl", "harbour", "absent")] == [0.6, 0.2, 0]
    assert harbour.last_id() == 5


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError])
def test_an_interrupted_add_adds_nothing(harbour, opened, failure):
    def interrupted():
        yield passage(5, "dredging")
        raise failure

    with pytest.raises(failure):
        harbour.add(interrupted())
    assert harbour.last_id() == opened().last_id() == 4
    harbour.add([passage(6, "piling")])
    assert found(opened(), "dredging", "piling") == [6]


def test_purge_leaves_no_term_in_any_file_or_statistic(index, opened, tmp_path, backend):
    # One passage in a hundred, which Lucene would not think worth a merge. Terms are stored
    # compressed, so their absence shows in the files' size: these cannot fit in 30 kB.
    noise = "".join(random.Random(0).choices(string.ascii_lowercase + " ", k=60_000))
    passages = [passage(id, "cable " * (1 + id % 3) + str(id)) for id in range(1, 201)]
    passages[49] = passage(50, f"cable secret {noise}")
    index.add(passages[:100])
    index.add(passages[100:])
    assert size(tmp_path / backend) > 30_000
    purge(index, passages, (50, 50))
    assert size(tmp_path / backend) < 15_000

    (tmp_path / "fresh").mkdir()
    with closing(open_lexical(tmp_path / "fresh", backend, write=True)) as fresh:
        fresh.add(passages[:49] + passages[50:])
        expected = dict(fresh.search(query("cable"), 300))
    for view in (index, opened()):
        assert (view.frequency("secret"), view.frequency("cabl")) == (0, 1)
        assert dict(view.search(query("cable"), 300)) == pytest.approx(expected)


def test_purge_takes_many_ranges_and_can_be_repeated(index):
    passages = [passage(id, "cable") for id in range(1, 2_401)]
    index.add(passages)
    for _ in range(2):
        purge(index, passages, (0, 0), *((id, id) for id in range(2, 2_401, 2)), (9_000, 9_005))
        assert sorted(found(index, "cable", limit=3_000)) == list(range(1, 2_400, 2))
        assert index.last_id() == 2_399


def test_an_index_purged_of_everything_is_empty_and_usable(harbour):
    purge(harbour, HARBOUR, (1, 4))
    assert (harbour.last_id(), harbour.frequency("cabl"), found(harbour, "cable")) == (0, 0, [])
    harbour.add([passage(5, "cable")])
    assert found(harbour, "cable") == [5]


def test_a_reader_keeps_its_view_through_a_purge(harbour, opened):
    reader = opened()
    purge(harbour, HARBOUR, (3, 3))
    assert (found(reader, "dues"), found(opened(), "dues")) == ([3], [])


def test_readers_work_during_a_write_and_killing_it_loses_nothing(
    harbour, opened, tmp_path, backend
):
    script = """
        def stalling():
            # Enough distinct terms to make the writer spill a segment to disk.
            for id in range(6, 606):
                yield passage(id, " ".join(str(id * 1000 + n) for n in range(1000)))
            print("writing", flush=True)
            input()

        index = open_lexical(path, backend, write=True)
        index.add([passage(5, "committed")])
        index.add(stalling())
    """
    with start(script, tmp_path, backend) as writer:
        assert writer.stdout.readline() == "writing\n"
        assert found(opened(), "committed", "6000") == [5]
        writer.kill()
    left = size(tmp_path / backend)

    index = opened(write=True)
    assert index.last_id() == 5
    index.add([passage(6, "resumed")])
    assert sorted(found(opened(), "dues", "committed", "resumed", "6000")) == [3, 5, 6]
    assert size(tmp_path / backend) < left / 10


@pytest.mark.skipif(not shutil.which("setpriv"), reason="needs setpriv")
def test_a_read_only_folder_can_be_searched(harbour, tmp_path, backend):
    for path in [*(tmp_path / backend).iterdir(), tmp_path / backend]:
        path.chmod(0o555)
    script = """
        assert not os.access(path / backend, os.W_OK)
        index = open_lexical(path, backend, write=False)
        print(found(index, "dues"))
        index.close()
    """
    bound_by_permissions = [] if os.geteuid() else ["setpriv", "--bounding-set=-dac_override"]
    assert run(script, tmp_path, backend, under=bound_by_permissions) == "[3]\n"


@pytest.mark.parametrize("write", [False, True])
@pytest.mark.parametrize("damage", ["truncated", "overwritten", "largest deleted"])
def test_damage_is_named_with_its_cure(opened, tmp_path, backend, damage, write):
    with closing(open_lexical(tmp_path, backend, write=True)) as index:
        index.add(passage(id, f"cable {id}") for id in range(1, 1_000))
    files = sorted((tmp_path / backend).iterdir(), key=lambda file: file.stat().st_size)
    if damage == "largest deleted":
        files[-1].unlink()
    else:
        for file in files:
            data = file.read_bytes()
            file.write_bytes(data[: len(data) // 2] if damage == "truncated" else b"?" * len(data))
    with pytest.raises(LibraryError, match="Cannot use the lexical index") as error:
        found(opened(write), "cable")
    assert "stackroom doctor --rebuild" in str(error.value)
