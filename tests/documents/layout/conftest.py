import pytest

from tests.documents.layout.drawing import Drawing


@pytest.fixture
def page(tmp_path):
    return Drawing(tmp_path / "drawn.pdf")
