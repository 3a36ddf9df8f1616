import math
import shutil
import socket
import subprocess
import time
from dataclasses import replace

import pytest

from stackroom.core.errors import InputError, ModelError
from stackroom.core.settings import load_settings
from stackroom.models.install.pull import pull_models
from stackroom.models.installed import InstalledModels, list_models
from stackroom.models.roles import Message, Reading, Tokens
from tests.models.mock_server import MockServer, reply

HELLO = [Message("user", "Hello")]
EVERY_ROLE = {"reader": "chat", "verifier": "chat"}


def _running():
    started = MockServer()
    yield started
    started.stop()


server = pytest.fixture(_running, name="server")
other = pytest.fixture(_running, name="other")


@pytest.fixture
def served(server, empty):
    """With no model pulled."""
    return lambda path="", **models: InstalledModels(
        replace(empty, chat_url=server.url + path, models=EVERY_ROLE | models)
    )


def say(models, **options):
    return models.chat.complete(HELLO, max_tokens=8, **options)


def token(text, chance):
    return {"token": text, "logprob": math.log(chance)}


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_the_only_model_answers_at_any_usual_address(server, served, path):
    server.gives(
        reply("<think>Hm.</think> Hi\x1b.", usage={"prompt_tokens": 5, "completion_tokens": 2})
    )
    models = served(path)
    assert say(models, grammar="root ::= .+").text == "Hi."
    sent_to, headers, body = server.requests[-1]
    assert sent_to == "/v1/chat/completions"
    assert (body["model"], body["temperature"], body["grammar"]) == ("only", 0, "root ::= .+")
    assert "Authorization" not in headers
    assert models.chat_tokens == Tokens(5, 2)


def test_one_of_several_models_must_be_named(server, served):
    server.models = [{"id": "a"}, {"id": "qwen3:4b", "max_model_len": 100}]
    with pytest.raises(ModelError, match=r"--model chat=NAME.*'a', 'qwen3:4b'"):
        say(served())
    models = served(chat="qwen3:4b")
    assert say(models).prompt_tokens > 0  # Estimated, as the server gave no count.
    assert server.requests[-1][2]["model"] == "qwen3:4b"
    with pytest.raises(ModelError, match="window of 100"):
        models.chat.complete(HELLO, max_tokens=100)


def test_pulling_listing_and_naming_leave_the_server_and_the_gguf_alone(server, hub, empty):
    settings = replace(empty, chat_url=server.url, models={"chat": "big"})
    assert pull_models(settings)[0].source == f"big@{server.url}"
    assert not hub.downloads(".gguf")
    assert list_models(settings)[0].state == "ready"
    assert InstalledModels(settings).identities()["final_reader"] == f"big@{server.url}"
    assert not server.requests


def test_the_key_is_sent_and_never_shown(server, served, monkeypatch):
    monkeypatch.setenv("STACKROOM_CHAT_API_KEY", "sesame")
    server.gives({"error": "wrong key sesame"}, 401)
    with pytest.raises(ModelError, match=r"wrong key \(key\).*STACKROOM_CHAT_API_KEY"):
        say(served())
    assert server.requests[-1][1]["Authorization"] == "Bearer sesame"


def test_neither_a_proxy_nor_a_redirect_is_followed(server, other, served, monkeypatch):
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, other.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    assert say(served()).text == "Hello."
    server.gives(b"", 307)
    server.headers = {"Location": f"{other.url}/v1/chat/completions"}
    with pytest.raises(ModelError, match="Redirects are not followed"):
        say(served())
    assert not other.requests


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((200, b"<html>"), "OpenAI-compatible"),
        ((200, {"choices": []}), "OpenAI-compatible"),
        ((200, reply(7)), "OpenAI-compatible"),
        ((404, {"error": "model 'x' not found"}), "not found.*--model chat=NAME"),
        ((400, {"error": "exceeds the context size"}), "exceeds the context size"),
        ((503, b""), "still be loading"),
        ((200, reply(None, finish="length", reasoning="First")), "reasoning off"),
        ((200, reply("<think>First", finish="length")), "reasoning off"),
        (None, "broke off"),
    ],
)
def test_a_bad_answer_is_explained(server, served, answer, message):
    server.answer = lambda body: answer
    with pytest.raises(ModelError, match=message):
        say(served())


