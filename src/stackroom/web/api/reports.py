"""Reports. One starts as an outline, and becomes a report when that is accepted."""

from typing import Annotated

from pydantic import Field

from stackroom.core.results import Length
from stackroom.research.outline_file import headings
from stackroom.retrieval.query import checked
from stackroom.web.api.jobs import with_result
from stackroom.web.forms import Form, Identified, Note, Scope
from stackroom.web.routing import Routes
from stackroom.web.services import Services

routes = Routes()


class Brief(Form):
    topic: str
    length: Length = "medium"
    scope: Scope = Scope()


class Outline(Identified):
    headings: Annotated[list[Note], Field(min_length=1, max_length=100)]


@routes.on("GET", "/reports")
def reports(services: Services, form: Form) -> object:
    return {"jobs": services.history.of_kind("outline", "report")[::-1]}


@routes.on("GET", "/reports/{id}")
def report(services: Services, form: Identified) -> object:
    return with_result(services, services.job(form.id, "outline", "report"))


@routes.on("POST", "/reports")
def propose(services: Services, form: Brief) -> object:
    request = form.model_dump() | {"topic": checked(form.topic, "brief")}
    return services.runner.submit("outline", request)


@routes.on("POST", "/reports/{id}/write")
def write(services: Services, form: Outline) -> None:
    job = services.job(form.id, "outline")
    proposed = (with_result(services, job)["result"] or {}).get("headings")
    # Left to itself, a report keeps the questions that the model drafted under its headings.
    outline = [] if form.headings == proposed else list(headings(form.headings))
    services.runner.restart(job.id, "report", job.request | {"outline": outline})
