import pytest

from stackroom import InputError
from stackroom.core.settings import load_settings


def test_arguments_come_before_the_environment_and_that_before_the_file(tmp_path, monkeypatch):
    (tmp_path / "stackroom.toml").write_text(
        'profile = "standard"\n[models]\nchat = "a/a"\nreader = "a/a"\nimage = "./clip"\n'
    )
    assert load_settings(tmp_path).profile == "standard"
    monkeypatch.setenv("STACKROOM_LIBRARY", str(tmp_path))
    monkeypatch.setenv("STACKROOM_PROFILE", "compact")
    monkeypatch.setenv("STACKROOM_CHAT_MODEL", "b/b")
    monkeypatch.setenv("STACKROOM_READER_MODEL", "b/b")
    settings = load_settings(models={"chat": "c/c"})
    assert settings.profile == "compact"
    assert settings.models == {"chat": "c/c", "reader": "b/b", "image": str(tmp_path / "clip")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("profile = compact", "line 1"),
        ('profil = "compact"', "'profil'"),
        ("profile = 3", "must be a string"),
        ('[models]\nchatt = "a/a"', "Unknown model role 'chatt'"),
    ],
)
def test_a_faulty_file_is_named_with_its_fault(tmp_path, text, message):
    (tmp_path / "stackroom.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_settings(tmp_path)
