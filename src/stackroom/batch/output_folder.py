"""A batch's folder: its reports, a receipt for each finished one, and the index page."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from stackroom.batch.jobs import INDEX, PlannedJob
from stackroom.batch.results import BatchJob, JobState
from stackroom.core.files import replacing, sole_writer
from stackroom.core.results import Report
from stackroom.export import SUFFIXES, write
from stackroom.export.redaction import redacted_warnings
from stackroom.export.templating import page_template, template

STATES: dict[JobState, str] = {
    "written": "written",
    "not_found": "nothing found",
    "unreadable": "unreadable",
    "failed": "failed",
    "pending": "not yet made",
}


class OutputFolder:
    def __init__(
        self,
        folder: Path,
        suffixes: Sequence[str],
        *,
        with_workings: bool = False,
        full_pages: bool = False,
    ) -> None:
        self.index = folder / f"{INDEX}.html"
        self._folder = folder
        self._suffixes = suffixes
        self._with_workings = with_workings
        self._full_pages = full_pages
        self._receipts = folder / ".batch"
        page = files(__package__).joinpath("index.html").read_text(encoding="utf-8")
        self._page = page_template(page)

    def locked(self) -> AbstractContextManager[None]:
        return sole_writer(self._receipts / "lock", self._folder)

    def find(self, planned: PlannedJob) -> BatchJob:
        """The job as an earlier run finished it from the same inputs, or else as it is."""
        for name in _names(planned):
            # There may be no receipt, or a damaged one.
            with suppress(OSError, ValueError, KeyError, TypeError):
                receipt = json.loads(self._receipt(name).read_bytes())
                if (
                    receipt["checksum"] == planned.checksum
                    and name == self._name(planned, receipt["found"])
                    and all(
                        p.suffix in receipt["formats"] and p.is_file() for p in self._paths(name)
                    )
                ):
                    done = self._done(planned, receipt["found"], receipt["warnings"])
                    return replace(done, reused=True)
        return planned.job

    def put(self, planned: PlannedJob, report: Report) -> BatchJob:
        """The old receipt goes first and the new one comes last, so none vouches for a mixture."""
        found = bool(report.sections)
        name = self._name(planned, found)
        for earlier in _names(planned):
            self._receipt(earlier).unlink(missing_ok=True)
            for suffix in SUFFIXES if earlier != name else ():
                (self._folder / f"{earlier}{suffix}").unlink(missing_ok=True)
        for path in self._paths(name):
            write(
                report,
                path,
                with_workings=self._with_workings,
                full_pages=self._full_pages,
                index=self.index.name,
            )
        receipt = {
            "checksum": planned.checksum,
            "formats": self._suffixes,
            "found": found,
            "warnings": self._shown(report.warnings),
        }
        with replacing(self._receipt(name)) as draft:
            draft.write_text(json.dumps(receipt), encoding="utf-8")
        return self._done(planned, found, report.warnings)

    def write_index(
        self, plan: Sequence[PlannedJob], jobs: Sequence[BatchJob], warnings: Sequence[str]
    ) -> None:
        page = self._page.render(
            jobs=[self._listed(planned, job) for planned, job in zip(plan, jobs, strict=True)],
            warnings=warnings,
            shown=self._shown,
            tally=tally(jobs),
            states=STATES,
            path=Path,
            to_read=_to_read,
            style=template("base.css"),
        )
        with replacing(self.index) as draft:
            draft.write_text(page, encoding="utf-8", errors="replace")

    def _shown(self, texts: Sequence[str]) -> tuple[str, ...]:
        """The folder is passed on whole, with its index and its receipts."""
        return tuple(texts) if self._with_workings else redacted_warnings(texts)

    def _name(self, planned: PlannedJob, found: bool) -> str:
        return (
            planned.job.name
            if found or self._with_workings
            else planned.unnamed or planned.job.name
        )

    def _listed(self, planned: PlannedJob, job: BatchJob) -> BatchJob:
        """A reason can name the document too, or a part of it."""
        if self._name(planned, job.state == "written") == planned.job.name:
            return job
        return replace(job, name=planned.unnamed, doc="not named, as none is cited", reason=None)

    def _done(self, planned: PlannedJob, found: bool, warnings: Sequence[str]) -> BatchJob:
        name = self._name(planned, found)
        return replace(
            planned.job,
            name=name,
            state="written" if found else "not_found",
            files=tuple(map(str, self._paths(name))),
            warnings=tuple(warnings),
        )

    def _paths(self, name: str) -> list[Path]:
        return [self._folder / f"{name}{suffix}" for suffix in self._suffixes]

    def _receipt(self, name: str) -> Path:
        return self._receipts / f"{name}.receipt"


def _names(planned: PlannedJob) -> list[str]:
    """Those that its files may have."""
    return [name for name in (planned.job.name, planned.unnamed) if name]


def _to_read(paths: Sequence[str]) -> str:
    """Of a report's files, the one that a browser shows best."""
    ranks = {".html": 0, ".pdf": 1, ".json": 3}
    return min(paths, key=lambda path: ranks.get(Path(path).suffix, 2))


def tally(jobs: Sequence[BatchJob]) -> str:
    """As "12 written, 1 failed"."""
    counts = Counter(job.state for job in jobs)
    return ", ".join(f"{counts[state]:,} {said}" for state, said in STATES.items() if counts[state])
