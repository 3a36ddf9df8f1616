"""What each kind of job does: one call to the public API."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from stackroom import (
    Answer,
    Conversation,
    GridQuestion,
    GridRow,
    Library,
    Progress,
    run_grid,
    to_json,
)
from stackroom.history.store import History
from stackroom.history.values import Job, Part, StoredResult
from stackroom.web.activity import Activity
from stackroom.web.forms import Scope
from stackroom.web.monitor import Monitor
from stackroom.web.stored import as_result, load

_FIRST_HITS = 3
_TURNS = 4  # As far back as a Conversation looks.


def run(library: Library, history: History, monitor: Monitor, activity: Activity) -> StoredResult:
    request = activity.job.request
    if activity.job.kind == "ingest":
        return _ingest(library, monitor, activity)
    filters = Scope(**request["scope"]).filters(monitor.snapshot.roots)
    match activity.job.kind:
        case "question":
            return _ask(library, history, activity, filters | {"kind": request["scope"]["kind"]})
        case "grid":
            return _grid(library, history, activity, filters)
    options: dict[str, Any] = {"length": request["length"], "on_progress": activity.on_progress}
    options |= filters
    if activity.job.kind == "outline":
        return StoredResult(
            whole=to_json({"headings": library.outline(request["topic"], **options)})
        )
    report = library.report(request["topic"], outline=request["outline"], **options)
    # The user's outline began as the model's, from documents that the report may not cite.
    return replace(as_result(report), request=request | {"outline": []})


def _ingest(library: Library, monitor: Monitor, activity: Activity) -> StoredResult:
    path, retry = activity.job.request["path"], activity.job.request["retry"]
    try:
        done = library.ingest([path] if path else [], retry=retry, on_progress=activity.on_progress)
    finally:
        monitor.refresh()
    counts = {name: getattr(done, name) for name in ("added", "changed", "unchanged", "removed")}
    # The library's standing warnings are shown for as long as they hold.
    warnings = [each for each in done.warnings if each not in monitor.snapshot.warnings]
    return StoredResult(cited=to_json(counts | {"warnings": warnings}))


def _ask(
    library: Library, history: History, activity: Activity, filters: dict[str, Any]
) -> StoredResult:
    request = activity.job.request
    earlier = _earlier(history, activity.job)
    conversation = Conversation(
        library, effort=request["effort"], earlier=earlier.values(), **filters
    )
    question = activity.question = conversation.resolve(request["question"])
    # The planner's first search waits for the chat model to interpret the question. This does not.
    first = library.search(question, k=_FIRST_HITS, rerank=False, **filters)
    activity.on_progress(Progress(f"Searching: {question}", hits=first.hits))
    answer = conversation.ask(request["question"], on_progress=activity.on_progress)
    is_completed = question != request["question"]
    lent = [sha256 for id in earlier if is_completed for sha256 in history.sources(id)]
    return as_result(answer, also_from=lent)


def _earlier(history: History, job: Job) -> dict[int, Answer]:
    """The conversation's last answers. One that was marked wrong is not built upon."""
    answers = {}
    for turn in [each for each in history.children(job.parent or 0) if each.id < job.id][-_TURNS:]:
        if stored := history.result(turn.id):
            answer = load(Answer, stored)
            answers[turn.id] = replace(answer, answer=None) if "wrong" in turn.request else answer
    return answers


def _grid(
    library: Library, history: History, activity: Activity, filters: dict[str, Any]
) -> StoredResult:
    job, is_first = activity.job, True

    def keep(rows: Sequence[GridRow]) -> None:
        nonlocal is_first
        parts = [
            Part(
                key=json.dumps([row.root, row.file, row.doc]), sha256=row.sha256, body=to_json(row)
            )
            for row in rows
        ]
        history.put_parts(job.id, "row", parts, since=activity.since, only=is_first)
        is_first = False

    grid = run_grid(
        library,
        [GridQuestion(**each) for each in job.request["questions"]],
        checkpoint=history.checkpoint(job.id),
        on_rows=keep,
        on_progress=activity.on_progress,
        **filters,
    )
    return StoredResult(cited=to_json(replace(grid, rows=())))
