import pytest

from tests.documents.pages.drawing import Drawing


@pytest.fixture
def page(tmp_path):
    return Drawing(tmp_path / "drawn.pdf")