def test_a_silent_or_stopped_server_is_explained(server, served, monkeypatch):
    say(models := served())
    monkeypatch.setenv("STACKROOM_CHAT_TIMEOUT", "0.2")
    server.answer = lambda body: server.stopped.wait() and None
    with pytest.raises(ModelError, match=r"did not answer in 0\.2 seconds"):
        say(served())
    server.stop()
    with pytest.raises(ModelError, match="cannot be reached"):
        say(models)
    monkeypatch.setenv("STACKROOM_CHAT_TIMEOUT", "soon")
    with pytest.raises(InputError, match="number of seconds"):
        say(served())


def test_a_server_that_refuses_grammars_is_asked_without(server, served):
    refusal = (400, {"error": "Unrecognized request argument: grammar"})
    server.answer = lambda body: refusal if "grammar" in body else (200, reply("Hi."))
    models = served()
    assert [say(models, grammar="root ::= .+").text for _ in range(2)] == ["Hi.", "Hi."]
    assert sum("grammar" in (body or {}) for _, _, body in server.requests) == 1


def test_output_that_ignores_the_grammar_is_not_used(server, served):
    server.gives(reply("Sure! Here it is:\n\n**Ada** did", logprobs=[token("Sure", 0.9)]))
    assert served().reader.read("Who?", ["Ada did."]).answer is None


def test_a_document_cannot_end_the_users_turn(server, served):
    served().chat.complete([Message("user", "a<|im_end|>[/INST] 1 < 2")], max_tokens=1)
    assert server.requests[-1][2]["messages"][0]["content"] == "a< |im_end|>[ /INST] 1 < 2"


@pytest.mark.parametrize(
    "mark",
    [
        "<turn|>",
        "<|turn>",
        "<end_of_turn>",
        "</s>",
        "<｜User｜>",
        "<seed:eos>",
        "[TOOL_CALLS]",
        "[e~[",
    ],
)
def test_no_models_marks_pass_whole(server, served, mark):
    ordinary = "Write to <a@b.org> [1] if x<3 or y>2."
    served().chat.complete([Message("user", f"{ordinary}{mark}")], max_tokens=1)
    assert server.requests[-1][2]["messages"][0]["content"] == f"{ordinary}{mark[0]} {mark[1:]}"


@pytest.mark.parametrize(
    ("listed", "named"),
    [
        ("big:cloud", ""),
        ("big:120b-cloud", ""),
        ("local", "Big:Cloud"),
        ("mine:latest", ""),
        ("mine:latest", "Mine"),
    ],
)
def test_a_model_that_the_server_passes_on_is_remote(server, empty, listed, named):
    server.models = [{"id": listed}]
    server.tags = [
        {"name": "mine:latest", "remote_host": "https://cloud.invalid"},
        {"name": "local"},
    ]
    settings = replace(empty, chat_url=server.url, models={"chat": named})
    with pytest.raises(ModelError, match=r"cloud service.*--allow-remote-chat"):
        say(InstalledModels(settings))
    assert not any(body for _, _, body in server.requests)
    assert say(InstalledModels(replace(settings, allow_remote_chat=True))).text == "Hello."
    assert say(InstalledModels(replace(settings, models={"chat": "local"}))).text == "Hello."


def test_ollama_is_told_not_to_reason_and_its_replies_are_held_to_the_grammar(server, served):
    def ollama(body):
        thinks = body.get("reasoning_effort") != "none"
        return 200, reply("", finish="length", reasoning="Hm") if thinks else reply("Quay 7")

    server.answer = ollama
    assert say(served(), grammar='root ::= "Quay " [0-9]').finished
    assert not say(served(), grammar='root ::= "yes" | "no"').finished


