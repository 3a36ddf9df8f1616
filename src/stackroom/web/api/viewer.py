"""One document, which a request names only by its hash."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from stackroom import InputError
from stackroom.web.forms import Form, Hash, Number
from stackroom.web.routing import Routes
from stackroom.web.services import Services

routes = Routes()

_AROUND = 60  # Elements on each side.
_SAMPLE = 5
_GONE = "This document is no longer in the library, or its file has changed since this was found."


class Opening(Form):
    sha256: Hash


class Text(Opening):
    page: Number | None = None
    element: Number = 0


class Page(Opening):
    page: Number
    pixels: Number = 1600


class Picture(Opening):
    element: Number


@routes.on("GET", "/documents/{sha256}")
def document(services: Services, form: Opening) -> object:
    try:
        opening = services.library.show(form.sha256, element=0, around=_SAMPLE)
    except InputError:
        if form.sha256 in services.monitor.snapshot.by_hash:
            raise
        raise HTTPException(404, _GONE) from None
    return {
        "document": opening.document,
        "elements": opening.elements,
        "warnings": opening.warnings,
        "is_drawn": any(hit.source.boxes for hit in opening.passages),
    }


@routes.on("GET", "/documents/{sha256}/text")
def text(services: Services, form: Text) -> object:
    element = form.element if form.page is None else None
    with services.runner.in_foreground():
        stored = services.library.show(form.sha256, page=form.page, element=element, around=_AROUND)
    return {"passages": stored.passages, "around": _AROUND}


@routes.on("GET", "/documents/{sha256}/pages/{page}")
def page(services: Services, form: Page) -> Response:
    with services.runner.in_foreground():
        image = services.library.page_image(form.sha256, form.page, pixels=form.pixels)
    return Response(image, media_type="image/jpeg")


@routes.on("GET", "/documents/{sha256}/pictures/{element}")
def picture(services: Services, form: Picture) -> Response:
    data = services.library.picture(form.sha256, form.element)
    return Response(data, media_type="image/png" if data.startswith(b"\x89PNG") else "image/jpeg")
