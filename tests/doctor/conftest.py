import pytest

from stackroom.doctor.results import Check


@pytest.fixture(autouse=True)
def _no_installed_models(monkeypatch, tmp_path):
    monkeypatch.setenv("STACKROOM_MODELS", str(tmp_path / "models"))


@pytest.fixture
def sound_machine(monkeypatch):
    """Leaves the library as the only thing that can be at fault, and spares the time of OCR."""
    for check in ("check_models", "check_readers", "check_disk"):
        monkeypatch.setattr(f"stackroom.doctor.{check}", lambda *_: [Check("machine", "ok", "")])
