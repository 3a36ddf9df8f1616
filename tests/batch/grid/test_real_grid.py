import datetime
from pathlib import Path

import pytest

from stackroom import Library, run_grid

CONTRACTS = Path(__file__).parents[3] / "sample_corpus" / "corpus" / "contracts"


@pytest.mark.real_models
def test_the_sample_contracts(tmp_path):
    questions = [
        "Does the contract have a change-of-control clause?",
        "When does the contract end?",
        "What is the daily hire?",
    ]
    with Library(tmp_path / "library", profile="compact") as library:
        library.ingest(CONTRACTS.glob("[ct]*[4t].pdf"))
        rows = run_grid(library, questions).rows
    assert {row.doc: [cell.value for cell in row.cells] for row in rows} == {
        "charter-patient-heron-2024.pdf": [False, datetime.date(2024, 9, 30), 1975],
        "charter-sable-wren-2024.pdf": [True, datetime.date(2024, 12, 20), 4300],
        "turbine-supply-agreement.pdf": [True, None, None],
    }
    assert "control of the Supplier passes" in rows[2].cells[0].citations[0].quote
