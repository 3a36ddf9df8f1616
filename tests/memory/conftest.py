import pytest

from tests.memory.archive import FILES, teach


@pytest.fixture
def archive(stocked, models):
    """A library whose reader can answer the questions in `archive.py`."""
    teach(models)
    return stocked(FILES)
