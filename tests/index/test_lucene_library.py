"""A whole library on Lucene."""

import json
import shutil

import pytest

from stackroom import LibraryError
from stackroom.index.store import open_store
from tests.files import docs
from tests.index.backends import require_lucene, run

FILES = {
    "fault.txt": "The export cable was cut by an anchor. Invoice INV-2024-0071 covers the repair.",
    "orders/spares.md": "Spare cable for export was ordered from the qzjxkvwmb works.",
    "orders/prices.csv": "Item,Price\nCable,120\nBuoy,45\n",
}


@pytest.fixture(autouse=True)
def _lucene():
    require_lucene()


def lexical(library, query, **options):
    return docs(library, query, mode="lexical", **options)


def indexes(library):
    return [name for name in ("lucene", "tantivy") if (library.path / name).exists()]


def test_search_and_its_filters(stocked):
    library = stocked(FILES, lexical="lucene")
    assert (library.status().lexical, library.status().warnings) == ("lucene", ())
    assert indexes(library) == ["lucene"]
    assert docs(library, "what cut the cable?")[0] == "fault.txt"
    assert lexical(library, "INV-2024-0071") == lexical(library, '"export cable"') == ["fault.txt"]
    assert lexical(library, "cable", kind="table") == ["orders/prices.csv"]
    assert lexical(library, "export", doc="orders/*") == ["orders/spares.md"]


@pytest.mark.parametrize("how", ["remove", "delete the file"])
def test_a_document_that_goes_leaves_no_trace(stocked, folder, how):
    def holding():
        # Lucene drops the letters that a term shares with the one before it.
        files = [path for path in library.path.rglob("*") if path.is_file()]
        return {path.parent.name for path in files if b"jxkvwmb" in path.read_bytes()}

    library = stocked(FILES, lexical="lucene")
    assert "lucene" in holding()
    if how == "remove":
        library.remove("orders/spares.md")
    else:
        (folder / "orders/spares.md").unlink()
        library.ingest()
    assert not holding()
    assert lexical(library, "qzjxkvwmb export") == ["fault.txt"]


def test_changing_back_end_parses_nothing_and_finds_the_same(stocked):
    library = stocked(FILES)
    expected = library.search("export cable price").hits
    for backend in ("lucene", "tantivy"):
        result = library.ingest(lexical=backend)
        assert (result.parsed, result.embedded, result.warnings) == (0, 0, ())
        library.ingest()
        assert indexes(library) == [backend]
        assert library.search("export cable price").hits == expected


def test_a_damaged_index_is_cured_as_its_message_says(stocked):
    library = stocked(FILES, lexical="lucene")
    next((library.path / "lucene").glob("segments_*")).write_bytes(b"damaged")
    with pytest.raises(LibraryError, match="stackroom doctor --rebuild"):
        library.search("cable")
    library.doctor(rebuild=True)
    assert lexical(library, "anchor") == ["fault.txt"]


def test_without_java_a_library_stays_on_tantivy_or_can_go_back_to_it(stocked, tmp_path):
    script = """
        from stackroom import Library, LibraryError
        from tests.stand_ins import StandIns

        library = Library(path)
        from stackroom.library import engine_of, library_on
        library = library_on(engine_of(library).using(StandIns()))
        try:
            library.ingest(lexical="lucene")
        except LibraryError as error:
            assert "needs Java 21" in str(error)
            if backend == "lucene":
                library.ingest(lexical="tantivy")
        print(library.status().lexical, len(library.search("anchor", mode="lexical").hits))
    """
    for backend in ("tantivy", "lucene"):
        library = stocked(FILES, lexical=backend)
        assert run(script, library.path, backend, env={"JAVA_HOME": str(tmp_path)}) == "tantivy 1\n"


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_nothing_connects_prints_or_imports_a_model_library(stocked, tmp_path):
    script = """
        from stackroom import Library
        from stackroom.cli import main
        from tests.stand_ins import StandIns

        from stackroom.engine import Engine

        Engine.models = StandIns()
        Library(path).ingest(lexical="lucene")
        Library(path).remove("orders/spares.md")
        main(["search", "export", "-L", str(path), "--json"], standalone_mode=False)
        assert not {"torch", "transformers", "openai"} & set(sys.modules)
    """
    library, log = stocked(FILES), tmp_path / "calls"
    watched = "trace=execve,connect,sendto,sendmsg,sendmmsg,listen"
    strace = ["strace", "--follow-forks", "--seccomp-bpf", "-e", watched, "-o", log]
    output = run(script, library.path, under=strace, env={"OPENAI_API_KEY": None})
    assert json.loads(output)["hits"][0]["source"]["doc"] == "fault.txt"
    with open_store(library.path) as store:
        assert store.backend == "lucene"

    calls = log.read_text().splitlines()
    assert any("execve(" in call and "java" in call for call in calls)
    # Java asks the C library for the user's name, which tries the local name cache's socket file.
    outward = [call for call in calls if "(" in call and "execve(" not in call]
    assert [call for call in outward if "/nscd/socket" not in call] == []
