"""From a request to a plain function of checked values, which runs in a thread."""

import json
from collections.abc import Callable
from typing import Any, TypeVar, get_type_hints

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from stackroom import InputError, to_json
from stackroom.web.forms import Form
from stackroom.web.services import Services

MAX_REQUEST_BYTES = 1024**2

Handler = TypeVar("Handler", bound=Callable[[Services, Any], object])


class Routes(list[Route]):
    def on(self, method: str, path: str) -> Callable[[Handler], Handler]:
        """The handler's `form` is filled from the query, the JSON body and the path."""

        def register(handler: Handler) -> Handler:
            form: type[Form] = get_type_hints(handler)["form"]

            def respond(services: Services, values: dict[str, Any]) -> Response:
                result = handler(services, form.model_validate(values))
                if isinstance(result, Response):
                    return result
                return Response(to_json(result or {}), media_type="application/json")

            async def endpoint(request: Request) -> Response:
                values = {**request.query_params, **await _body(request), **request.path_params}
                return await run_in_threadpool(respond, request.app.state.services, values)

            self.append(Route(f"/api{path}", endpoint, methods=[method]))
            return handler

        return register


async def _body(request: Request) -> dict[str, Any]:
    if request.method not in ("POST", "PUT"):
        return {}
    # Another site's form cannot send this type.
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        raise HTTPException(415, "The request must be of the type application/json.")
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > MAX_REQUEST_BYTES:
            raise HTTPException(413, f"A request may have {MAX_REQUEST_BYTES:,} bytes at most.")
    try:
        body = json.loads(data)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise InputError("The request's body must be a JSON object.")
    return body
