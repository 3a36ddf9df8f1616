from pathlib import Path

import pytest

from stackroom import Library, run_grid

CONTRACTS = Path(__file__).parents[2] / "sample_corpus" / "corpus" / "contracts"


@pytest.mark.real_models
def test_the_compact_profile_does_plain_look_ups(tmp_path):
    questions = ["Who is the owner of the vessel?"]
    with Library(tmp_path / "library", profile="compact") as library:
        library.ingest(CONTRACTS.glob("[ct]*[4t].pdf"))
        _, wren, turbines = run_grid(library, questions).rows
    assert (wren.cells[0].status, wren.cells[0].value) == ("answered", "Ulverne Towage Ltd")
    assert "is owned by Ulverne Towage" in wren.cells[0].citations[0].quote
    assert turbines.cells[0].status == "not_found"
