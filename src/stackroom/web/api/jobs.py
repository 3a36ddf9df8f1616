"""The state that every tab polls for, and what can be done to any job.

Tabs poll rather than hold a stream open, since a browser allows six connections to a server.
"""

import json
from dataclasses import asdict
from typing import Any

from stackroom import InputError
from stackroom.history.values import Job
from stackroom.web.forms import Form, Identified
from stackroom.web.routing import Routes
from stackroom.web.services import Services

routes = Routes()

_NOT_KEPT = "The library is read-only, so conversations, reports and grids end with the server."


def with_result(services: Services, job: Job) -> dict[str, Any]:
    return asdict(job) | {"result": json.loads(services.history.result(job.id) or "null")}


@routes.on("GET", "/state")
def state(services: Services, form: Form) -> object:
    history, monitor, watcher = services.history, services.monitor, services.watcher
    # Taken first, so that whatever they announce is in what follows.
    versions = {"history": history.revision(), "register": monitor.version}
    snapshot, ingests = monitor.snapshot, history.of_kind("ingest")
    troubles = [monitor.trouble, watcher and watcher.trouble, not history.folder and _NOT_KEPT]
    return versions | {
        "path": str(services.library.path),
        "documents": len(snapshot.entries),
        "unread": snapshot.unread,
        "roots": [
            {"name": name, "path": path, "documents": snapshot.folders[name]}
            for name, path in snapshot.roots.items()
        ],
        "warnings": snapshot.warnings,
        "troubles": list(filter(None, troubles)),
        "missing_models": monitor.missing_models,
        "watching": watcher is not None,
        "ingests": [with_result(services, job) for job in ingests],
        "jobs": [
            {"id": job.id, "kind": job.kind, "progress": services.runner.progress(job.id)}
            for job in history.unfinished()
        ],
    }


@routes.on("POST", "/jobs/{id}/stop")
def stop(services: Services, form: Identified) -> None:
    services.runner.stop(services.job(form.id).id)


@routes.on("POST", "/jobs/{id}/restart")
def restart(services: Services, form: Identified) -> None:
    job = services.job(form.id)
    if job.kind == "conversation":
        raise InputError("A conversation cannot be restarted, only its questions.")
    request = {name: value for name, value in job.request.items() if name != "wrong"}
    services.runner.restart(job.id, job.kind, request)


@routes.on("DELETE", "/jobs/{id}")
def delete(services: Services, form: Identified) -> None:
    services.runner.stop(services.job(form.id).id, wait=True)
    services.history.delete(form.id)
