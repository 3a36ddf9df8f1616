from contextlib import ExitStack, contextmanager

import pytest

import stackroom
from tests.files import pdf
from tests.web.client import Tab

FILES = {
    "boats/charter.pdf": pdf(
        ["This charter concerns a tug."],
        ["The Sable Wren is owned by Ulverne Towage.", "The fee is 900 pounds."],
    ),
    "boats/survey.txt": "The Sable Wren was built in 1998. The fee is 75 pounds.",
    "office/payroll.txt": "The harbour pilot is called Zanzibar Quill. The pilot boards at dawn.",
}


@pytest.fixture(autouse=True)
def _models_are_installed(monkeypatch):
    monkeypatch.setattr("stackroom.models.installed.list_models", lambda *args, **options: ())


@pytest.fixture
def harbour(stocked, models):
    models.reader.knows("Ulverne Towage", asked="owns")
    models.reader.knows("1998", asked="built")
    models.reader.knows("Zanzibar Quill", asked="pilot")
    for fee in "900 pounds", "75 pounds":
        models.reader.knows(fee, asked="fee")
    return stocked(FILES)


@pytest.fixture
def serving(library):
    @contextmanager
    def serve(**options):
        with ExitStack() as stack:
            url = stack.enter_context(stackroom.serve(library, port=0, **options))
            yield stack.enter_context(Tab(url))

    return serve


@pytest.fixture
def tab(harbour, serving):
    with serving() as opened:
        yield opened
