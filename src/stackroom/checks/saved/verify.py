"""Checking a saved answer or report against the original files, with no models."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from stackroom.checks.saved.citations import Cited, read_saved, unconfirmed
from stackroom.checks.saved.cited_files import locate
from stackroom.core import limits
from stackroom.core.arguments import one_or_several
from stackroom.core.errors import StackroomError
from stackroom.core.settings import PathLike, usable_cores
from stackroom.documents.originals import Original, find_original
from stackroom.documents.source import ReadOptions
from stackroom.workers.pool import LocalPool, WorkerLostError

Condition = Literal["intact", "changed", "missing"]


@dataclass(frozen=True, slots=True, kw_only=True)
class CitationCheck:
    id: int
    root: str
    doc: str
    status: Condition
    reason: str | None  # None where it is intact.


@dataclass(frozen=True, slots=True, kw_only=True)
class Verification:
    intact: bool  # Whether every citation is.
    citations: tuple[CitationCheck, ...]


def verify(
    path: PathLike,
    *,
    roots: Mapping[str, PathLike] | None = None,
    passwords: Iterable[str] = (),
    library: PathLike | None = None,
) -> Verification:
    """Reopen the originals of a saved JSON result, and look for each quote at its place.

    A sentence's table query is run again, and its citations are changed if the result differs.
    `roots` says where ingested folders, by name, are now. For the others it asks the library in
    the folder `library`, or else the default library if there is one.
    """
    saved = read_saved(Path(path).expanduser())
    documents: dict[tuple[Path, str, str], list[Cited]] = defaultdict(list)
    checks: list[CitationCheck] = []
    for cited, place in locate(saved.citations, roots or {}, library):
        if place is None:
            reason = f"It is not known where the folder {cited.root!r} is."
            checks.append(_check(cited, "missing", reason))
        else:
            documents[place.file, place.doc, cited.sha256].append(cited)
    # A changed file is one that no parser has seen, and may crash or hang it.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        LocalPool(usable_cores(), silent_seconds=limits.MAX_SILENT_SECONDS) as pool,
    ):
        tried = tuple(one_or_several(passwords))
        tasks = []
        for (file, doc, _), citations in documents.items():
            own = Path(tempfile.mkdtemp(dir=scratch))
            options = ReadOptions(scratch=own, passwords=tried, ocr_language=saved.ocr_language)
            tasks.append((citations, pool.submit(_check_document, file, doc, citations, options)))
        for citations, task in tasks:
            try:
                checks += task.result()
            except WorkerLostError as error:
                checks += [_check(cited, "missing", f"The parser {error}.") for cited in citations]
    return Verification(
        intact=all(check.status == "intact" for check in checks),
        citations=tuple(sorted(checks, key=lambda check: check.id)),
    )


def _check_document(
    file: Path, doc: str, citations: Sequence[Cited], options: ReadOptions
) -> list[CitationCheck]:
    sha256 = citations[0].sha256
    original = None
    try:
        original = find_original(file, doc, sha256, options)
        absent = _absent(original, citations, options)
        failed = _recomputed(original, citations, options)
    except Exception as error:  # A parser given a damaged file may raise anything at all.
        cause = str(error) if isinstance(error, StackroomError) else f"{error!r}."
        if original and original.sha256 != sha256:
            reason = f"The document has changed, and cannot be read. {cause}"
            return [_check(cited, "changed", reason) for cited in citations]
        return [_check(cited, "missing", cause) for cited in citations]
    return [
        _check(cited, "changed", failed[cited.id])
        if cited.id in failed
        else _judged(cited, original.sha256 == sha256, cited not in absent)
        for cited in citations
    ]


def _recomputed(
    original: Original, citations: Sequence[Cited], options: ReadOptions
) -> dict[int, str]:
    if not any(cited.queries for cited in citations):
        return {}
    from stackroom.checks.saved.queries import failed_queries

    return failed_queries(citations, original.parts(options))


def _absent(
    original: Original, citations: Sequence[Cited], options: ReadOptions
) -> Sequence[Cited]:
    if original.format == "pdf":
        # The cited pages alone nearly always settle it, which spares the OCR of a whole book.
        pages = {page for cited in citations for page in cited.pages}
        with suppress(StackroomError):  # Reading it all gives the real cause.
            citations = unconfirmed(citations, original.parts_on(pages, options))
    return citations and unconfirmed(citations, original.parts(options))


def _judged(cited: Cited, same_bytes: bool, in_place: bool) -> CitationCheck:
    if same_bytes and in_place:
        return _check(cited, "intact", None)
    if same_bytes:
        reader = "OCR" if cited.ocr else "this version"
        cause = f"the saved file was edited, or {reader} reads the document otherwise"
        reason = f"The document is the same, but does not have this quote at its place: {cause}."
    elif in_place:
        reason = "The document has changed, though the quote is still at its place."
    else:
        reason = "The document has changed, and the quote is no longer at its place."
    return _check(cited, "changed", reason)


def _check(cited: Cited, status: Condition, reason: str | None) -> CitationCheck:
    return CitationCheck(id=cited.id, root=cited.root, doc=cited.doc, status=status, reason=reason)
