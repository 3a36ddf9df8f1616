"""JSON requests to the one server that the user named.

Proxies and redirects are off, so the documents' words go nowhere else.
"""

import json
import math
import os
import posixpath
import ssl
import time
from typing import Any
from urllib.parse import urlsplit

import httpx2

from stackroom.core.control import checkpoint
from stackroom.core.errors import InputError, ModelError
from stackroom.core.settings import Role

_TIMEOUT = "STACKROOM_CHAT_TIMEOUT"
_CONNECT_SECONDS = 8.0
_ANSWER_SECONDS = 300.0  # A server may first have to load its model.
_LOADING_SECONDS = 0.5  # Between tries.
_MOST_BYTES = 8 << 20
_SHOWN_CHARACTERS = 300


class RefusedError(ModelError):
    """The server answered with an error."""

    def __init__(self, message: str, status: int, said: str) -> None:
        super().__init__(message)
        self.status = status
        self.said = said

    def __reduce__(self) -> tuple[type[ModelError], tuple[str]]:
        return ModelError, (str(self),)  # So that a cluster's worker can send it home.


class Endpoint:
    def __init__(self, url: str, role: Role) -> None:
        # Each role has its own key, so that one server is not sent another's.
        self._key_name = f"STACKROOM_{role.upper()}_API_KEY"
        self._option = "--chat-url" if role == "chat" else f"--model {role}"
        self.naming = f"--model {role}=NAME" + "@URL" * (role != "chat")
        self.name = f"The model server at {url}"
        parts = urlsplit(url)
        self._origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        self._root = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self._trusted = ssl.create_default_context()  # Which may hold a firm's own certificates.
        self._seconds = _answer_seconds()
        self._key = os.environ.get(self._key_name, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{self._key_name} must be one line of ASCII characters.")

    def request(self, path: str, body: object = None) -> Any:
        """GET, or POST where there is a body. Waits for a server that is loading its model."""
        deadline = time.monotonic() + self._seconds
        while True:
            checkpoint()
            try:
                return self._request_once(posixpath.normpath(f"{self._root}/{path}"), body)
            except RefusedError as error:
                loading = error.status == 503 and "loading" in error.said.lower()
                if not loading or time.monotonic() > deadline:
                    raise
            time.sleep(_LOADING_SECONDS)

    def _request_once(self, path: str, body: object) -> Any:
        try:
            status, content = self._exchange(path, body)
        except (
            httpx2.ConnectError,
            httpx2.ConnectTimeout,
            httpx2.InvalidURL,
            UnicodeError,
        ) as error:
            raise ModelError(
                f"{self.name} cannot be reached ({error}). Start it, or correct {self._option}."
            ) from error
        except (TimeoutError, httpx2.TimeoutException) as error:
            raise ModelError(
                f"{self.name} did not answer in {self._seconds:g} seconds. "
                f"Set {_TIMEOUT} to wait longer."
            ) from error
        except httpx2.HTTPError as error:
            raise ModelError(
                f"{self.name} broke off its answer ({self._shown(repr(error))}). See its log."
            ) from error
        if status != httpx2.codes.OK:
            said = self._shown(content.decode(errors="replace"))
            message = f"{self.name} answered HTTP {status}: {said or '(nothing)'}"
            raise RefusedError(message + self._advice(status), status, said)
        try:
            return json.loads(content)
        except ValueError as error:
            raise self.misunderstood() from error

    def misunderstood(self) -> ModelError:
        return ModelError(
            f"{self.name} did not answer as an OpenAI-compatible server does. "
            "Check the address; most end in /v1."
        )

    def _exchange(self, path: str, body: object) -> tuple[int, bytes]:
        headers = {"Content-Type": "application/json", "Accept-Encoding": "identity"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        deadline, content = time.monotonic() + self._seconds, b""
        with httpx2.stream(
            "GET" if body is None else "POST",
            self._origin + path,
            content=None if body is None else json.dumps(body),
            headers=headers,
            timeout=httpx2.Timeout(self._seconds, connect=_CONNECT_SECONDS),
            verify=self._trusted,
            trust_env=False,
            follow_redirects=False,
        ) as response:
            for piece in response.iter_raw():
                content += piece
                if time.monotonic() > deadline:  # It is arriving too slowly to time out.
                    raise TimeoutError
                if len(content) > _MOST_BYTES:
                    raise self.misunderstood()
            return response.status_code, content

    def _advice(self, status: int) -> str:
        if 300 <= status < 400:
            return f" Redirects are not followed: give {self._option} the final address."
        return {
            401: f" Set {self._key_name} to its key.",
            403: f" Set {self._key_name} to its key.",
            404: f" Check the address, and the name in {self.naming}.",
            503: " It may still be loading its model.",
        }.get(status, "")

    def _shown(self, text: str) -> str:
        """Fit for a terminal, and without the key, which some servers repeat."""
        text = text.replace(self._key, "(key)") if self._key else text
        return "".join(filter(str.isprintable, " ".join(text.split())))[:_SHOWN_CHARACTERS]


def _answer_seconds() -> float:
    given = os.environ.get(_TIMEOUT) or _ANSWER_SECONDS
    try:
        seconds = float(given)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= 86_400:
        raise InputError(f"{_TIMEOUT} must be a number of seconds, up to a day, not {given!r}.")
    return seconds
