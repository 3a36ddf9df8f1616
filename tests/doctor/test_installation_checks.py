import shutil
from dataclasses import replace

import pytest

from stackroom import Library
from stackroom.core.settings import load_settings
from stackroom.doctor import installation
from stackroom.models.installed import list_models
from tests.stand_ins import StandIns


def test_with_no_models_and_no_library_it_says_how_to_get_them(tmp_path):
    with Library(tmp_path / "library") as library:
        checkup = library.doctor()
    checks = {check.name: check for check in checkup.checks}
    assert not checkup.ok
    assert (checks["embedder model"].state, checks["image model"].state) == ("fault", "warning")
    assert "stackroom models import" in checks["embedder model"].advice
    assert checks["OCR"].state == ("ok" if shutil.which("tesseract") else "warning")


def test_a_model_with_sound_files_must_also_run(tmp_path, monkeypatch):
    def broken(query, texts):
        raise OSError("libgomp.so.1: cannot open shared object file")

    settings, models = load_settings(tmp_path), StandIns()
    ready = [replace(info, state="ready") for info in list_models(settings)]
    monkeypatch.setattr(installation, "list_models", lambda settings, verify: ready)
    models.reranker.score = broken
    (fault,) = (c for c in installation.check_models(settings, models) if c.state != "ok")
    assert (fault.name, "libgomp" in fault.detail) == ("reranker model", True)


def test_an_ocr_language_that_this_machine_lacks():
    check = next(installation.check_readers("xyz"))
    assert (check.state, "tesseract-ocr-xyz" in check.advice) == ("warning", True)


@pytest.mark.parametrize(("free", "state"), [(10**6, "fault"), (10**8, "warning"), (10**10, "ok")])
def test_disk(tmp_path, monkeypatch, free, state):
    usage = shutil.disk_usage(tmp_path)._replace(free=free)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    assert [check.state for check in installation.check_disk(tmp_path / "a" / "b")] == [state]
