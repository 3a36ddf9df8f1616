"""An answer, a report or a grid as a file."""

from dataclasses import replace
from pathlib import Path
from typing import Literal, TypeVar

from starlette.responses import Response

from stackroom import Answer, Citation, GridCell, InputError, Report, save, save_grid
from stackroom.history.values import Job
from stackroom.web.api.grids import assembled
from stackroom.web.forms import Identified
from stackroom.web.register import Snapshot
from stackroom.web.routing import Routes
from stackroom.web.services import Services
from stackroom.web.stored import load

R = TypeVar("R", Answer, Report)

routes = Routes()

_NOT_REACHED = "The grid had not reached this document."


class Download(Identified):
    format: Literal["html", "pdf", "docx", "pptx", "md", "json", "xlsx", "csv"]
    with_workings: bool = False
    full_pages: bool = False
    name_all: bool = False


@routes.on("GET", "/jobs/{id}/download/{format}")
def download(services: Services, form: Download) -> Response:
    job = services.job(form.id, "question", "report", "grid")
    with services.runner.in_foreground(), services.history.scratch() as folder:
        path = folder / f"{job.kind}-{job.id}.{form.format}"
        (_write_grid if job.kind == "grid" else _write_result)(services, job, form, path)
        data = path.read_bytes()
    # Never of its own type: a saved page must not run as part of this site.
    headers = {"Content-Disposition": f'attachment; filename="{path.name}"'}
    return Response(data, headers=headers, media_type="application/octet-stream")


def _write_result(services: Services, job: Job, form: Download, path: Path) -> None:
    if not (stored := services.history.result(job.id)):
        raise InputError(f"This {job.kind} has no result to download.")
    snapshot = services.monitor.snapshot
    result: Answer | Report
    if job.kind == "report":
        result = _located(load(Report, stored), snapshot)
    else:
        result = _located(load(Answer, stored), snapshot)
    save(result, path, with_workings=form.with_workings, full_pages=form.full_pages)


def _write_grid(services: Services, job: Job, form: Download, path: Path) -> None:
    grid = assembled(services, job)
    due = tuple(
        GridCell(question=each.question, status="failed", reason=_NOT_REACHED)
        for each in grid.questions
    )
    grid = replace(grid, rows=tuple(replace(row, cells=row.cells or due) for row in grid.rows))
    save_grid(grid, path, with_workings=form.with_workings, name_all=form.name_all)


def _located(result: R, snapshot: Snapshot) -> R:
    """Pages are drawn from the files, which may have been moved or renamed since."""
    paths = {each.place: each.document for each in snapshot.entries}

    def located(citation: Citation) -> Citation:
        source = citation.source
        now = paths.get(f"{source.root}/{source.doc}")
        if (not now or now.sha256 != source.sha256) and source.sha256 in snapshot.by_hash:
            now = snapshot.by_hash[source.sha256]
        if not now:
            return citation
        file = Path(now.path).relative_to(snapshot.roots[now.root]).as_posix()
        moved = replace(source, root=now.root, doc=now.doc, path=now.path, file=file)
        return replace(citation, source=moved)

    return replace(result, citations=tuple(map(located, result.citations)))
