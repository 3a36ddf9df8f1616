"""Who is let in, and what a request may be."""

import queue
import socket

import httpx2
import pytest

import stackroom
from stackroom.index.privacy import exposed
from stackroom.web.routing import MAX_REQUEST_BYTES
from tests.web.client import PATIENCE


def stranger(url, **options):
    return httpx2.get(url, trust_env=False, timeout=PATIENCE, **options)


def test_the_token_becomes_a_cookie_that_every_request_needs(tab):
    admitted = stranger(tab.url)
    assert (admitted.status_code, admitted.headers["location"]) == (303, "/")
    assert {"HttpOnly", "SameSite=strict"} <= set(admitted.headers["set-cookie"].split("; "))
    token = tab.url.partition("=")[2]
    for path in "/", "/static/main.js", "/api/state", "/?token=wröng", f"/api/state?token={token}":
        refused = stranger(tab.origin + path)
        assert refused.status_code == 401
        assert "set-cookie" not in refused.headers
        assert tab.http.get(path.partition("?")[0]).status_code == 200


def test_another_host_origin_or_site_is_refused_even_with_the_cookie(tab):
    for headers in (
        {"Host": "library.example"},
        {"Origin": "http://library.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert tab.http.get("/api/state", headers=headers).status_code == 403, headers
    assert tab.http.get("/api/state", headers={"Origin": tab.origin}).status_code == 200
    assert stranger(tab.url, headers={"Host": "library.example"}).status_code == 403


def test_the_address_on_the_browser_s_command_line_works_once(serving, monkeypatch):
    opened = queue.Queue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    with serving(browser=True) as tab:
        url = opened.get(timeout=PATIENCE)
        assert url != tab.url
        assert [stranger(url).status_code for _ in range(2)] == [303, 401]


def test_every_response_forbids_other_sources_and_caching(tab):
    for response in tab.http.get("/"), tab.raw("/state"), tab.raw("/no"), stranger(tab.origin):
        policy = response.headers["content-security-policy"]
        assert policy.startswith("default-src 'none'")
        assert "unsafe" not in policy and "http" not in policy
        assert response.headers["cache-control"] == "no-store"


def test_a_document_is_named_by_its_hash_and_never_by_a_path(tab, folder):
    (folder / "new.txt").write_text("It was never read.")
    assert tab.raw("/documents/survey.txt/text").status_code == 400
    assert tab.raw(f"/documents/{'0' * 64}").status_code == 404
    for path in f"/api/documents/{folder}/new.txt", "/static/%2e%2e/app.py", "/static/":
        assert tab.http.get(path).status_code == 404


def test_bad_requests_are_told_what_is_wrong(tab):
    for path, body, said in (
        ("/questions", {"question": " "}, "The question is empty"),
        ("/questions", {"question": "why " * 600}, "the limit is 2,000"),
        ("/search", {"query": "tug", "scope": {"after": "soon"}}, "'soon' is not a date"),
        ("/search", {"query": "tug", "scope": {"places": ["else"]}}, "no folder 'else'"),
        ("/search", {"query": "tug", "k": 0}, "k: "),
        ("/ingest", {"path": "boats"}, "whole path"),
        ("/ingest", {"path": "/no/such/folder"}, "does not exist"),
        ("/grids", {"questions": []}, "1 to 1,000 questions"),
        ("/remove", {"root": "archive", "doc": "*"}, "nothing was removed"),
    ):
        response = tab.http.post(f"/api{path}", json=body)
        assert (response.status_code, said in response.json()["error"]) == (400, True), said
    as_json = {"Content-Type": "application/json"}
    assert tab.http.post("/api/search", content="[", headers=as_json).status_code == 400
    assert tab.http.post("/api/search", data={"query": "tug"}).status_code == 415
    assert tab.raw("/search", "POST", query="a" * MAX_REQUEST_BYTES).status_code == 413
    assert tab.call("/conversations")["jobs"] == []


def test_what_it_stores_is_private(tab, library):
    tab.answered("Who owns the Sable Wren?")
    tab.start_grid("What is the fee?")
    tab.settle()
    assert len(list((library.path / "history").iterdir())) == 3
    assert list(exposed(library.path)) == []


def test_a_second_server_and_a_taken_port_are_refused(tab, library, cli):
    with pytest.raises(stackroom.LibraryError, match="already running"):
        stackroom.serve(library, port=0).__enter__()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = cli("serve", "--no-browser", "--port", taken.getsockname()[1])
    assert (refused.exit_code, "--port 0" in refused.stderr) == (1, True)
