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


@pytest.fixture
def no_sockets(monkeypatch):
    for name in ("socket", "getaddrinfo", "gethostbyname"):
        monkeypatch.setattr(f"socket.{name}", lambda *args: pytest.fail("used the network"))


@pytest.mark.parametrize("host", ["localhost:8080", "LOCALHOST", "127.0.0.1:1", "[::1]:8080"])
def test_a_server_on_this_machine_needs_no_permission(tmp_path, host, no_sockets):
    (tmp_path / "stackroom.toml").write_text(f'chat_url = "http://{host}/v1"')
    assert load_settings(tmp_path).chat_url == f"http://{host}/v1"


@pytest.mark.parametrize("host", ["192.0.2.1", "localhost.invalid", "127.0.0.1.invalid"])
def test_another_machine_needs_the_users_own_permission(tmp_path, host, monkeypatch, no_sockets):
    url = f"https://{host}/v1"
    monkeypatch.setenv("STACKROOM_ALLOW_REMOTE_CHAT", "false")
    with pytest.raises(InputError, match="--allow-remote-chat"):
        load_settings(tmp_path, chat_url=url)
    assert load_settings(tmp_path, chat_url=url, allow_remote_chat=True).chat_url == url
    monkeypatch.setenv("STACKROOM_ALLOW_REMOTE_CHAT", "1")
    monkeypatch.setenv("STACKROOM_CHAT_URL", url)
    assert load_settings(tmp_path).chat_url == url

    for text in (f'chat_url = "{url}"', "allow_remote_chat = true"):
        (tmp_path / "stackroom.toml").write_text(text)
        with pytest.raises(InputError, match="on this machine only"):
            load_settings(tmp_path, allow_remote_chat=True)


@pytest.mark.parametrize(
    "url", ["localhost:8080", "http://", "http://localhost:x", "http://me:sesame@localhost"]
)
def test_a_malformed_address_is_refused_and_not_repeated(tmp_path, url, no_sockets):
    with pytest.raises(InputError, match="must look like") as refusal:
        load_settings(tmp_path, chat_url=url, allow_remote_chat=True)
    assert "sesame" not in str(refusal.value)
