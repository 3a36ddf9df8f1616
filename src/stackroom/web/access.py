"""Who may ask: only a browser on this machine that was given the token, from our own page."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cache-Control": "no-store",  # Or the browser would keep pages of removed documents on disk.
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_NO_TOKEN = "Open the address that `stackroom serve` printed. It is new at each start."


class Access:
    def __init__(self, port: int) -> None:
        self._port = port
        self._token = secrets.token_urlsafe(32)
        self._single_use: str | None = None
        # Browsers share cookies between ports, so two servers need two names.
        self._cookie = f"stackroom-{port}"
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}

    @property
    def url(self) -> str:
        return self._url(self._token)

    def single_use_url(self) -> str:
        """For the browser's command line, which the machine's other users can read."""
        self._single_use = secrets.token_urlsafe(32)
        return self._url(self._single_use)

    def intercept(self, request: HTTPConnection) -> Response | None:
        """The response to a request that goes no further: a refusal, or the cookie."""
        host, site = request.headers.get("host"), request.headers.get("sec-fetch-site", "none")
        if host not in self._hosts:
            return _refusal(request, 403, f"This server answers only as {HOST}:{self._port}.")
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return _refusal(request, 403, "Other sites may not use this server.")
        is_own, is_start = site in ("none", "same-origin"), request.scope["path"] == "/"
        has_cookie = _is_same(request.cookies.get(self._cookie), self._token)
        given = request.query_params.get("token") if is_start else None
        if given is not None and (self._redeem(given) or has_cookie):
            return self._admission(is_own)
        if not has_cookie:
            return _refusal(request, 401, _NO_TOKEN)
        # To a browser, a page at another port is of the same site, and it sends the cookie.
        return None if is_own else _refusal(request, 403, "Other sites may not use this server.")

    def _redeem(self, given: str) -> bool:
        if _is_same(given, self._single_use):
            self._single_use = None
            return True
        return _is_same(given, self._token)

    def _admission(self, is_own: bool) -> Response:
        # After a link on another site, a redirect would arrive without a strict cookie.
        refresh = PlainTextResponse("Opening Stackroom…", headers={"Refresh": "0; url=/"})
        response = RedirectResponse("/", 303) if is_own else refresh
        response.set_cookie(self._cookie, self._token, httponly=True, samesite="strict")
        return response

    def _url(self, token: str) -> str:
        return f"http://{HOST}:{self._port}/?token={token}"


def guarded(app: ASGIApp, access: Access) -> ASGIApp:
    """Outside all else, so that errors' responses have the headers too."""

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        handler = access.intercept(HTTPConnection(scope)) or app
        await handler(scope, receive, send_with_headers)

    return guard


def _is_same(given: str | None, secret: str | None) -> bool:
    if not (given and secret):
        return False
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _refusal(request: HTTPConnection, status: int, message: str) -> Response:
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"error": message}, status)
    return PlainTextResponse(message, status)
