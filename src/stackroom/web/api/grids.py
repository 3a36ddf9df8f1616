"""Grids, and a person's corrections to them."""

import json
from dataclasses import asdict, replace
from typing import Any

from stackroom import Correction, Grid, GridQuestion, InputError, correct_grid, to_json
from stackroom.grid.questions import load_questions
from stackroom.grid.values import AnswerType
from stackroom.history.values import Job, Part
from stackroom.web.forms import Form, Hash, Identified, Note, Number, Scope
from stackroom.web.routing import Routes
from stackroom.web.services import Services
from stackroom.web.stored import load, load_row

routes = Routes()

_ROWS = 100


class Column(Form):
    question: str
    type: AnswerType | None = None


class Setup(Form):
    questions: list[Column]
    scope: Scope = Scope()


class Rerun(Setup, Identified):
    pass


class Rows(Identified):
    start: Number = 0


class Cell(Identified):
    sha256: Hash
    question: Note


class Review(Cell):
    answer: Note | None
    note: Note = ""


def assembled(services: Services, job: Job, start: int = 0, count: int = -1) -> Grid:
    """As far as it has got, with the corrections. A row that is still due has no cells."""
    history = services.history
    if stored := history.result(job.id):
        grid = load(Grid, stored)
    else:
        grid = Grid(
            questions=tuple(GridQuestion(**each) for each in job.request["questions"]),
            rows=(),
            documents=0,
            computed=0,
            reused=0,
            seconds=0,
            forecast_seconds=None,
            models={},
            warnings=(),
        )
    rows = tuple(map(load_row, history.parts(job.id, "row", start, count)))
    grid = replace(grid, rows=rows, documents=history.count_parts(job.id, "row"))
    corrections = (load(Correction, each) for each in history.parts(job.id, "correction"))
    return correct_grid(grid, corrections)


@routes.on("GET", "/grids")
def grids(services: Services, form: Form) -> object:
    return {"jobs": services.history.of_kind("grid")[::-1]}


@routes.on("GET", "/grids/{id}")
def grid(services: Services, form: Rows) -> object:
    job = services.job(form.id, "grid")
    shown = assembled(services, job, form.start, _ROWS)
    return asdict(job) | {"result": shown, "start": form.start, "size": _ROWS}


@routes.on("POST", "/grids")
def create(services: Services, form: Setup) -> object:
    return services.runner.submit("grid", _request(form))


@routes.on("PUT", "/grids/{id}")
def rerun(services: Services, form: Rerun) -> None:
    job, request = services.job(form.id, "grid"), _request(form)
    services.runner.stop(job.id, wait=True)
    services.history.put_parts(job.id, "row", (), since=services.history.departures(), only=True)
    services.runner.restart(job.id, "grid", request)


@routes.on("POST", "/grids/{id}/review")
def review(services: Services, form: Review) -> None:
    job, since = services.job(form.id, "grid"), services.history.departures()
    if form.question not in (each["question"] for each in job.request["questions"]):
        raise InputError("The grid has no such question.")
    services.monitor.catch_up()
    if form.sha256 not in services.monitor.snapshot.by_hash:
        raise InputError("That document is no longer in the library, or has changed.")
    correction = Correction(**form.model_dump(exclude={"id"}))
    part = Part(key=_key(form), sha256=form.sha256, body=to_json(correction))
    services.history.put_parts(job.id, "correction", [part], since=since)


@routes.on("POST", "/grids/{id}/unreview")
def unreview(services: Services, form: Cell) -> None:
    services.history.drop_part(services.job(form.id, "grid").id, "correction", _key(form))


def _request(form: Setup) -> dict[str, Any]:
    columns = load_questions([GridQuestion(c.question, type=c.type) for c in form.questions])
    return {"questions": list(map(asdict, columns)), "scope": form.scope.model_dump()}


def _key(cell: Cell) -> str:
    return json.dumps([cell.sha256, cell.question])
