"""The routes, and how a failure is put to the browser."""

from pathlib import Path

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from stackroom import InputError, ModelError, StackroomError
from stackroom.export.templating import template
from stackroom.web.api import conversations, documents, downloads, grids, jobs, reports, viewer
from stackroom.web.services import Services

_STATIC = Path(__file__).with_name("static")
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_TYPES |= {".svg": "image/svg+xml"}
_UNEXPECTED = "Something went wrong in Stackroom. The terminal in which it runs has the details."


def build_app(services: Services) -> Starlette:
    parts = (conversations, documents, downloads, grids, jobs, reports, viewer)
    app = Starlette(
        routes=[*(route for part in parts for route in part.routes), *_static_routes()],
        exception_handlers=dict.fromkeys(
            (StackroomError, ValidationError, HTTPException, Exception), _failure
        ),
    )
    app.state.services = services
    return app


def _static_routes() -> list[Route]:
    """A route for each file, so that no part of a request is ever taken for a path."""
    held = {"styles/base.css": template("base.css")}
    for file in _STATIC.rglob("*"):
        if file.suffix in _TYPES:
            held[file.relative_to(_STATIC).as_posix()] = file.read_text(encoding="utf-8")

    def route(name: str) -> Route:
        async def send(request: Request) -> Response:
            return Response(held[name], media_type=_TYPES[Path(name).suffix])

        return Route("/" if name == "index.html" else f"/static/{name}", send)

    return list(map(route, held))


async def _failure(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            status, message = error.status_code, error.detail
        case ValidationError():
            status, message = 400, _first_fault(error)
        case InputError():
            status, message = 400, str(error)
        case StackroomError():
            status, message = 503 if isinstance(error, ModelError) else 409, str(error)
        case _:
            status, message = 500, _UNEXPECTED
    return JSONResponse({"error": message.encode(errors="replace").decode()}, status)


def _first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    if isinstance(cause := fault.get("ctx", {}).get("error"), InputError):
        return str(cause)
    return f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}."