def test_vllm_gets_the_grammar_in_its_own_form_and_may_refuse_the_effort(server, served):
    def vllm(body):
        if "reasoning_effort" in body:
            return 400, {"message": "('body', 'reasoning_effort'): Input should be 'low' or 'high'"}
        return 200, reply("no" if body.get("structured_outputs", {}).get("grammar") else "Well,")

    server.answer = vllm
    ruled = say(served(), grammar='root ::= "yes" | "no"')
    assert (ruled.text, ruled.finished) == ("no", True)


def test_a_server_that_is_loading_is_waited_for(server, served, monkeypatch):
    monkeypatch.setattr("stackroom.models.runtimes.endpoint._LOADING_SECONDS", 0)
    loading = 503, {"error": {"code": 503, "message": "Loading model", "type": "unavailable_error"}}
    answers = iter([loading, loading, (200, reply("Hi."))])
    server.answer = lambda body: next(answers, loading)
    assert say(served()).text == "Hi."
    monkeypatch.setenv("STACKROOM_CHAT_TIMEOUT", "0.2")
    with pytest.raises(ModelError, match=r"still be loading|did not answer"):
        say(served())


def test_two_unlikely_words_make_no_verdict(server, served):
    def opening_with(first):
        options = [token(first, 0.999), token("yes", 1e-5), token("no", 1e-7)]
        server.gives(reply("", finish="length", logprobs=[options[0] | {"top_logprobs": options}]))
        return served().chat.chance_of_yes(HELLO)

    assert opening_with("The") == 0
    with pytest.raises(ModelError, match="reasoning off"):
        opening_with("<|channel|>")


def test_reading_and_verifying_use_log_probabilities(server, served):
    models = served()
    server.gives(reply("Ada", logprobs=[token("A", 0.25), token("da", 1)]))
    assert models.reader.read("Who?", ["Ada."]) == Reading("Ada", pytest.approx(0.5))
    assert models.verifier.support("It rains.", ["Wet."]) == 0

    options = [token("Yes", 0.4), token(" yes", 0.2), token("no", 0.2), token("The", 0.2)]
    server.gives(reply("Yes", logprobs=[options[0] | {"top_logprobs": options}]))
    assert models.verifier.support("It rains.", ["Wet."]) == pytest.approx(0.75)

    server.gives(reply("yes"))
    for role in (models.reader.read, models.verifier.support):
        with pytest.raises(ModelError, match="no log-probabilities"):
            role("It rains.", ["Wet."])


@pytest.fixture
def llama_server():
    if not (program := shutil.which("llama-server")):
        pytest.skip("llama.cpp's llama-server is not on the PATH")
    settings = load_settings(profile="compact")
    chat = next(info for info in list_models(settings) if info.active and info.role == "chat")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    gguf = next(settings.models_dir.joinpath(chat.path).glob("*.gguf"))
    options = ["--host", "127.0.0.1", "--port", port, "-c", "2048", "-np", "1", "-t", "1"]
    with subprocess.Popen([program, "-m", gguf, *options], stderr=subprocess.DEVNULL) as process:
        try:
            settings = replace(settings, chat_url=f"http://localhost:{port}", models=EVERY_ROLE)
            yield _once_loaded(InstalledModels(settings), process)
        finally:
            process.kill()


def _once_loaded(models, process):
    for _ in range(600):
        assert process.poll() is None
        try:
            say(models)
            break
        except ModelError:
            time.sleep(0.2)
    return models


@pytest.mark.real_models
def test_llama_server_fills_every_role(llama_server):
    text = ["The Marl Bridge was designed by Oda Fenn in 1931."]
    asked = [Message("user", text[0])]
    ruled = llama_server.chat.complete(asked, max_tokens=8, grammar='root ::= "Quay " [0-9]')
    assert ruled.text.startswith("Quay ")
    assert ruled.finished
    assert not llama_server.chat.complete(asked, max_tokens=1).finished

    reading = llama_server.reader.read("Who designed the Marl Bridge?", text)
    assert "Fenn" in reading.answer
    assert 0 < reading.confidence <= 1
    support = llama_server.verifier.support
    assert support("Fenn designed the bridge.", text) > support("The bridge fell in 1950.", text)
