"""From the lines of a job file to the reports that are due."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from stackroom.batch.file_names import FileNames
from stackroom.batch.input_files import read_rows
from stackroom.batch.results import BatchJob
from stackroom.batch.selection import JobDocument, Per, groups, job_documents, select
from stackroom.core.errors import InputError
from stackroom.core.results import Effort, Length, Planner
from stackroom.core.settings import PathLike
from stackroom.export import SUFFIXES
from stackroom.export.references import without_folders
from stackroom.retrieval.view import Address, View

INDEX = "index"


@dataclass(frozen=True, slots=True, kw_only=True)
class JobLine:
    topic: str
    doc: str = ""
    name: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """As `Library.report` takes them."""

    after: date | None
    before: date | None
    length: Length
    effort: Effort
    planner: Planner
    write: bool
    max_seconds: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class PlannedJob:
    """One report. Its job is pending unless it is already clear that none can be made."""

    job: BatchJob
    options: Options
    documents: tuple[Address, ...] = ()  # None for the whole library.
    checksum: str = ""  # Of all that the report depends on.
    # Where `per` chose its documents: the name of its files if the report cites none of them.
    unnamed: str = ""


def read_lines(jobs: PathLike | Iterable[str]) -> list[JobLine]:
    if isinstance(jobs, str | os.PathLike):
        if not Path(jobs).expanduser().is_file():
            raise InputError(f"There is no file of jobs at {jobs}.")
        return [JobLine(**row) for row in read_rows(jobs, "topic", ("doc", "name"))]
    if not (lines := [JobLine(topic=topic) for topic in jobs]):
        raise InputError("There are no jobs. Give at least one topic.")
    return lines


class Planning:
    def __init__(self, view: View, docs: Sequence[str], options: Options, basis: object) -> None:
        """`view` applies the dates. `basis` is whatever else all the reports depend on."""
        self._docs = docs
        self._options = options
        self._basis = basis
        self._names = FileNames(INDEX)
        self._all = job_documents(view)
        named = {entry.name for doc in docs for entry in select(self._all, doc)}
        self._in_scope = {
            entry.name
            for entry in self._all
            if view.allows(entry.name.content) and (not docs or entry.name in named)
        }
        if not self._in_scope:
            raise InputError("No document is dated within the period asked for.")

    def plan(self, line: JobLine, per: Per | None) -> Iterator[PlannedJob]:
        try:
            scope = self._scope(line)
        except InputError as error:
            job = replace(self._job(line, line.doc, ""), state="failed", reason=str(error))
            yield PlannedJob(job=job, options=self._options)
            return
        if per is None:
            yield self._planned(self._job(line, line.doc or ", ".join(self._docs), ""), scope)
        else:
            for label, group in groups(scope, per).items():
                planned = self._planned(self._job(line, label, label), group)
                yield replace(planned, unnamed=self._names.claim_unnamed(_title(line), label))

    def _scope(self, line: JobLine) -> list[JobDocument]:
        named = select(self._all, line.doc) if line.doc else self._all
        if not (scope := [entry for entry in named if entry.name in self._in_scope]):
            raise InputError(f"The batch's filters leave no document that matches {line.doc!r}.")
        return scope

    def _job(self, line: JobLine, doc: str, group: str) -> BatchJob:
        place = group or ("" if _name(line) else without_folders(line.doc))
        stem = self._names.claim(_title(line), place)
        return BatchJob(name=stem, topic=line.topic, doc=doc or None, state="pending")

    def _planned(self, job: BatchJob, scope: Sequence[JobDocument]) -> PlannedJob:
        documents = [entry.document for entry in scope]
        if not any(entry.has_text for entry in scope):
            reasons = dict.fromkeys(document.reason or document.state for document in documents)
            job = replace(job, state="unreadable", reason="; ".join(reasons))
        contents = [(d.root, d.doc, d.sha256, d.state, d.reason) for d in documents]
        inputs = job.topic, job.doc, self._options, self._basis, contents
        addresses = tuple((e.name.root, e.name.file, e.name.doc) for e in scope)
        return PlannedJob(
            job=job,
            options=self._options,
            documents=addresses if job.doc else (),
            checksum=hashlib.sha256(ascii(inputs).encode()).hexdigest(),
        )


def _name(line: JobLine) -> str:
    suffix = Path(line.name).suffix
    return line.name.removesuffix(suffix) if suffix.lower() in SUFFIXES else line.name


def _title(line: JobLine) -> str:
    return _name(line) or line.topic
